/* Whether the machine has an NVIDIA GPU, usable or not. */
#ifndef HOST_CONTEXT_GPU_PRESENCE_H
#define HOST_CONTEXT_GPU_PRESENCE_H

#include <stdbool.h>

/* Needs neither a driver nor a build with CUDA. False if CUDA_VISIBLE_DEVICES hides all GPUs. */
bool gpu_is_present(void);

#endif
