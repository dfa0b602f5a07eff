/* One method with one preconditioner, ready to run: the two loops of
   device/solvers/formulas/control.h as a program. */
#ifndef HOST_SOLVERS_ATTEMPT_H
#define HOST_SOLVERS_ATTEMPT_H

#include "host/solvers/choice.h"
#include "host/solvers/method.h"

/* All zero when it is released. */
typedef struct attempt {
    const linear_system *system;
    choice chosen;
    const krylov_method *method;
    krylov *work;
    preconditioner *m;
    pool memory;
    program loops;
    int processors; /* the context's, which that was prepared for */
} attempt;

/* Collective. If it fails or is HALTED, the attempt is left released. */
sinter_status attempt_prepare(attempt *self, const linear_system *system, const choice *chosen);
void attempt_release(attempt *self);

/* Records the loops again if the context's stream now has another share of the GPU. */
sinter_status attempt_fit_stream(attempt *self);

/* What a solve hands to each of its attempts. */
typedef struct solve_call {
    const sinter_solve_options
        *options; /* validated; monitor_every is 0 if no rank has a monitor */
    const sinter_tensor *b, *x;
    double *history; /* within the reach of the finish hooks, or NULL */
    int64_t history_capacity;
    uintptr_t *missed; /* see krylov_rules */
} solve_call;

/* When an attempt gives way to the next. */
typedef struct patience {
    int64_t idle;       /* after so many iterations in which the residual has not halved */
    int64_t deadline;   /* at this iteration of the solve */
    int64_t price;      /* if it seems to need more iterations than this, unless that is 0 */
    int64_t most_spent; /* after this many of its own, unless that is 0 */
} patience;

/* Runs from the solve's start if `is_first`, and else from the best x, as `control` tells of it.
   Waits, and leaves the outcome in `control`. The caller's x has the answer unless that says
   `skips_delivery`. */
sinter_status attempt_run(attempt *self, const solve_call *call, bool is_first, patience limits,
                          krylov_control *control);

/* Tells recorded runs what is now known of A and M. Of an attempt that `is_new`, the state then
   also says that nothing has run. */
sinter_status attempt_store_facts(const attempt *self, bool is_new);

/* Gives a whole solve to the graph that is being recorded, or to the caller's capture. */
sinter_status attempt_record(attempt *self, const solve_call *call, patience limits);

/* Whether its preconditioner is complete LU of the whole matrix. */
bool attempt_is_direct(const attempt *self);

#endif
