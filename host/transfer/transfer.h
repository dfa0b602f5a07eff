/* Copies between host memory and the context's, for the library's own use. Both wait. */
#ifndef HOST_TRANSFER_TRANSFER_H
#define HOST_TRANSFER_TRANSFER_H

#include "device/transfer/formulas/plan.h"
#include "host/core/context.h"

sinter_status upload_bytes(sinter_context *ctx, const void *host, void *data, size_t bytes);
sinter_status download_bytes(sinter_context *ctx, const void *data, void *host, size_t bytes);

/* An upload of at most SHORT_STORE_WORDS whole words, which never waits. */
sinter_status store_words(sinter_context *ctx, const void *host, void *data, size_t bytes);

#endif
