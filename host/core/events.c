#include "host/core/events.h"

#include <stdlib.h>
#include <string.h>

const char *current_label(const sinter_context *ctx) {
    return ctx->label ? ctx->label : scope_name();
}

void announce_event(const sinter_context *ctx, sinter_event event) {
    if (!ctx->listener)
        return;
    event.size = sizeof event;
    event.label = event.label ? event.label : current_label(ctx);
    ctx->listener(ctx->listener_user, &event);
}

static sinter_status set_listener(sinter_context *ctx, sinter_listener listener, void *user) {
    ctx->listener = listener;
    ctx->listener_user = user;
    return SINTER_OK;
}

sinter_status sinter_set_listener(sinter_context *ctx, sinter_listener listener, void *user) {
    RETURN_CALL(ctx, set_listener(ctx, listener, user));
}

static sinter_status set_label(sinter_context *ctx, const char *label) {
    char *copy = label ? strdup(label) : NULL;
    if (label && !copy)
        return OUT_OF_HOST_MEMORY();
    free(ctx->label);
    ctx->label = copy;
    return SINTER_OK;
}

sinter_status sinter_set_label(sinter_context *ctx, const char *label) {
    RETURN_CALL(ctx, set_label(ctx, label));
}
