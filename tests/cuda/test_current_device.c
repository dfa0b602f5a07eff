#include "tests/support/placed.h"

#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

static CUcontext current_context(void) {
    PFN_cuCtxGetCurrent_v4000 get = NULL;
    CUcontext current;
    cr_assert_eq(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", (void **)&get, 4000,
                                                  cudaEnableDefault, NULL),
                 cudaSuccess);
    cr_assert_eq(get(&current), CUDA_SUCCESS);
    return current;
}

GPU_TEST(current_device, stays_as_the_caller_had_it) {
    placed x = place_doubles(ctx, 2, (double[]){3, 4});
    double norm;
    OK(sinter_norm2(ctx, &x.view, &norm));
    sinter_context_destroy(open_backend("cuda"));
    cr_assert_null(current_context());

    cr_assert_eq(cudaSetDevice(0), cudaSuccess);
    CUcontext callers = current_context();
    OK(sinter_norm2(ctx, &x.view, &norm));
    REFUSED(sinter_norm2(ctx, NULL, &norm), "x is NULL");
    cr_assert(callers && current_context() == callers);
}
