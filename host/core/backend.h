/* A back end's memory and stream. host/backend/operations.h has the table of what it runs. */
#ifndef HOST_CORE_BACKEND_H
#define HOST_CORE_BACKEND_H

#include <sinter/context.h>

#include <stdbool.h>
#include <stddef.h>

enum { OLDEST_CAPABILITY = 80 }; /* Ampere */

typedef enum memory_kind { MEMORY_HOST, MEMORY_OWN_GPU, MEMORY_OTHER_GPU } memory_kind;

typedef struct backend {
    /* False for "check", whose table ends after `release`: operations stop once they
       are validated. */
    bool runs;
    void (*close)(sinter_context *ctx);
    sinter_status (*allocate)(sinter_context *ctx, size_t bytes, void **data);
    sinter_status (*release)(sinter_context *ctx, void *data, size_t bytes);

    /* NULL where there is no GPU, so no stream and only host memory. */
    sinter_status (*enter)(sinter_context *ctx); /* around every public call */
    void (*leave)(sinter_context *ctx);
    sinter_status (*locate)(const sinter_context *ctx, const void *pointer, memory_kind *kind);
    sinter_status (*set_stream)(sinter_context *ctx, void *stream);
    sinter_status (*synchronize)(sinter_context *ctx);
    sinter_status (*ask_if_capturing)(const sinter_context *ctx, bool *is_capturing);
    /* While the stream is being captured. The memory is ready at once, and is no part of the
     * capture. */
    sinter_status (*allocate_beside_capture)(sinter_context *ctx, size_t bytes, void **data);

    /* Host memory that the back end's operations can reach. Releasing it may wait. */
    sinter_status (*allocate_host)(sinter_context *ctx, size_t bytes, void **data);
    void (*release_host)(sinter_context *ctx, void *data);
    /* GPU memory that another process can map, which the pool's is not. Both may wait. NULL where
       there is no GPU. */
    sinter_status (*allocate_shareable)(sinter_context *ctx, size_t bytes, void **data);
    void (*release_shareable)(sinter_context *ctx, void *data);
} backend;

#endif
