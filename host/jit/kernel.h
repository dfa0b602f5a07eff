/* One kernel of a user's functor, as machine code: from the disk cache, or else from NVRTC. None of
   this needs a GPU. */
#ifndef HOST_JIT_KERNEL_H
#define HOST_JIT_KERNEL_H

#include "host/core/error.h"
#include "reductions/plan.h"

typedef struct kernel_request {
    const sinter_functor *functor;
    int type;
    reduce_kernel kind;
    int capability; /* 90 for sm_90 */
} kernel_request;

/* A cubin that holds one kernel. Its owner frees `bytes`. */
typedef struct kernel_image {
    char *bytes;
    size_t size;
} kernel_image;

sinter_status kernel_image_get(const kernel_request *request, kernel_image *image);

/* source.c. The text for NVRTC, which the caller frees, or NULL if memory ran out. It names all
   that the kernel depends on, so it is the cache's key too. */
char *kernel_source(const kernel_request *request);

/* nvrtc.c */
#define KERNEL_OPTIONS                                                                 \
    "--std=c++20", "--fmad=false", "--device-as-default-execution-space", "--minimal", \
        "--no-cache", "--disable-warnings", "--define-macro=SINTER_DEVICE_CODE"
sinter_status nvrtc_compile(const kernel_request *request, const char *source, kernel_image *image);

/* disk_cache.c. Neither fails: a cache that is damaged or cannot be written only costs time. */
bool disk_cache_load(const char *key, kernel_image *image);
void disk_cache_store(const char *key, const kernel_image *image);

#endif
