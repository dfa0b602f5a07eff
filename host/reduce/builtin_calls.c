/* The public calls of the built-in functors. Their parameters follow from the clauses, and the
   compiler holds them against the declarations in the public headers. */
#include "host/reduce/fused.h"
#include "reductions/builtin/builtin.h"

#include <sinter/reduce.h>
#include <sinter/update.h>

/* Every call in which a scalar multiplies an old value that nothing else needs. */
static const overwriting_twin twins[] = {
    {&functor_scale, 0, &functor_fill},
    {&functor_axpby, 1, &functor_scaled_copy},
    {&functor_axpbypcz, 2, &functor_scaled_sum},
    {&functor_xpay_cdot, 0, &functor_copy_cdot},
    {&functor_scale_axpy_sqnorm, 0, &functor_fill_axpy_sqnorm},
    {&functor_pipelined_cg_update, 1, &functor_first_pipelined_cg_update},
    {&functor_pipelined_pcg_update, 1, &functor_first_pipelined_pcg_update},
};

static const overwriting_twin *twin_of(const sinter_functor *original) {
    for (size_t t = 0; t < sizeof twins / sizeof *twins; ++t)
        if (twins[t].original == original)
            return &twins[t];
    return NULL;
}

// clang-format off
#undef FUNCTOR_ROW
#define FUNCTOR_ROW(f, takes_strides, ...)                                                      \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__)                                                    \
    sinter_status sinter_##f(SINTER_PARAMETERS(f, __VA_ARGS__)) {                               \
        SINTER_GATHER_ARGUMENTS(f, __VA_ARGS__)                                                 \
        const fused_call call = {&functor_##f, site_, scalars_, vectors_,                       \
                                 .result = SINTER_RESULT_ARGUMENT(__VA_ARGS__),                 \
                                 .twin = twin_of(&functor_##f)};                                \
        RETURN_CALL(ctx_, fused_run(ctx_, &call));                                              \
    }
// clang-format on
#include "reductions/builtin/public.h"

sinter_status sinter_axpby(sinter_context *ctx, sinter_scalar a, sinter_scalar b,
                           const sinter_tensor *x, sinter_tensor *y) {
    const fused_call call = {&functor_axpby, 1, (sinter_scalar[]){a, b},
                             (const sinter_tensor *[]){x, y}, .twin = twin_of(&functor_axpby)};
    RETURN_CALL(ctx, fused_run(ctx, &call));
}

sinter_status sinter_wrms_norm(sinter_context *ctx, const sinter_tensor *x, const sinter_tensor *w,
                               const sinter_tensor *mask, double result[1]) {
    const fused_call call = {mask ? &functor_masked_wrms_norm : &functor_wrms_norm, 1, NULL,
                             (const sinter_tensor *[]){x, w, mask}, .result = result};
    RETURN_CALL(ctx, fused_run(ctx, &call));
}
