/* What the CUDA back end's files share. */
#ifndef HOST_CUDA_STATE_H
#define HOST_CUDA_STATE_H

#include "device/solvers/launchers.h"
#include "host/backend/operations.h"

enum {
    MAILBOX_SLOTS = 2 * BLOCK_PLAN_PAIRS, /* the most results of one launch */
    LOOP_REPORT_SLOTS = 32,               /* after those, one for each paced loop that is running */
};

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
    PFN_cuGraphAddNode_v12030 add_node;
    PFN_cuThreadExchangeStreamCaptureMode_v10010 exchange_capture_mode;
    PFN_cuStreamGetGreenCtx_v12040 green_context_of;
    PFN_cuGreenCtxGetDevResource_v12040 resource_of;
    PFN_cuDeviceGetDevResource_v12040 device_resource;
    PFN_cuDevResourceGenerateDesc_v12040 describe_resource;
    PFN_cuGreenCtxCreate_v12040 create_green_context;
    PFN_cuGreenCtxDestroy_v12040 destroy_green_context;
    PFN_cuGreenCtxStreamCreate_v12050 create_green_stream;
    PFN_cuCtxFromGreenCtx_v12040 as_context;
} cuda_driver;

typedef struct cuda_state {
    cuda_driver driver;
    int ordinal, capability;
    CUdevice device;
    CUcontext primary;
    int pushes;                               /* of it, by the calls under way */
    CUstreamCaptureMode callers_capture_mode; /* while there are any */
    gpu_queue queue;
    kernel_cache kernels;
    void *functor_kernels; /* a tsearch tree: see functors.c */
    struct cublas *blas;   /* see cublas.h */
    cudaStream_t own_stream;
    CUgreenCtx capture_context; /* see capture.c; made on first use */
    cudaEvent_t handover;
    uint64_t marking_thread; /* whose own stream that event marks, or 0: see stream.c */
    cudaMemPool_t pool;
    size_t total_bytes;
    unsigned long long *first_fault; /* for scans; it follows the partials */
    volatile int64_t *mailbox;       /* mapped host memory where kernels leave host results */
    void *staging;                   /* for strided transfers; made on first use */
    int paced_loops;
    int64_t loop_tests;
    resident_limits resident;
} cuda_state;

/* errors.c. The message says what was being done, and whether the device is lost. */
sinter_status cuda_check(cudaError_t error, const char *doing);
sinter_status driver_check(CUresult result, const char *doing);

/* memory.c and stream.c */
sinter_status cuda_allocate(sinter_context *ctx, size_t bytes, void **data);
sinter_status cuda_allocate_beside_capture(sinter_context *ctx, size_t bytes, void **data);
sinter_status cuda_release(sinter_context *ctx, void *data, size_t bytes);
sinter_status cuda_allocate_host(sinter_context *ctx, size_t bytes, void **data);
void cuda_release_host(sinter_context *ctx, void *data);
sinter_status cuda_allocate_shareable(sinter_context *ctx, size_t bytes, void **data);
void cuda_release_shareable(sinter_context *ctx, void *data);
sinter_status cuda_locate(const sinter_context *ctx, const void *pointer, memory_kind *kind);
sinter_status cuda_set_stream(sinter_context *ctx, void *stream);
/* Around each outermost call, so that cudaStreamPerThread stays in order from thread to thread. */
sinter_status cuda_take_over_stream(cuda_state *gpu);
void cuda_mark_stream(cuda_state *gpu);
sinter_status cuda_synchronize(sinter_context *ctx);
sinter_status cuda_ask_if_capturing(const sinter_context *ctx, bool *is_capturing);

/* mailbox.c. The wait also ends when the stream faults or runs empty. */
void mailbox_clear(const cuda_state *gpu, int slots);
bool mailbox_is_full(const cuda_state *gpu, int slots);
sinter_status mailbox_await(const sinter_context *ctx, int slots);
sinter_status mailbox_await_value(const cuda_state *gpu, const volatile int64_t *slot,
                                  int64_t least);

/* operations.c */
extern const operation_table cuda_operations;

/* The operations in which the host has a part: hosted.c, blas.c, reducers.c, transfer.c. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type
#define DECLARE_HOSTED(name, type)        \
    __attribute__((visibility("hidden"))) \
    sinter_status cuda_##name(sinter_context *ctx, const type *plan);
#define NOT_HOSTED(name, type)
EACH_OPERATION(NOT_HOSTED, DECLARE_HOSTED)
DECLARE_HOSTED(resident_cg, resident_cg_plan)
bool cuda_can_keep_cg_resident(const sinter_context *ctx, const resident_cg_plan *plan);
sinter_status cuda_csr_scan(sinter_context *ctx, const csr_scan_plan *plan, int64_t *first_fault);

/* cublas.c and blas.c */
sinter_status cuda_load_blas(sinter_context *ctx, bool *is_there);
void cuda_unload_blas(cuda_state *gpu);
sinter_status cuda_find_blas_kernel(sinter_context *ctx, const blas_plan *plan,
                                    blas_promise promise, blas_kernel *found);

/* Users' functors: functors.c. A kernel is compiled or read from disk on first use. */
sinter_status cuda_functor_kernel(cuda_state *gpu, const sinter_functor *functor, int type,
                                  reduce_kernel kind, CUfunction *function);
sinter_status cuda_prepare_functor(sinter_context *ctx, const sinter_functor *functor, int type);
void cuda_unload_functors(cuda_state *gpu);

/* capture.c. cuda_call_out runs `work`, and adds what it enqueues to the queue's chain if there is
   one. cuda_check_captured names the causes that a capture can have. */
sinter_status cuda_call_out(sinter_context *ctx, node_runner work, const void *plan);
/* Makes the context current that a graph with any such work must be built in. The caller pops it.
 */
sinter_status cuda_push_capture_context(cuda_state *gpu);
sinter_status cuda_check_captured(cudaError_t error);

/* graph.c */
sinter_status cuda_graph_prepare(sinter_context *ctx, node_list *nodes);
sinter_status cuda_graph_splice(sinter_context *ctx, node_list *nodes);
sinter_status cuda_graph_run(sinter_context *ctx, const node_list *nodes);
void cuda_graph_forget(node_list *nodes);

#endif
