/* The buffers that a context has handed out, and its usage figures. */
#ifndef HOST_CORE_BUFFERS_H
#define HOST_CORE_BUFFERS_H

#include "host/core/context.h"

typedef struct buffer {
    void *data;
    int64_t bytes;
} buffer;

/* Never gives NULL, even for no bytes, so that every buffer can be told from the others. */
sinter_status buffer_allocate(sinter_context *ctx, int64_t count, size_t element_bytes,
                              void **data);

/* The buffer that `pointer` lies in, or NULL. */
const buffer *buffer_around(const sinter_context *ctx, const void *pointer);

/* Accepts NULL. */
sinter_status buffer_free(sinter_context *ctx, void *data);

void buffer_free_all(sinter_context *ctx);

#endif
