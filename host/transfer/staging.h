/* The host's access to arrays in the context's memory. The CPU's are used where they are, and a
   GPU's through copies in an arena. Each `host_at` is the address of a pointer of any type. */
#ifndef HOST_TRANSFER_STAGING_H
#define HOST_TRANSFER_STAGING_H

#include "host/core/arena.h"
#include "host/core/context.h"

/* For reading. Waits. */
sinter_status stage_in(sinter_context *ctx, arena *copies, const void *array, size_t bytes,
                       void *host_at);

/* For writing all of it, which stage_out then completes. */
sinter_status stage_blank(const sinter_context *ctx, arena *copies, void *array, size_t bytes,
                          void *host_at);
sinter_status stage_out(sinter_context *ctx, const void *host, void *array, size_t bytes);

#endif
