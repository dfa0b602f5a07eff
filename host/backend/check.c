#include "host/backend/check.h"

#include "host/backend/operations.h"

#include <stdio.h>
#include <sys/mman.h>

static void check_close(sinter_context *ctx) {
    (void)ctx;
}

static sinter_status check_allocate(sinter_context *ctx, size_t bytes, void **data) {
    (void)ctx;
    *data = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*data == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): MAP_FAILED's own cast
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory: no address space for %zu bytes", bytes);
    return SINTER_OK;
}

static sinter_status check_release(sinter_context *ctx, void *data, size_t bytes) {
    (void)ctx;
    munmap(data, bytes);
    return SINTER_OK;
}

sinter_status check_open(sinter_context *ctx) {
    static const backend table = {
        .runs = false, .close = check_close, .allocate = check_allocate, .release = check_release};
    static const operation_table no_operations;
    ctx->backend = &table;
    ctx->operations = &no_operations;
    snprintf(ctx->device, sizeof ctx->device, "check");
    snprintf(ctx->name, sizeof ctx->name, "argument checker");
    return SINTER_OK;
}
