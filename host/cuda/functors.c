/* The kernels of users' functors that a context has loaded. They stay until it closes, because a
   captured graph may hold them. */
#include "host/cuda/state.h"
#include "host/jit/kernel.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Found by its text, not its descriptor's address, which a later plug-in may reuse. */
typedef struct loaded_kernel {
    const char *clauses;
    int variant;
    const cuda_driver *driver;
    CUmodule module;
    CUfunction function;
    char own_clauses[];
} loaded_kernel;

static int compare(const void *left, const void *right) {
    const loaded_kernel *a = left, *b = right;
    return a->variant != b->variant ? a->variant - b->variant : strcmp(a->clauses, b->clauses);
}

static void unload(void *entry) {
    loaded_kernel *kernel = entry;
    if (kernel->module)
        kernel->driver->unload_module(kernel->module);
    free(kernel);
}

static sinter_status load(const cuda_state *gpu, const kernel_request *request,
                          loaded_kernel *kernel) {
    const cuda_driver *driver = &gpu->driver;
    kernel_image image;
    TRY(kernel_image_get(request, &image));
    int fixed_shared_bytes = 0;
    CUresult result = driver->load_module(&kernel->module, image.bytes);
    free(image.bytes);
    if (!result)
        result = driver->list_functions(&kernel->function, 1, kernel->module);
    if (!result)
        result = driver->load_function(kernel->function);
    if (!result)
        result = driver->get_attribute(&fixed_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                       kernel->function);
    if (!result && kernel_is_staged(request->kind))
        result =
            driver->set_attribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  gpu->queue.shared_bytes_limit - fixed_shared_bytes);
    return driver_check(result, "loading a functor's kernel");
}

sinter_status cuda_functor_kernel(cuda_state *gpu, const sinter_functor *functor, int type,
                                  reduce_kernel kind, CUfunction *function) {
    const loaded_kernel wanted = {.clauses = functor->text.clauses,
                                  .variant = type * REDUCE_KERNEL_KINDS + (int)kind,
                                  .driver = &gpu->driver};
    loaded_kernel *const *found = tfind(&wanted, &gpu->functor_kernels, compare);
    if (found) {
        *function = (*found)->function;
        return SINTER_OK;
    }
    const size_t text_bytes = strlen(wanted.clauses) + 1;
    loaded_kernel *kernel = malloc(sizeof *kernel + text_bytes);
    if (!kernel)
        return OUT_OF_HOST_MEMORY();
    *kernel = wanted;
    kernel->clauses = memcpy(kernel->own_clauses, wanted.clauses, text_bytes);
    sinter_status status =
        load(gpu, &(kernel_request){functor, type, kind, gpu->capability}, kernel);
    if (status == SINTER_OK && !tsearch(kernel, &gpu->functor_kernels, compare))
        status = OUT_OF_HOST_MEMORY();
    *function = kernel->function;
    if (status != SINTER_OK)
        unload(kernel);
    return status;
}

sinter_status cuda_prepare_functor(sinter_context *ctx, const sinter_functor *functor, int type) {
    CUfunction function;
    for (reduce_kernel kind = 0; kind < REDUCE_KERNEL_KINDS; ++kind)
        if (functor_needs(functor, type, kind) && (ctx->ranks || !kernel_is_for_shares(kind)))
            TRY(cuda_functor_kernel(ctx->state, functor, type, kind, &function));
    return SINTER_OK;
}

void cuda_unload_functors(cuda_state *gpu) {
    tdestroy(gpu->functor_kernels, unload);
}
