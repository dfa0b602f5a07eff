/* The inside of a CSR matrix, and what solvers need of it. */
#ifndef HOST_SPARSE_CSR_H
#define HOST_SPARSE_CSR_H

#include "device/sparse/formulas/plan.h"
#include "host/core/view.h"

#include <sinter/sparse.h>

enum { CSR_OFFSETS, CSR_COLUMNS, CSR_VALUES, CSR_ARRAYS };

struct sinter_csr {
    context_child child;
    csr_view arrays;
    sinter_dtype dtype;
    bool owns_indices, owns_values;
    int64_t updates;                     /* how often sinter_csr_update has given it new values */
    struct buffer *borrowed[CSR_ARRAYS]; /* the context's buffers that it wraps, or NULL */
    int references;        /* the caller's, and one for each solver or recorded product */
    void *order;           /* see csr_survey_plan; NULL until a solver needs it */
    struct csr_part *part; /* of a partitioned matrix, or NULL */
};

static inline size_t csr_element_bytes(const csr_view *a) {
    return (csr_is_complex(a) ? 2 : 1) * (csr_is_single(a) ? sizeof(float) : sizeof(double));
}

static inline size_t csr_index_bytes(const csr_view *a) {
    return a->wide ? sizeof(int64_t) : sizeof(int32_t);
}

/* The length of the x that it multiplies. */
static inline int64_t csr_columns(const sinter_csr *a) {
    return a->part ? a->arrays.rows : a->arrays.cols;
}

/* What messages call the matrix that has its rows and that many columns. */
static inline const char *csr_title(const sinter_csr *a) {
    return a->part ? "this rank's diagonal block" : "the matrix";
}

/* sinter_csr_create if it `copies`, and else sinter_csr_wrap. */
sinter_status csr_make(sinter_context *ctx, const sinter_csr_arrays *given, bool copies,
                       sinter_csr **out);
void csr_release(sinter_csr *matrix);

/* Refuses NULL and another context's matrix. */
sinter_status csr_check_handle(const sinter_context *ctx, const char *name,
                               const sinter_csr *matrix);

/* Refuses a vector that overlaps the matrix's arrays. */
sinter_status csr_check_apart(const sinter_csr *matrix, const view *written);

typedef struct csr_call {
    const sinter_csr *a;
    const sinter_tensor *x, *y;
    bool with_dot; /* <x,y> goes to `result` */
    double *result;
    const int *skip; /* see launch_io */
    bool has_ghosts; /* x has margins, and they hold the other ranks' elements already */
} csr_call;

sinter_status csr_multiply(sinter_context *ctx, const csr_call *call);

/* For vectors that need no checks. It fills in the matrix of `residual`. */
sinter_status csr_subtract(sinter_csr *a, csr_subtract_plan plan);

/* Without a dot. */
csr_multiply_plan csr_plan_product(const csr_view *a, vector_address x, vector_address y);

/* For a GPU. `offsets` are the matrix's, in host memory. */
sinter_status csr_make_schedule(sinter_context *ctx, csr_view *a, const void *offsets);

#endif
