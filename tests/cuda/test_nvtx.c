#include "tests/support/backends.h"

#include <dlfcn.h>
#include <stdlib.h>

static void assert_ranges(const char *device) {
    setenv("NVTX_INJECTION64_PATH", NVTX_RECORDER, 1);
    sinter_context *ctx = open_backend(device);
    sinter_tensor x;
    double result;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, &(int64_t){8}, &x));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    OK(sinter_dot(ctx, &x, &x, &result));
    REFUSED(sinter_cg_update(ctx, sinter_real(1), &x, &x, &x, &x, &result), "overlaps");
    sinter_context_destroy(ctx);

    void *recorder = dlopen(NVTX_RECORDER, RTLD_NOW | RTLD_NOLOAD);
    cr_assert_not_null(recorder, "NVTX was never started");
    cr_assert_str_eq(
        dlsym(recorder, "nvtx_record"),
        "[sinter sinter_context_create][sinter sinter_tensor_alloc][sinter sinter_fill]"
        "[sinter sinter_dot][sinter sinter_cg_update][sinter sinter_context_destroy]");
}

Test(cpu_nvtx, each_call_is_one_range) {
    assert_ranges("cpu");
}

Test(gpu_nvtx, each_call_is_one_range) {
    assert_ranges("cuda");
}
