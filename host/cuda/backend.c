/* Opens and closes a GPU. Every call pushes the GPU's primary context and pops it again, because
   cudaSetDevice would start the caller's own device when it was put back. */
#include "host/cuda/backend.h"

#include "device/quantized/launchers.h"
#include "host/core/switches.h"
#include "host/cuda/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_MAJOR = OLDEST_CAPABILITY / 10 };

int cuda_device_count(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static sinter_status find_device(int ordinal, struct cudaDeviceProp *properties) {
    int count = 0, driver = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    (void)cudaDriverGetVersion(&driver);
    if (error == cudaErrorStubLibrary || (error == cudaErrorInsufficientDriver && driver == 0))
        return FAIL(SINTER_NO_DEVICE, "no usable GPU: no NVIDIA driver is installed");
    if (error == cudaErrorInsufficientDriver)
        return FAIL(SINTER_NO_DEVICE,
                    "no usable GPU: the driver supports CUDA %d.%d, but Sinter needs %d.0",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (error != cudaSuccess)
        return FAIL(SINTER_NO_DEVICE, "no usable GPU: %s", cudaGetErrorString(error));
    if (ordinal >= count)
        return FAIL(SINTER_NO_DEVICE, "no usable GPU: there is no cuda:%d, the last is cuda:%d",
                    ordinal, count - 1);
    TRY(cuda_check(cudaGetDeviceProperties(properties, ordinal), "reading the GPU's properties"));
    if (properties->major < OLDEST_MAJOR)
        return FAIL(SINTER_NO_DEVICE,
                    "no usable GPU: %s has compute capability %d.%d, but Sinter needs %d.0",
                    properties->name, properties->major, properties->minor, OLDEST_MAJOR);
    return SINTER_OK;
}

static sinter_status look_up(const char *name, unsigned version, void *function) {
    TRY(cuda_check(
        cudaGetDriverEntryPointByVersion(name, function, version, cudaEnableDefault, NULL),
        "looking up a driver call"));
    return *(void **)function ? SINTER_OK
                              : FAIL(SINTER_NO_DEVICE, "no usable GPU: the driver lacks %s", name);
}

static sinter_status retain_primary(cuda_state *gpu) {
    cuda_driver *driver = &gpu->driver;
    TRY(look_up("cuDeviceGet", 2000, &driver->device_get));
    TRY(look_up("cuDevicePrimaryCtxRetain", 7000, &driver->retain));
    TRY(look_up("cuDevicePrimaryCtxRelease", 11000, &driver->release));
    TRY(look_up("cuCtxPushCurrent", 4000, &driver->push));
    TRY(look_up("cuCtxPopCurrent", 4000, &driver->pop));
    TRY(look_up("cuModuleLoadData", 2000, &driver->load_module));
    TRY(look_up("cuModuleUnload", 2000, &driver->unload_module));
    TRY(look_up("cuModuleEnumerateFunctions", 12040, &driver->list_functions));
    TRY(look_up("cuFuncLoad", 12040, &driver->load_function));
    TRY(look_up("cuFuncGetAttribute", 2020, &driver->get_attribute));
    TRY(look_up("cuFuncSetAttribute", 9000, &driver->set_attribute));
    TRY(look_up("cuTensorMapEncodeTiled", 12000, &gpu->queue.encode_map));
    TRY(look_up("cuGraphAddNode", 12030, &driver->add_node));
    TRY(look_up("cuThreadExchangeStreamCaptureMode", 10010, &driver->exchange_capture_mode));
    TRY(look_up("cuStreamGetGreenCtx", 12040, &driver->green_context_of));
    TRY(look_up("cuGreenCtxGetDevResource", 12040, &driver->resource_of));
    TRY(look_up("cuDeviceGetDevResource", 12040, &driver->device_resource));
    TRY(look_up("cuDevResourceGenerateDesc", 12040, &driver->describe_resource));
    TRY(look_up("cuGreenCtxCreate", 12040, &driver->create_green_context));
    TRY(look_up("cuGreenCtxDestroy", 12040, &driver->destroy_green_context));
    TRY(look_up("cuGreenCtxStreamCreate", 12050, &driver->create_green_stream));
    TRY(look_up("cuCtxFromGreenCtx", 12040, &driver->as_context));
    TRY(look_up("cuLaunchKernelEx", 11060, &gpu->kernels.launch));
    TRY(driver_check(driver->device_get(&gpu->device, gpu->ordinal), "finding the GPU"));
    return driver_check(driver->retain(&gpu->primary, gpu->device), "starting the GPU");
}

/* A call may have left for a monitor and failed to come back. The caller's own context stays. */
static void cuda_leave(sinter_context *ctx) {
    cuda_state *gpu = ctx->state;
    CUcontext popped;
    if (gpu->pushes == 0)
        return;
    if (--gpu->pushes == 0) {
        cuda_mark_stream(gpu);
        gpu->driver.exchange_capture_mode(&gpu->callers_capture_mode);
    }
    gpu->driver.pop(&popped);
}

/* While any thread captures in CUDA's global mode, a wait or an allocation on any stream breaks
   that capture, unless the thread that makes it has relaxed its own mode. */
static sinter_status cuda_enter(sinter_context *ctx) {
    cuda_state *gpu = ctx->state;
    TRY(driver_check(gpu->driver.push(gpu->primary), "selecting the GPU"));
    if (gpu->pushes++ > 0)
        return SINTER_OK;
    gpu->callers_capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    gpu->driver.exchange_capture_mode(&gpu->callers_capture_mode);
    const sinter_status status = cuda_take_over_stream(gpu);
    if (status != SINTER_OK)
        cuda_leave(ctx);
    return status;
}

static sinter_status load_kernels(cuda_state *gpu) {
    gpu_queue *queue = &gpu->queue;
    cudaError_t error = gpu_load_kernels(queue->shared_bytes_limit, &queue->overlaps_launches);
    if (!error)
        error = gpu_ask_for_wgmma(&queue->has_wgmma);
    if (!error)
        error = gpu_resident_cg_limits(queue, gpu->ordinal, &gpu->resident);
    if (portable_path_is_forced())
        queue->overlaps_launches = queue->has_wgmma = false;
    if (error == cudaErrorNoKernelImageForDevice)
        return FAIL(
            SINTER_NO_DEVICE,
            "no usable GPU: this build has no code for cuda:%d; see CMAKE_CUDA_ARCHITECTURES",
            gpu->ordinal);
    return cuda_check(error, "loading the kernels");
}

static sinter_status note_hopper_traits(sinter_context *ctx, const cuda_state *gpu) {
    int slowness;
    TRY(cuda_check(cudaDeviceGetAttribute(&slowness, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                          gpu->ordinal),
                   "reading the GPU's properties"));
    if (gpu->queue.has_wgmma)
        ctx->hopper = (hopper_traits){gpu->queue.processors, slowness <= 2};
    return SINTER_OK;
}

static sinter_status make_resources(sinter_context *ctx, cuda_state *gpu) {
    /* A blocking stream, so that the caller's plain cudaMemcpy is ordered with Sinter's work. */
    TRY(cuda_check(cudaStreamCreate(&gpu->own_stream), "making a stream"));
    gpu->queue.stream = gpu->own_stream;
    TRY(cuda_check(cudaEventCreateWithFlags(&gpu->handover, cudaEventDisableTiming),
                   "making an event"));

    const struct cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                          .location = {cudaMemLocationTypeDevice, gpu->ordinal}};
    uint64_t keep_everything = UINT64_MAX;
    TRY(cuda_check(cudaMemPoolCreate(&gpu->pool, &pool), "making a memory pool"));
    TRY(cuda_check(
        cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold, &keep_everything),
        "making a memory pool"));

    const size_t scratch_bytes = REDUCE_SCRATCH_BYTES + sizeof *gpu->first_fault;
    const size_t mailbox_bytes = (MAILBOX_SLOTS + LOOP_REPORT_SLOTS) * sizeof *gpu->mailbox;
    void *mailbox;
    TRY(cuda_allocate_host(ctx, mailbox_bytes + sizeof(late_faults), &mailbox));
    gpu->mailbox = memset(mailbox, 0, mailbox_bytes + sizeof(late_faults));
    ctx->faults = (void *)((char *)mailbox + mailbox_bytes);
    TRY(cuda_check(cudaMalloc((void **)&ctx->partials, scratch_bytes),
                   "allocating scratch memory"));
    gpu->first_fault = (void *)((char *)ctx->partials + REDUCE_SCRATCH_BYTES);
    TRY(cuda_check(
        cudaMemsetAsync(ctx->partials, (int)REDUCE_EMPTY_SLOT, scratch_bytes, gpu->own_stream),
        "clearing scratch memory"));
    TRY(cuda_synchronize(ctx));
    context_count_scratch(ctx, scratch_bytes);
    return SINTER_OK;
}

