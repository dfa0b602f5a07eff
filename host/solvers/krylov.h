/* What the Krylov methods share. A method only submits operations: krylov.c records them, once,
   into the two loops of reductions/krylov/control.h. On ranks it runs those loops itself: see
   steering.h. */
#ifndef HOST_SOLVERS_KRYLOV_H
#define HOST_SOLVERS_KRYLOV_H

#include "host/ops/block.h"
#include "host/ops/csr.h"
#include "reductions/builtin/builtin.h"

#include <sinter/solver.h>

#define VECTORS(...) ((const sinter_tensor *[]){__VA_ARGS__})
#define SCALARS(...) ((sinter_scalar[]){__VA_ARGS__})

enum { MAX_METHOD_VECTORS = 7 };

typedef struct krylov krylov;

/* A callback cannot be skipped, and may run after the iteration has stopped. So none may write a
   vector that an iteration hands to the next, or to `settle`. */
typedef struct krylov_method {
    /* Takes its vectors with krylov_take_vector, and fills in its part of `first_state`. */
    sinter_status (*prepare)(krylov *solver);
    /* Given the recomputed residual in r. Its last finish hook calls krylov_start. */
    sinter_status (*start)(const krylov *solver);
    sinter_status (*iterate)(const krylov *solver);
    /* May be NULL. Submits the whole inner loop as one operation, if it can. */
    sinter_status (*iterate_at_once)(const krylov *solver, bool *submitted);
    /* May be NULL. Brings x up to date when the iteration has stopped. */
    sinter_status (*settle)(const krylov *solver);
} krylov_method;

extern const krylov_method cg_method, bicgstab_method, gmres_method, pipelined_cg_method;

struct krylov {
    sinter_context *ctx;
    const krylov_method *method;
    sinter_solver_setup setup; /* with `dtype` and `rows` filled in */
    int64_t all_rows;          /* of all ranks */
    /* x is the solver's own, so the recording serves any caller's vectors. q takes A x. */
    sinter_tensor x, r, q, inverse_diagonal, own[MAX_METHOD_VECTORS];
    sinter_tensor *basis; /* GMRES's views of one buffer */
    void *basis_memory, *small_memory;
    krylov_control *control, first_state; /* the former is from krylov_take_state */
    const int *skip;                      /* the flag for what is being submitted */
    sinter_graph *graph;
    struct steering *steering; /* on ranks, instead of the graph */
    double *history;           /* beside the control, for a caller's that is not */
    int64_t history_capacity;
};

/* steps.c: for the methods. */
bool krylov_is_complex(const krylov *solver);
sinter_status krylov_take_vector(krylov *solver, sinter_tensor *vector);
/* Memory for the finish hooks: the context's, or on ranks the host's. */
sinter_status krylov_take_state(const krylov *solver, int64_t count, size_t bytes, void **state);
void krylov_free_state(const krylov *solver, void *state);
sinter_status krylov_run(const krylov *solver, const sinter_functor *functor,
                         const sinter_scalar *scalars, const sinter_tensor *const *vectors);
/* Its finish hook may wait for the next krylov_await_sums. Only callbacks and products may come
   between, and the loop's test, so they may run once too often. */
sinter_status krylov_run_overlapped(const krylov *solver, const sinter_functor *functor,
                                    const sinter_scalar *scalars,
                                    const sinter_tensor *const *vectors);
sinter_status krylov_await_sums(const krylov *solver);
sinter_status krylov_reduce(const krylov *solver, const sinter_functor *functor,
                            const sinter_tensor *const *vectors, double *result);
/* The call has `live`. */
sinter_status krylov_block_dot(const krylov *solver, const block_call *call, double *result);
sinter_status krylov_block_axpy(const krylov *solver, const block_call *call, sinter_scalar alpha,
                                const double *a);
sinter_status krylov_copy(const krylov *solver, const vector_address *from,
                          const vector_address *to);
/* y = A x. With `dot`, which has room for two, dot[0] also takes the real part of <x,y>. */
sinter_status krylov_multiply(const krylov *solver, const sinter_tensor *x, const sinter_tensor *y,
                              double *dot);
/* r -= A x. With a matrix it is exact but for one rounding; a callback's product is as it gives it.
 */
sinter_status krylov_subtract_product(const krylov *solver);
/* Points *x at M x: `room`, or without a preconditioner, what it pointed at before. */
sinter_status krylov_precondition(const krylov *solver, const sinter_tensor **x,
                                  const sinter_tensor *room);

/* krylov.c. `solver` starts zeroed but for its first four fields. Release it even if
   this fails. */
sinter_status krylov_prepare(krylov *solver);
void krylov_release(krylov *solver);

/* The arguments have been validated. options->monitor_every is 0 if no rank has a monitor. */
sinter_status krylov_solve(krylov *solver, const sinter_solve_options *options,
                           bool history_on_host, const sinter_tensor *b, const sinter_tensor *x,
                           sinter_solve_report *report);

#endif
