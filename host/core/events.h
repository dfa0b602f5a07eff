/* Tells the context's listener, if it has one. */
#ifndef HOST_CORE_EVENTS_H
#define HOST_CORE_EVENTS_H

#include "host/core/context.h"

/* The caller's label, or else the name of the public call in progress. */
const char *current_label(const sinter_context *ctx);

/* Fills in the event's size, and its label if it has none. */
void announce_event(const sinter_context *ctx, sinter_event event);

static inline void announce(const sinter_context *ctx, sinter_event_kind kind) {
    if (ctx->listener)
        announce_event(ctx, (sinter_event){.kind = kind});
}

#endif
