#include "host/jit/kernel.h"

#include <stdlib.h>

sinter_status kernel_image_get(const kernel_request *request, kernel_image *image) {
    char *source = kernel_source(request);
    if (!source)
        return OUT_OF_HOST_MEMORY();
    sinter_status status = SINTER_OK;
    if (!disk_cache_load(source, image)) {
        status = nvrtc_compile(request, source, image);
        if (status == SINTER_OK)
            disk_cache_store(source, image);
    }
    free(source);
    return status;
}
