/* The public calls of the built-in functors. Their parameters follow from the clauses, and the
   compiler holds them against the declarations in the public headers. */
#include "host/graph/submit.h"
#include "host/ops/fused.h"
#include "reductions/builtin/builtin.h"

#include <sinter/reduce.h>
#include <sinter/update.h>

// clang-format off
#define BUILTIN_FUNCTOR(f, ...)                                                                 \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__)                                                    \
    sinter_status sinter_##f(SINTER_PARAMETERS(f, __VA_ARGS__)) {                               \
        SINTER_GATHER_ARGUMENTS(f, __VA_ARGS__)                                                 \
        const fused_call call = {&functor_##f, site_, scalars_, vectors_,                       \
                                 .result = SINTER_RESULT_ARGUMENT(__VA_ARGS__)};                    \
        RETURN_CALL(ctx_, fused_run(ctx_, &call));                                              \
    }
// clang-format on
#include "reductions/builtin/public.def"

static sinter_status axpby(sinter_context *ctx, const fused_call *call) {
    reduce_plan plan;
    TRY(fused_plan(ctx, call, &plan));
    const scalar_program *b = &plan.scalars[1];
    if (scalar_is_constant(b) && b->operands[0].value.re == 0 && b->operands[0].value.im == 0)
        plan.functor = &functor_scaled_copy; /* the same operands, less b */
    return submit_reduce(ctx, &plan);
}

sinter_status sinter_axpby(sinter_context *ctx, sinter_scalar a, sinter_scalar b,
                           const sinter_tensor *x, sinter_tensor *y) {
    const fused_call call = {&functor_axpby, 1, (sinter_scalar[]){a, b},
                             (const sinter_tensor *[]){x, y}, .result = NULL};
    RETURN_CALL(ctx, axpby(ctx, &call));
}

sinter_status sinter_wrms_norm(sinter_context *ctx, const sinter_tensor *x, const sinter_tensor *w,
                               const sinter_tensor *mask, double result[1]) {
    const fused_call call = {mask ? &functor_masked_wrms_norm : &functor_wrms_norm, 1, NULL,
                             (const sinter_tensor *[]){x, w, mask}, .result = result};
    RETURN_CALL(ctx, fused_run(ctx, &call));
}
