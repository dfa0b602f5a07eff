/* The buffers that a context has handed out, and its usage figures. */
#ifndef HOST_CORE_BUFFERS_H
#define HOST_CORE_BUFFERS_H

#include "host/core/context.h"

typedef struct buffer {
    void *data;
    int64_t bytes;
    int64_t references; /* its owner's, and one for each graph, matrix or solve that uses it */
    bool is_callers;    /* from sinter_tensor_alloc, and not yet given to sinter_tensor_free */
    const struct buffer_set *latest_set; /* that holds it, or NULL */
} buffer;

/* Never gives NULL, even for no bytes, so that every buffer can be told from the others. */
sinter_status buffer_allocate(sinter_context *ctx, int64_t count, size_t element_bytes,
                              void **data);

/* The buffer that `pointer` lies in, or NULL. A small buffer also has the address at its end. */
buffer *buffer_around(const sinter_context *ctx, const void *pointer);

/* Keeps the buffer around `pointer`, if there is one, until buffer_release gets the result. */
buffer *buffer_retain(const sinter_context *ctx, const void *pointer);

/* Both drop a reference, and the memory goes with the last. Both accept NULL. */
sinter_status buffer_release(sinter_context *ctx, buffer *record);
sinter_status buffer_free(sinter_context *ctx, void *data);

void buffer_free_all(sinter_context *ctx);

#endif
