/* What the CUDA back end's files share. */
#ifndef HOST_CUDA_STATE_H
#define HOST_CUDA_STATE_H

#include "device/common/launch.h"
#include "host/core/context.h"

/* The few driver calls that the runtime lacks. Looked up, so that libcuda is never linked. */
typedef struct cuda_driver {
    PFN_cuDeviceGet_v2000 device_get;
    PFN_cuDevicePrimaryCtxRetain_v7000 retain;
    PFN_cuDevicePrimaryCtxRelease_v11000 release;
    PFN_cuCtxPushCurrent_v4000 push;
    PFN_cuCtxPopCurrent_v4000 pop;
} cuda_driver;

typedef struct cuda_state {
    cuda_driver driver;
    int ordinal;
    CUdevice device;
    CUcontext primary;
    gpu_queue queue;
    kernel_cache kernels;
    cudaStream_t own_stream;
    cudaStream_t recording_stream; /* loops are captured here, away from the caller's stream */
    cudaEvent_t handover;
    cudaMemPool_t pool;
    size_t total_bytes;
    unsigned long long *first_fault; /* for scans; it follows the partials */
    volatile int64_t *mailbox;       /* mapped host memory where kernels leave host results */
    void *staging;                   /* for strided transfers; made on first use */
} cuda_state;

/* Turns a CUDA error into a status and a message that says what was being done. */
sinter_status cuda_check(cudaError_t error, const char *doing);

/* Stream, memory and transfers: memory.c and stream.c. */
sinter_status cuda_allocate(sinter_context *ctx, size_t bytes, void **data);
sinter_status cuda_release(sinter_context *ctx, void *data, size_t bytes);
memory_kind cuda_locate(const sinter_context *ctx, const void *pointer);
sinter_status cuda_transfer(sinter_context *ctx, const transfer_plan *plan);
sinter_status cuda_set_stream(sinter_context *ctx, void *stream);
sinter_status cuda_synchronize(sinter_context *ctx);
bool cuda_is_capturing(const sinter_context *ctx);

/* mailbox.c. The wait also ends when the stream faults or runs empty. */
void mailbox_clear(const cuda_state *gpu, int slots);
bool mailbox_is_full(const cuda_state *gpu, int slots);
sinter_status mailbox_await(const cuda_state *gpu, int slots);

/* Launches: compute.c. */
sinter_status cuda_reduce(sinter_context *ctx, const reduce_plan *plan);
sinter_status cuda_store_scalar(sinter_context *ctx, const scalar_program *scalar,
                                const launch_io *io);
sinter_status cuda_csr_multiply(sinter_context *ctx, const csr_product *product);
sinter_status cuda_csr_scan(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault);

/* reducers.c. */
sinter_status cuda_run_reducer(sinter_context *ctx, const reducer_plan *plan);

/* Loops as graphs: loop.c. */
sinter_status cuda_loop_prepare(sinter_context *ctx, device_loop *loop);
sinter_status cuda_loop_run(sinter_context *ctx, const device_loop *loop);
void cuda_loop_forget(device_loop *loop);

#endif
