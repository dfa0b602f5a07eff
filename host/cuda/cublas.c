#include "host/cuda/cublas.h"

#include <dlfcn.h>
#include <stdlib.h>

#define TEXT_OF(number) #number
#define LIBRARY_OF(major) "libcublas.so." TEXT_OF(major)

static bool find_calls(cublas *blas) {
    void *library = dlopen(LIBRARY_OF(CUBLAS_VER_MAJOR), RTLD_LAZY | RTLD_NODELETE);
    bool found = library != NULL;
#define LOOK_UP(name) found = found && (*(void **)&blas->name = dlsym(library, "cublas" #name));
    EACH_CUBLAS_CALL(LOOK_UP)
    if (library)
        dlclose(library);
    return found;
}

sinter_status cublas_check(const cublas *blas, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SINTER_OK;
    return FAIL(status == CUBLAS_STATUS_ALLOC_FAILED ? SINTER_OUT_OF_MEMORY : SINTER_DEVICE_ERROR,
                "cuBLAS failed: %s", blas->GetStatusString(status));
}

static sinter_status make_handles(cublas *blas) {
    cublasHandle_t handle;
    cublasLtHandle_t lt_handle;
    cublasStatus_t status = blas->Create_v2(&handle);
    if (!status) {
        blas->handle = handle;
        status = blas->SetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    }
    if (!status)
        status = blas->LtCreate(&lt_handle);
    if (!status)
        blas->lt_handle = lt_handle;
    return cublas_check(blas, status);
}

/* A cuBLAS that cannot start is an error, and the next call tries again. Going on without it would
   make a result's bits depend on the memory that was free. */
sinter_status cuda_load_blas(sinter_context *ctx, bool *is_there) {
    cuda_state *gpu = ctx->state;
    if (!gpu->blas) {
        gpu->blas = calloc(1, sizeof *gpu->blas);
        if (!gpu->blas)
            return OUT_OF_HOST_MEMORY();
        const sinter_status status = find_calls(gpu->blas) ? make_handles(gpu->blas) : SINTER_OK;
        if (status != SINTER_OK) {
            cuda_unload_blas(gpu);
            return status;
        }
    }
    *is_there = gpu->blas->lt_handle != NULL;
    return SINTER_OK;
}

void cuda_unload_blas(cuda_state *gpu) {
    if (gpu->blas && gpu->blas->lt_handle)
        (void)gpu->blas->LtDestroy(gpu->blas->lt_handle);
    if (gpu->blas && gpu->blas->handle)
        (void)gpu->blas->Destroy_v2(gpu->blas->handle);
    free(gpu->blas);
    gpu->blas = NULL;
}
