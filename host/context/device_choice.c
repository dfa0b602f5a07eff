#include "host/context/device_choice.h"

#include "host/backend/check.h"
#include "host/context/gpu_presence.h"
#include "host/cpu/backend.h"
#include "host/cuda/backend.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if !SINTER_HAS_CUDA
sinter_status cuda_open(sinter_context *ctx, int device) {
    (void)ctx, (void)device;
    return FAIL(SINTER_NO_DEVICE, "no usable GPU: this build of Sinter has no CUDA support");
}

int cuda_device_count(void) {
    return 0;
}
#endif

/* True for "KIND", which leaves *number alone, and for "KIND:DIGITS". */
static bool names_kind(const char *device, const char *kind, long *number) {
    const size_t length = strlen(kind);
    if (strncmp(device, kind, length) != 0)
        return false;
    const char *rest = device + length;
    if (*rest != ':' || !isdigit((unsigned char)rest[1]))
        return *rest == '\0';
    char *end;
    *number = strtol(rest + 1, &end, 10);
    return *end == '\0';
}

static sinter_status open_default_gpu(sinter_context *ctx, device_defaults defaults) {
    const int count = cuda_device_count();
    return cuda_open(ctx, count > 0 ? defaults.gpu % count : 0);
}

static sinter_status open_named(sinter_context *ctx, const char *device, const char *source,
                                device_defaults defaults) {
    snprintf(ctx->reason, sizeof ctx->reason, "%s is \"%.64s\"", source, device);
    long number = -1;
    if (names_kind(device, "cuda", &number) && number <= INT_MAX)
        return number < 0 ? open_default_gpu(ctx, defaults) : cuda_open(ctx, (int)number);
    if (names_kind(device, "cpu", &number)) {
        if (number == 0 || number > MAX_THREADS)
            return REFUSE("%s, but the thread count must be 1 to %d", ctx->reason, MAX_THREADS);
        return cpu_open(ctx, number < 0 ? defaults.threads : (int)number);
    }
    if (strcmp(device, "check") == 0)
        return check_open(ctx);
    return REFUSE("%s, but must be auto, cuda, cuda:N, cpu, cpu:THREADS or check", ctx->reason);
}

static bool is_automatic(const char *device) {
    return !device || strcmp(device, "auto") == 0;
}

static sinter_status open_device(sinter_context *ctx, const char *device,
                                 device_defaults defaults) {
    if (!is_automatic(device))
        return open_named(ctx, device, "device", defaults);
    const char *from_environment = getenv("SINTER_DEVICE");
    if (!is_automatic(from_environment) && *from_environment)
        return open_named(ctx, from_environment, "SINTER_DEVICE", defaults);
    /* A missing GPU is no failure here, so its message goes to the reason alone. */
    error_divert(ctx->reason, sizeof ctx->reason);
    const sinter_status status = open_default_gpu(ctx, defaults);
    error_divert(NULL, 0);
    if (status != SINTER_OK) {
        ctx->missed_gpu = gpu_is_present();
        return cpu_open(ctx, defaults.threads);
    }
    snprintf(ctx->reason, sizeof ctx->reason, "a GPU is present");
    return SINTER_OK;
}

sinter_status context_open(const char *device, device_defaults defaults, sinter_context **out) {
    if (!out)
        return REFUSE("ctx is NULL");
    sinter_context *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return OUT_OF_HOST_MEMORY();
    TAILQ_INIT(&ctx->pending_graphs);
    const sinter_status status = open_device(ctx, device, defaults);
    if (status == SINTER_OK)
        *out = ctx;
    else
        free(ctx);
    return status;
}

sinter_status sinter_context_create(const char *device, sinter_context **ctx) {
    RETURN_SCOPED(context_open(device, (device_defaults){0}, ctx));
}

int sinter_context_missed_gpu(const sinter_context *ctx) {
    return ctx && ctx->missed_gpu;
}
