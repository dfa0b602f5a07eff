#include "host/transfer/transfer.h"

#include "host/core/overlap.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"

#include <string.h>

static sinter_status transfer(sinter_context *ctx, copy_direction direction,
                              const sinter_tensor *tensor, void *host) {
    view checked;
    TRY(view_check(ctx, "tensor", tensor, &checked));
    if (!ctx->recording)
        TRY(context_check_not_capturing(ctx, "a copy to or from the host"));
    if (checked.count == 0)
        return SINTER_OK;
    TRY(host_pointer_check(ctx, "host", host, checked.count * checked.element_bytes));
    if (direction == DENSE_TO_VIEW)
        TRY(view_check_writable(&checked));
    if (view_overlaps_bytes(&checked, host, checked.count * checked.element_bytes))
        return REFUSE("host overlaps tensor");
    transfer_plan plan = {.direction = direction,
                          .data = tensor->data,
                          .host = host,
                          .element_bytes = checked.element_bytes,
                          .count = checked.count};
    plan.contiguous = layout_join(&checked, 1, &plan.layout);
    plan.is_recorded = ctx->recording != NULL;
    const size_t bytes = (size_t)(checked.count * checked.element_bytes);
    if (plan.is_recorded && direction == DENSE_TO_VIEW)
        TRY(graph_keep_copy(ctx->recording, &plan.host, bytes));
    else if (direction == VIEW_TO_DENSE)
        TRY(aim_at_host(ctx, &plan.host, bytes, &(bool){false}));
    return submit_transfer(ctx, &plan);
}

/* One of no elements does not wait. */
static sinter_status transfer_for_caller(sinter_context *ctx, copy_direction direction,
                                         const sinter_tensor *tensor, void *host) {
    TRY(transfer(ctx, direction, tensor, host));
    view moved;
    if (view_measure("tensor", tensor, &moved) == SINTER_OK && moved.count > 0)
        context_report_faults(ctx);
    return SINTER_OK;
}

sinter_status sinter_upload(sinter_context *ctx, const void *host, sinter_tensor *tensor) {
    RETURN_CALL(ctx, transfer_for_caller(ctx, DENSE_TO_VIEW, tensor, (void *)host));
}

sinter_status sinter_download(sinter_context *ctx, const sinter_tensor *tensor, void *host) {
    RETURN_CALL(ctx, transfer_for_caller(ctx, VIEW_TO_DENSE, tensor, host));
}

sinter_status upload_bytes(sinter_context *ctx, const void *host, void *data, size_t bytes) {
    const sinter_tensor tensor = sinter_vector(data, SINTER_U8, (int64_t)bytes);
    return transfer(ctx, DENSE_TO_VIEW, &tensor, (void *)host);
}

sinter_status download_bytes(sinter_context *ctx, const void *data, void *host, size_t bytes) {
    const sinter_tensor tensor = sinter_vector((void *)data, SINTER_U8, (int64_t)bytes);
    return transfer(ctx, VIEW_TO_DENSE, &tensor, host);
}

sinter_status store_words(sinter_context *ctx, const void *host, void *data, size_t bytes) {
    short_store_plan plan = {.to = data, .count = (int)(bytes / sizeof *plan.words)};
    memcpy(plan.words, host, bytes);
    return submit_store_short(ctx, &plan);
}
