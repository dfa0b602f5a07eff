/* The calls of sinter/norms.h. */
#include "host/core/shapes.h"
#include "host/reduce/rows.h"
#include "reductions/builtin/builtin.h"
#include "reductions/threads/team.h"

#include "reductions/builtin/norms.def"

#include <sinter/norms.h>

#include <float.h>

/* A functor would broadcast x, which here can only be a mistake. */
static sinter_status check_pair(const sinter_tensor *x, const sinter_tensor *y) {
    view from, to;
    TRY(view_measure("x", x, &from));
    TRY(view_measure("y", y, &to));
    return view_check_same_shape(&from, &to);
}

static sinter_status softmax(sinter_context *ctx, const sinter_tensor *x, const sinter_tensor *y) {
    TRY(check_pair(x, y));
    return rows_run(ctx,
                    &(fused_call){&functor_softmax, .vectors = (const sinter_tensor *[]){x, y}});
}

sinter_status sinter_softmax(sinter_context *ctx, const sinter_tensor *x, sinter_tensor *y) {
    RETURN_CALL(ctx, softmax(ctx, x, y));
}

/* `vectors` are x, the `count` parameters, and y. */
static sinter_status normalize(sinter_context *ctx, const sinter_functor *plain,
                               const sinter_functor *mixed, double epsilon,
                               const sinter_tensor *const *vectors, int count) {
    static const float stand_ins[SINTER_MAX_VECTORS] = {0, 1, -0.0F};
    const sinter_tensor *x = vectors[0], *weight = vectors[1], *last = vectors[count];
    TRY(check_pair(x, vectors[count + 1]));
    if (!(epsilon >= 0 && epsilon <= FLT_MAX))
        return REFUSE("epsilon is %g, but must be 0 to %g", epsilon, FLT_MAX);
    if (weight && last && weight->dtype != last->dtype)
        return REFUSE("weight is %s but bias is %s", sinter_dtype_name(weight->dtype),
                      sinter_dtype_name(last->dtype));
    const sinter_tensor *given = weight ? weight : last;
    const bool is_mixed =
        given && given->dtype == SINTER_F32 && (x->dtype == SINTER_F16 || x->dtype == SINTER_BF16);
    const double columns = x->rank > 0 ? (double)x->shape[x->rank - 1] : 1;
    sinter_scalar scalars[2];
    IN_IEEE_MODE(scalars[0] = sinter_real(sqrt(epsilon));
                 scalars[1] = sinter_real(0.5 / fmax(columns, 1)));
    return rows_run(ctx,
                    &(fused_call){is_mixed ? mixed : plain, .scalars = scalars, .vectors = vectors,
                                  .optional_mask = (2U << count) - 2, .stand_ins = stand_ins});
}

sinter_status sinter_layer_norm(sinter_context *ctx, double epsilon, const sinter_tensor *x,
                                const sinter_tensor *weight, const sinter_tensor *bias,
                                sinter_tensor *y) {
    RETURN_CALL(ctx, normalize(ctx, &functor_layer_norm, &functor_mixed_layer_norm, epsilon,
                               (const sinter_tensor *[]){x, weight, bias, y}, 2));
}

sinter_status sinter_rms_norm(sinter_context *ctx, double epsilon, const sinter_tensor *x,
                              const sinter_tensor *weight, sinter_tensor *y) {
    RETURN_CALL(ctx, normalize(ctx, &functor_rms_norm, &functor_mixed_rms_norm, epsilon,
                               (const sinter_tensor *[]){x, weight, y}, 1));
}