/* Takes a half-made state too, and frees all that it can of a lost device's. Errors are of no use
   to anyone here. */
static void cuda_close(sinter_context *ctx) {
    cuda_state *gpu = ctx->state;
    if (gpu->own_stream) { /* the first thing that is made */
        (void)cuda_enter(ctx);
        cudaStreamSynchronize(gpu->queue.stream);
        gpu->queue.stream = NULL; /* so that nothing is marked on leaving */
        cudaStreamDestroy(gpu->own_stream);
        cuda_unload_functors(gpu);
        cuda_unload_blas(gpu);
        if (gpu->capture_context)
            gpu->driver.destroy_green_context(gpu->capture_context);
        if (gpu->handover)
            cudaEventDestroy(gpu->handover);
        if (gpu->pool)
            cudaMemPoolDestroy(gpu->pool);
        cudaFree(gpu->staging);
        cudaFree(ctx->partials);
        cudaFreeHost((void *)gpu->mailbox);
        cuda_leave(ctx);
    }
    if (gpu->primary)
        gpu->driver.release(gpu->device);
    free(gpu);
    ctx->state = ctx->partials = NULL;
    ctx->faults = NULL;
}

static sinter_status start(sinter_context *ctx, cuda_state *gpu) {
    TRY(retain_primary(gpu));
    TRY(cuda_enter(ctx));
    sinter_status status = load_kernels(gpu);
    if (status == SINTER_OK)
        status = note_hopper_traits(ctx, gpu);
    if (status == SINTER_OK)
        status = make_resources(ctx, gpu);
    cuda_leave(ctx);
    return status;
}

