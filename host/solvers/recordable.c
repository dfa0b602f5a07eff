#include "host/solvers/recordable.h"

static sinter_status check_capture(const sinter_context *ctx, const attempt *current) {
    if (ctx->callback_depth > 0) /* CUDA allows no loop in a child graph */
        return REFUSE("a callback cannot solve while its stream is being captured");
    if (ctx->paces_all_loops)
        return REFUSE(
            "a solve cannot be captured while SINTER_HOST_LOOPS=1 has the host run its loops");
    if (current->processors != ctx->processors)
        return REFUSE("the solver was made for a stream with another share of the GPU: call "
                      "sinter_solver_refresh before the capture begins");
    return SINTER_OK;
}

sinter_status check_recorded_solve(const sinter_context *ctx, const driver *own,
                                   const sinter_solve_options *options, bool history_on_host,
                                   const sinter_solve_report *report) {
    if (ctx->ranks)
        return context_check_not_capturing(ctx, "a solve on ranks");
    if (!driver_has_one_attempt(own))
        return REFUSE("a solve can be recorded or captured only if its setup names both the method "
                      "and the preconditioner, because the host makes the automatic choice");
    if (!system_is_recordable(&own->system))
        return REFUSE("a solve with callbacks can be recorded or captured only if its setup has "
                      "callbacks_are_recordable");
    if (options->monitor)
        return REFUSE("a solve with a monitor cannot be recorded or captured");
    if (history_on_host && context_is_gpu(ctx))
        return REFUSE(
            "options->history is in host memory, which a recorded or captured solve cannot reach");
    if (report)
        return REFUSE("report must be NULL in a recorded or captured solve: call "
                      "sinter_solver_get_report after the launch");
    if (!own->current.work || own->has_new_values)
        return REFUSE("the solver's last refresh failed, so it needs another");
    return ctx->recording ? SINTER_OK : check_capture(ctx, &own->current);
}
