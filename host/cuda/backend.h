/* The CUDA back end, as the rest of the library sees it: without any of CUDA's headers. */
#ifndef HOST_CUDA_BACKEND_H
#define HOST_CUDA_BACKEND_H

#include "host/core/context.h"

/* 0 if none is usable, and then cuda_open says why. */
int cuda_device_count(void);

/* Fills in a blank context, or fails and leaves it blank. */
sinter_status cuda_open(sinter_context *ctx, int device);

#endif
