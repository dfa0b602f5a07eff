/* Device time, and the memory floor. */
#ifndef PERF_GPU_TIMING_H
#define PERF_GPU_TIMING_H

#include "perf/bench.h"

#include <cuda_runtime_api.h>

/* For CUDA, cuBLAS and cuSPARSE, whose codes are all 0 for success. */
#define MUST_CUDA(call) must_be_zero((int)(call), #call)
void must_be_zero(int code, const char *call);

/* A new buffer of a multiple of 16 KiB. */
sinter_tensor random_bytes(sinter_context *ctx, int64_t bytes);

/* The median time of one call, from events around a replayed graph of `calls` of them. With `cold`,
   the L2 cache is emptied before each replay. */
double device_microseconds(sinter_context *ctx, timed_call call, void *argument, int calls,
                           bool cold);

/* How many buffers of `bytes` calls must take in turn, so that none finds its data in the L2 cache,
   and the cold time of a call that does so. */
int64_t rotation_slots(int64_t bytes);
double rotated_microseconds(sinter_context *ctx, timed_call call, void *argument, int64_t slots);

/* Bytes a microsecond of a plain read kernel, or of a plain copy kernel counting both directions,
   on 1 GiB and with the best of several grids. */
double floor_rate(sinter_context *ctx, bool writes);

#endif
