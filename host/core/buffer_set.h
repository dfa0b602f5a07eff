/* The buffers that a recording uses, each of which it keeps alive. Validation adds them, since it
   sees every pointer of every call, and a call that is then refused takes its own back. */
#ifndef HOST_CORE_BUFFER_SET_H
#define HOST_CORE_BUFFER_SET_H

#include "host/core/buffers.h"

/* Starts as zeros. */
typedef struct buffer_set {
    buffer **members;
    size_t count, capacity;
    size_t confirmed; /* the members after these came from the call in progress */
} buffer_set;

sinter_status buffer_set_add(buffer_set *set, buffer *used);

static inline void buffer_set_confirm(buffer_set *set) {
    set->confirmed = set->count;
}

void buffer_set_drop_unconfirmed(sinter_context *ctx, buffer_set *set);

void buffer_set_free(sinter_context *ctx, buffer_set *set);

#endif
