#include "host/transfer/staging.h"

#include "host/transfer/transfer.h"

#include <string.h>

sinter_status stage_blank(const sinter_context *ctx, arena *copies, void *array, size_t bytes,
                          void *host_at) {
    if (context_is_gpu(ctx))
        return arena_take(copies, 1, bytes, host_at);
    memcpy(host_at, &array, sizeof array);
    return SINTER_OK;
}

sinter_status stage_in(sinter_context *ctx, arena *copies, const void *array, size_t bytes,
                       void *host_at) {
    void *host;
    TRY(stage_blank(ctx, copies, (void *)array, bytes, &host));
    memcpy(host_at, &host, sizeof host);
    return host == array ? SINTER_OK : download_bytes(ctx, array, host, bytes);
}

sinter_status stage_out(sinter_context *ctx, const void *host, void *array, size_t bytes) {
    return host == array ? SINTER_OK : upload_bytes(ctx, host, array, bytes);
}
