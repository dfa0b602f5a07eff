/* What the CUDA back end's files share. */
#ifndef HOST_CUDA_STATE_H
#define HOST_CUDA_STATE_H

#include "device/common/launch.h"
#include "host/core/context.h"

enum { MAILBOX_SLOTS = 2 * TILE_PAIRS }; /* the most results of one launch */

/* The few driver calls that the runtime lacks. Looked up, so that libcuda is never linked. */
typedef struct cuda_driver {
    PFN_cuDeviceGet_v2000 device_get;
    PFN_cuDevicePrimaryCtxRetain_v7000 retain;
    PFN_cuDevicePrimaryCtxRelease_v11000 release;
    PFN_cuCtxPushCurrent_v4000 push;
    PFN_cuCtxPopCurrent_v4000 pop;
    PFN_cuModuleLoadData_v2000 load_module;
    PFN_cuModuleUnload_v2000 unload_module;
    PFN_cuModuleEnumerateFunctions_v12040 list_functions;
    PFN_cuFuncLoad_v12040 load_function;
    PFN_cuFuncGetAttribute_v2020 get_attribute;
    PFN_cuFuncSetAttribute_v9000 set_attribute;
} cuda_driver;

typedef struct cuda_state {
    cuda_driver driver;
    int ordinal, capability;
    CUdevice device;
    CUcontext primary;
    gpu_queue queue;
    kernel_cache kernels;
    void *functor_kernels; /* a tsearch tree: see functors.c */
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
sinter_status driver_check(CUresult result, const char *doing);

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
sinter_status cuda_block_dot(sinter_context *ctx, const block_tile *tile);
sinter_status cuda_block_axpy(sinter_context *ctx, const block_tile *tile,
                              const tile_coefficients *a);
sinter_status cuda_store_scalar(sinter_context *ctx, const scalar_program *scalar,
                                const launch_io *io);
sinter_status cuda_csr_multiply(sinter_context *ctx, const csr_product *product);
sinter_status cuda_csr_scan(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault);

/* reducers.c. */
sinter_status cuda_run_reducer(sinter_context *ctx, const reducer_plan *plan);

/* Users' functors: functors.c. A kernel is compiled or read from disk on first use. */
sinter_status cuda_functor_kernel(cuda_state *gpu, const sinter_functor *functor, int type,
                                  reduce_kernel kind, CUfunction *function);
sinter_status cuda_prepare_functor(sinter_context *ctx, const sinter_functor *functor, int type);
void cuda_unload_functors(cuda_state *gpu);

/* Loops as graphs: loop.c. */
sinter_status cuda_loop_prepare(sinter_context *ctx, device_loop *loop);
sinter_status cuda_loop_run(sinter_context *ctx, const device_loop *loop);
void cuda_loop_forget(device_loop *loop);

#endif
