#include "tests/support/backends.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinter_context *open_backend(const char *device) {
    sinter_context *ctx = NULL;
    const sinter_status status = sinter_context_create(device, &ctx);
    const char *required = getenv("SINTER_REQUIRE_GPU");
    if (status == SINTER_NO_DEVICE && !(required && strcmp(required, "1") == 0)) {
        fprintf(stderr, "SKIPPED: %s\n", sinter_last_error()); /* ctest looks for this */
        cr_skip_test("no GPU");
    }
    cr_assert_eq(status, SINTER_OK, "%s", sinter_last_error());
    return ctx;
}

bool is_gpu(const sinter_context *ctx) {
    return strncmp(sinter_context_device(ctx), "cuda", 4) == 0;
}

bool replays_callbacks(const sinter_context *ctx) {
    return is_gpu(ctx) && !getenv("SINTER_HOST_LOOPS");
}

sinter_memory_usage usage_of(const sinter_context *ctx) {
    sinter_memory_usage usage = SINTER_MEMORY_USAGE_INIT;
    OK(sinter_get_memory_usage(ctx, &usage));
    return usage;
}

void assert_refusal(sinter_status got, sinter_status wanted, const char *words, const char *call) {
    cr_assert_eq(got, wanted, "%s gave %s (last error: %s)", call, sinter_status_name(got),
                 sinter_last_error());
    cr_assert_not_null(strstr(sinter_last_error(), words), "%s said \"%s\", without \"%s\"", call,
                       sinter_last_error(), words);
}
