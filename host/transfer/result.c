#include "host/transfer/result.h"

#include "host/graph/submit.h"

sinter_status result_plan(sinter_context *ctx, double *result, int64_t doubles, const view *views,
                          int view_count, launch_io *io) {
    bool to_host;
    void *place = result;
    TRY(result_check(ctx, result, doubles, views, view_count, &to_host));
    if (to_host)
        TRY(aim_at_host(ctx, &place, (size_t)doubles * sizeof *result, &to_host));
    if (to_host && !ctx->ranks)
        context_report_faults(ctx);
    *io = (launch_io){.result = place, .partials = ctx->partials, .to_host = to_host};
    return SINTER_OK;
}

static sinter_status store(sinter_context *ctx, scalar_program scalar, double *result) {
    scalar_store_plan plan = {.scalar = scalar};
    TRY(scalar_check(ctx, "value", &scalar));
    TRY(result_plan(ctx, result, scalar.is_complex ? 2 : 1, NULL, 0, &plan.io));
    return submit_store_scalar(ctx, &plan);
}

sinter_status sinter_scalar_store(sinter_context *ctx, sinter_scalar value, double result[1]) {
    RETURN_CALL(ctx, store(ctx, scalar_open(value), result));
}
