#include "host/cuda/cublas.h"

#include <dlfcn.h>
#include <stdlib.h>

#define TEXT_OF(number) #number
#define LIBRARY_OF(major) "libcublas.so." TEXT_OF(major)

/* Making a handle allocates, which a caller's capture forbids unless the thread opts out. */
static void load(cublas *blas) {
    void *library = dlopen(LIBRARY_OF(CUBLAS_VER_MAJOR), RTLD_LAZY | RTLD_NODELETE);
    bool found = library != NULL;
#define LOOK_UP(name) found = found && (*(void **)&blas->name = dlsym(library, "cublas" #name));
    EACH_CUBLAS_CALL(LOOK_UP)
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cublasHandle_t handle;
    cublasLtHandle_t lt_handle;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    if (found && blas->Create_v2(&handle) == CUBLAS_STATUS_SUCCESS) {
        blas->handle = handle;
        (void)blas->SetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
        blas->lt_handle = blas->LtCreate(&lt_handle) == CUBLAS_STATUS_SUCCESS ? lt_handle : NULL;
    }
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    if (library)
        dlclose(library);
}

bool cuda_has_blas(sinter_context *ctx) {
    cuda_state *gpu = ctx->state;
    if (!gpu->blas) {
        gpu->blas = calloc(1, sizeof *gpu->blas);
        if (gpu->blas)
            load(gpu->blas);
    }
    return gpu->blas && gpu->blas->lt_handle;
}

void cuda_unload_blas(cuda_state *gpu) {
    if (gpu->blas && gpu->blas->lt_handle)
        (void)gpu->blas->LtDestroy(gpu->blas->lt_handle);
    if (gpu->blas && gpu->blas->handle)
        (void)gpu->blas->Destroy_v2(gpu->blas->handle);
    free(gpu->blas);
}
