#include "host/core/context.h"

#include "host/core/buffer_set.h"
#include "host/core/sized.h"

#include <inttypes.h>

sinter_status call_begin(call_frame *frame, sinter_context *ctx, const char *name) {
    *frame = (call_frame){scope_begin(name), ctx, false};
    if (!ctx)
        return REFUSE("ctx is NULL");
    ++ctx->open_calls;
    if (!ctx->backend->enter)
        return SINTER_OK;
    const sinter_status status = ctx->backend->enter(ctx);
    frame->has_entered = status == SINTER_OK;
    /* Only a lost device cannot be entered. A rank goes on, and fails where it can tell the others.
     */
    return ctx->ranks ? SINTER_OK : status;
}

/* Any other failure comes before the call's first node. */
static void end_recorded_call(sinter_context *ctx, sinter_status status) {
    if (status == SINTER_OUT_OF_MEMORY || status == SINTER_DEVICE_ERROR)
        ctx->recording_failure = status;
    if (ctx->recorded_buffers)
        buffer_set_drop_unconfirmed(ctx, ctx->recorded_buffers); /* which no node uses */
}

/* After another failure, the fault stays for a later call. */
static sinter_status report_fault(sinter_context *ctx, sinter_status status) {
    ctx->reports_faults = false;
    if (status != SINTER_OK || !ctx->faults)
        return status;
    if (ctx->faults->missed_solver) {
        ctx->faults->missed_solver = 0;
        return FAIL(SINTER_NOT_CONVERGED,
                    "an earlier recorded solve missed its tolerance. This call did its work, and "
                    "sinter_solver_get_report describes a solver's latest solve");
    }
    const index_fault fault = ctx->faults->index;
    if (fault.extent == 0)
        return SINTER_OK;
    ctx->faults->index = (index_fault){0};
    return FAIL(SINTER_BAD_INDEX,
                "an earlier sinter_gather met the index %" PRId64 " on an axis of extent %" PRId64
                ", and wrote zeros for it",
                fault.index, fault.extent);
}

sinter_status call_end(const call_frame *frame, sinter_status status) {
    sinter_context *ctx = frame->ctx;
    if (ctx && ctx->reports_faults && ctx->callback_depth == 0)
        status = report_fault(ctx, status);
    if (ctx && ctx->recording)
        end_recorded_call(ctx, status);
    if (frame->has_entered)
        ctx->backend->leave(ctx);
    scope_end(frame->outer);
    if (ctx && --ctx->open_calls == 0 && ctx->handles == 0 && !ctx->recording &&
        ctx->destroy_when_unused)
        ctx->destroy_when_unused(ctx);
    return status;
}

void context_adopt(sinter_context *ctx, context_child *child, void (*destroy)(context_child *)) {
    child->ctx = ctx;
    child->destroy = destroy;
    LIST_INSERT_HEAD(&ctx->children, child, link);
}

sinter_status context_count_handle(sinter_context *ctx, sinter_status status) {
    ctx->handles += status == SINTER_OK;
    return status;
}

void context_take_back(const char *call, context_child *child, void (*let_go)(context_child *)) {
    if (!child)
        return;
    call_frame frame;
    const sinter_status status = call_begin(&frame, child->ctx, call);
    --child->ctx->handles;
    let_go(child);
    (void)call_end(&frame, status);
}

sinter_status context_ask_if_capturing(const sinter_context *ctx, bool *is_capturing) {
    *is_capturing = false;
    return context_is_gpu(ctx) ? ctx->backend->ask_if_capturing(ctx, is_capturing) : SINTER_OK;
}

sinter_status context_check_not_capturing(const sinter_context *ctx, const char *what) {
    if (ctx->recording)
        return REFUSE("%s cannot be recorded in a graph", what);
    bool is_capturing;
    TRY(context_ask_if_capturing(ctx, &is_capturing));
    if (is_capturing)
        return REFUSE("%s is not possible while the stream is being captured", what);
    return SINTER_OK;
}

void context_count_scratch(sinter_context *ctx, size_t bytes) {
    ctx->usage.scratch_bytes += (int64_t)bytes;
    ++ctx->usage.allocations;
}

const char *sinter_context_device(const sinter_context *ctx) {
    return ctx ? ctx->device : "";
}

const char *sinter_context_name(const sinter_context *ctx) {
    return ctx ? ctx->name : "";
}

const char *sinter_context_reason(const sinter_context *ctx) {
    return ctx ? ctx->reason : "";
}

static sinter_status set_stream(sinter_context *ctx, void *stream) {
    if (ctx->backend->set_stream)
        return ctx->backend->set_stream(ctx, stream);
    if (stream && ctx->backend->runs)
        return REFUSE("the context runs on %s, which has no CUDA stream", ctx->device);
    ctx->stream = stream;
    return SINTER_OK;
}

sinter_status sinter_set_stream(sinter_context *ctx, void *cuda_stream) {
    RETURN_CALL(ctx, set_stream(ctx, cuda_stream));
}

void *sinter_get_stream(const sinter_context *ctx) {
    return ctx ? ctx->stream : NULL;
}

static sinter_status get_usage(const sinter_context *ctx, sinter_memory_usage *usage) {
    if (!ctx)
        return REFUSE("ctx is NULL");
    TRY(sized_check("usage", usage, &memory_usage_layout));
    sized_write(&ctx->usage, usage);
    return SINTER_OK;
}

sinter_status sinter_get_memory_usage(const sinter_context *ctx, sinter_memory_usage *usage) {
    RETURN_SCOPED(get_usage(ctx, usage));
}
