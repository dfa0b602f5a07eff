/* The steps that solvers are made of. Each takes an executor and its operands, and does nothing if
   the executor's skip flag is set when it runs. */
#ifndef HOST_SOLVERS_STEPS_H
#define HOST_SOLVERS_STEPS_H

#include "host/solvers/executor.h"
#include "reductions/builtin/builtin.h"

#define VECTORS(...) ((const sinter_tensor *[]){__VA_ARGS__})
#define SCALARS(...) ((sinter_scalar[]){__VA_ARGS__})

/* Any functor, whose finish hook gets the executor's control. */
sinter_status step(executor *run, const sinter_functor *functor, const sinter_scalar *scalars,
                   const sinter_tensor *const *vectors);
/* See executor_table's `fused`. */
sinter_status step_overlapped(executor *run, const sinter_functor *functor,
                              const sinter_scalar *scalars, const sinter_tensor *const *vectors);
/* See its `fused_and_share`. */
sinter_status step_and_share(executor *run, const sinter_functor *functor,
                             const sinter_scalar *scalars, const sinter_tensor *const *vectors,
                             const sinter_tensor *shared);
sinter_status step_share(executor *run, const sinter_tensor *shared);
/* `result` is in state, or outside a program, in host memory. */
sinter_status step_reduce(executor *run, const sinter_functor *functor,
                          const sinter_tensor *const *vectors, double *result);
sinter_status step_assign(executor *run, const sinter_tensor *from, const sinter_tensor *to);
sinter_status step_fill(executor *run, double value, const sinter_tensor *vector);
/* y = 2^exponent y, which takes no pass if the exponent is 0. */
sinter_status step_gain(executor *run, int exponent, const sinter_tensor *y);

/* One of a solver's own vectors, from its first margin through its second. */
sinter_tensor with_margins(const executor *run, const sinter_tensor *vector);

/* The caller's operator or preconditioner, times a power of two. */
typedef struct linear_callback {
    sinter_apply apply;
    void *user;
    bool is_operator;
    int gain_exponent;
} linear_callback;

/* A recorded callback cannot be skipped, and may run after the iteration has stopped. So y must not
   be a vector that an iteration hands to the next. */
sinter_status step_call_back(executor *run, const linear_callback *callback, const sinter_tensor *x,
                             const sinter_tensor *y);

#endif
