/* The inside of a Sinter vector, and what its operations share. */
#ifndef BINDINGS_SUNDIALS_VECTOR_H
#define BINDINGS_SUNDIALS_VECTOR_H

#include "bindings/sundials/versions.h"

#include <stdbool.h>

#define TRY(call)                             \
    do {                                      \
        const sinter_status status_ = (call); \
        if (status_ != SINTER_OK)             \
            return status_;                   \
    } while (0)

enum { MESSAGE_BYTES = 1024 };

/* What a constructor's vector shares with all of its clones. */
typedef struct family {
    sinter_context *ctx;
    /* A single 1, which broadcasts. It also keeps a released context alive for vectors that own no
       data. */
    sinter_tensor one;
    sunindextype local_length, global_length;
    bool is_on_gpu;
    size_t members;
    char misfit[128];      /* why `operand` has just turned a vector away, or "" */
    sinter_status failure; /* the first that N_VGetFailure_Sinter has not yet given */
    char message[MESSAGE_BYTES];
} family;

typedef struct vector {
    family *family;
    sinter_tensor view;
    void *owned; /* from sinter_tensor_alloc, or NULL. The view may point elsewhere. */
} vector;

bool is_sinter_vector(N_Vector v);

static inline family *family_of(N_Vector v) {
    return ((vector *)v->content)->family;
}

/* Like N_VClone, but says why it fails. */
sinter_status clone_vector(N_Vector model, N_Vector *clone);

/* ---- Failures ---- */

/* sinter_fail, with a format. The macros show an analyzer that their value is not SINTER_OK. */
__attribute__((format(printf, 2, 3))) sinter_status fail(sinter_status status, const char *format,
                                                         ...);
#define REFUSE(...) (fail(SINTER_INVALID_ARGUMENT, __VA_ARGS__), SINTER_INVALID_ARGUMENT)
#define OUT_OF_HOST_MEMORY() \
    (fail(SINTER_OUT_OF_MEMORY, "out of host memory"), SINTER_OUT_OF_MEMORY)

/* sinter_agree, which likewise shows that this rank's failure stays one. */
static inline sinter_status agree(sinter_context *ctx, sinter_status own) {
    const sinter_status shared = sinter_agree(ctx, own);
    return shared == SINTER_OK ? own : shared;
}

/* Refuses a `v` that is not a Sinter vector, on behalf of a public `call`. */
sinter_status check_vector(const char *call, const char *name, N_Vector v);

/* The view of v, or a blank one if v does not belong with `kin`. Sinter then refuses the call that
   is given it, and so no other rank is left waiting. */
sinter_tensor *operand(family *kin, N_Vector v);

/* The same for a call whose result the host needs now. While a graph is recorded, Sinter would
   write that result much later, to a variable that has gone. */
sinter_tensor *awaited_operand(family *kin, N_Vector v);

/* Puts the name of `call` before the message of a failure. */
sinter_status attribute(const char *call, sinter_status status);

/* Makes a failure known in the name of `call`, and gives SUNDIALS' flag for any status. */
int conclude(N_Vector self, const char *call, sinter_status status);

/* Fills the vectors with NaN. */
void poison(int count, N_Vector *z);

/* `conclude` for a call that writes `count` vectors, which a failure poisons. */
int conclude_update(N_Vector self, const char *call, sinter_status status, int count,
                    N_Vector *outputs);

/* `conclude` for a reduction. It gives `*result`, or NaN after a failure. */
double conclude_reduction(N_Vector self, const char *call, sinter_status status,
                          const double *result);

/* ---- What one group of operations takes from another ---- */

sinter_status scale(family *kin, double c, N_Vector x, N_Vector z);
sinter_status linear_sum(family *kin, double a, N_Vector x, double b, N_Vector y, N_Vector z);

/* `mask` may be NULL. */
sinter_status weighted_rms(family *kin, N_Vector x, N_Vector w, N_Vector mask, double *norm);

/* Between these two, reductions cover this rank's part alone. The second returns `result`. */
void begin_local(N_Vector self);
double end_local(N_Vector self, double result);

/* ---- Each group enters its own operations in the table ---- */

void attach_updates(N_Vector_Ops ops);
void attach_reductions(N_Vector_Ops ops);
void attach_constraints(N_Vector_Ops ops);
void attach_fused_operations(N_Vector_Ops ops, bool is_on);
void attach_data_access(N_Vector_Ops ops, bool is_on_gpu);

#endif
