/* Frees all that a context holds, from the top layer down. */
#include "host/context/with_ranks.h"
#include "host/core/buffers.h"
#include "host/graph/workspace.h"

#include <stdlib.h>

void sinter_context_destroy(sinter_context *ctx) {
    if (!ctx)
        return;
    call_frame frame;
    /* Host memory is freed even if the device is lost. */
    (void)call_begin(&frame, ctx, __func__);
    while (!LIST_EMPTY(&ctx->children))
        LIST_FIRST(&ctx->children)->destroy(LIST_FIRST(&ctx->children));
    buffer_free_all(ctx);
    workspace_free_all(ctx);
    if (ctx->ranks)
        ranks_close(ctx);
    if (frame.has_entered)
        ctx->backend->leave(ctx);
    ctx->backend->close(ctx);
    free(ctx->label);
    free(ctx);
    scope_end(frame.outer);
}

void sinter_context_release(sinter_context *ctx) {
    if (!ctx)
        return;
    call_frame frame;
    const sinter_status status = call_begin(&frame, ctx, __func__);
    ctx->destroy_when_unused = sinter_context_destroy;
    (void)call_end(&frame, status);
}
