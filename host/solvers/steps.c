#include "host/solvers/steps.h"

static fused_call as_step(const executor *run, fused_call call) {
    call.site_length = 1;
    call.skip = run->skip;
    call.control = run->control;
    return call;
}

static sinter_status run_fused(executor *run, fused_call call, bool overlaps) {
    call = as_step(run, call);
    return run->table->fused(run, &call, overlaps);
}

sinter_status step(executor *run, const sinter_functor *functor, const sinter_scalar *scalars,
                   const sinter_tensor *const *vectors) {
    return run_fused(run, (fused_call){functor, .scalars = scalars, .vectors = vectors}, false);
}

sinter_status step_overlapped(executor *run, const sinter_functor *functor,
                              const sinter_scalar *scalars, const sinter_tensor *const *vectors) {
    return run_fused(run, (fused_call){functor, .scalars = scalars, .vectors = vectors}, true);
}

sinter_status step_and_share(executor *run, const sinter_functor *functor,
                             const sinter_scalar *scalars, const sinter_tensor *const *vectors,
                             const sinter_tensor *shared) {
    const fused_call call =
        as_step(run, (fused_call){functor, .scalars = scalars, .vectors = vectors});
    return run->table->fused_and_share(run, &call, shared);
}

sinter_status step_share(executor *run, const sinter_tensor *shared) {
    return run->table->fused_and_share(run, NULL, shared);
}

sinter_tensor with_margins(const executor *run, const sinter_tensor *vector) {
    sinter_tensor whole = *vector;
    whole.data = (char *)vector->data - (size_t)run->margins[0] * sinter_dtype_size(vector->dtype);
    whole.shape[0] += run->margins[0] + run->margins[1];
    return whole;
}

sinter_status step_reduce(executor *run, const sinter_functor *functor,
                          const sinter_tensor *const *vectors, double *result) {
    return run_fused(run, (fused_call){functor, .vectors = vectors, .result = result}, false);
}

sinter_status step_assign(executor *run, const sinter_tensor *from, const sinter_tensor *to) {
    return step(run, &functor_assign, NULL, VECTORS(from, to));
}

sinter_status step_fill(executor *run, double value, const sinter_tensor *vector) {
    return step(run, &functor_fill, SCALARS(sinter_real(value)), VECTORS(vector));
}

sinter_status step_gain(executor *run, int exponent, const sinter_tensor *y) {
    return exponent == 0
               ? SINTER_OK
               : step(run, &functor_scale, SCALARS(sinter_real(ldexp(1, exponent))), VECTORS(y));
}

/* The gain is skipped only where the callback is, so a run too many leaves y as it was. */
sinter_status step_call_back(executor *run, const linear_callback *callback, const sinter_tensor *x,
                             const sinter_tensor *y) {
    const callback_plan plan = {callback->is_operator ? "the operator" : "the preconditioner",
                                callback->user,
                                NULL,
                                callback->apply,
                                x,
                                y};
    const int *skip = run->skip;
    TRY(run->table->call_back(run, &plan, callback->is_operator));
    run->skip = run->table->is_steered ? skip : NULL;
    const sinter_status status = step_gain(run, callback->gain_exponent, y);
    run->skip = skip;
    return status;
}
