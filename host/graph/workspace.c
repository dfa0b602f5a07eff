#include "host/graph/workspace.h"

#include "host/core/buffers.h"
#include "host/graph/graph.h"

#include <stdlib.h>

typedef struct workspace {
    struct workspace *outgrown; /* the smaller ones that a capture has used */
    buffer memory;
    bool is_captured;
} workspace;

static void drop_newest(sinter_context *ctx) {
    workspace *newest = ctx->workspace;
    (void)ctx->backend->release(ctx, newest->memory.data, (size_t)newest->memory.bytes);
    ctx->usage.scratch_bytes -= newest->memory.bytes;
    ctx->workspace = newest->outgrown;
    free(newest);
}

static sinter_status grow(sinter_context *ctx, int64_t bytes, bool is_capturing) {
    if (ctx->workspace && !ctx->workspace->is_captured && !is_capturing)
        drop_newest(ctx);
    workspace *larger = malloc(sizeof *larger);
    if (!larger)
        return OUT_OF_HOST_MEMORY();
    *larger = (workspace){ctx->workspace, {.bytes = bytes}, false};
    const sinter_status status =
        (is_capturing ? ctx->backend->allocate_beside_capture
                      : ctx->backend->allocate)(ctx, (size_t)bytes, &larger->memory.data);
    if (status != SINTER_OK) {
        free(larger);
        return status;
    }
    ctx->workspace = larger;
    context_count_scratch(ctx, (size_t)bytes);
    return SINTER_OK;
}

sinter_status workspace_take(sinter_context *ctx, int64_t bytes, void **data) {
    if (ctx->recording)
        return graph_take_workspace(ctx->recording, bytes, data);
    bool is_capturing;
    TRY(context_ask_if_capturing(ctx, &is_capturing));
    if (!ctx->workspace || ctx->workspace->memory.bytes < bytes)
        TRY(grow(ctx, bytes, is_capturing));
    ctx->workspace->is_captured |= is_capturing;
    *data = ctx->workspace->memory.data;
    return SINTER_OK;
}

void workspace_free_all(sinter_context *ctx) {
    while (ctx->workspace)
        drop_newest(ctx);
}