sinter_status cuda_open(sinter_context *ctx, int device) {
    static const backend table = {.runs = true,
                                  .close = cuda_close,
                                  .allocate = cuda_allocate,
                                  .release = cuda_release,
                                  .enter = cuda_enter,
                                  .leave = cuda_leave,
                                  .locate = cuda_locate,
                                  .set_stream = cuda_set_stream,
                                  .synchronize = cuda_synchronize,
                                  .ask_if_capturing = cuda_ask_if_capturing,
                                  .allocate_beside_capture = cuda_allocate_beside_capture,
                                  .allocate_host = cuda_allocate_host,
                                  .release_host = cuda_release_host,
                                  .allocate_shareable = cuda_allocate_shareable,
                                  .release_shareable = cuda_release_shareable};
    struct cudaDeviceProp properties;
    TRY(find_device(device, &properties));
    cuda_state *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return OUT_OF_HOST_MEMORY();
    gpu->ordinal = device;
    gpu->capability = properties.major * 10 + properties.minor;
    gpu->queue.cache = &gpu->kernels;
    gpu->total_bytes = properties.totalGlobalMem;
    gpu->queue.shared_bytes_limit = (int)properties.sharedMemPerBlockOptin;
    gpu->queue.processors = properties.multiProcessorCount;
    ctx->state = gpu;
    const sinter_status status = start(ctx, gpu);
    if (status != SINTER_OK) {
        cuda_close(ctx);
        return status;
    }
    ctx->backend = &table;
    ctx->operations = &cuda_operations;
    ctx->paces_all_loops = switch_is_on("SINTER_HOST_LOOPS");
    ctx->stream = gpu->own_stream;
    ctx->processors = gpu->queue.processors;
    snprintf(ctx->device, sizeof ctx->device, "cuda:%d", device);
    snprintf(ctx->name, sizeof ctx->name, "%s", properties.name);
    return SINTER_OK;
}
