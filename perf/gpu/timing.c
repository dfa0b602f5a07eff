#include "perf/gpu/timing.h"

#include "perf/gpu/peer_kernels.h"

#include <math.h>

enum { REPLAYS = 7, FLUSH_BYTES = 256 << 20, FLOOR_BYTES = 1 << 30 };

void must_be_zero(int code, const char *call) {
    if (code != 0)
        give_up("%s failed with code %d", call, code);
}

sinter_tensor random_bytes(sinter_context *ctx, int64_t bytes) {
    sinter_tensor buffer;
    must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &bytes, &buffer));
    launch_scramble(sinter_get_stream(ctx), buffer.data, bytes);
    return buffer;
}

static cudaGraphExec_t record(cudaStream_t stream, timed_call call, void *argument, int calls) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    call(argument, 0); /* so that nothing is set up during the capture */
    MUST_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    for (int i = 0; i < calls; ++i)
        call(argument, i);
    MUST_CUDA(cudaStreamEndCapture(stream, &graph));
    MUST_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    MUST_CUDA(cudaGraphDestroy(graph));
    return executable;
}

double device_microseconds(sinter_context *ctx, timed_call call, void *argument, int calls,
                           bool cold) {
    cudaStream_t stream = sinter_get_stream(ctx);
    cudaGraphExec_t graph = record(stream, call, argument, calls);
    sinter_tensor flush = random_bytes(ctx, FLUSH_BYTES);
    cudaEvent_t start, end;
    MUST_CUDA(cudaEventCreate(&start));
    MUST_CUDA(cudaEventCreate(&end));
    double times[1 + REPLAYS];
    for (int replay = 0; replay <= REPLAYS; ++replay) {
        /* Either keeps the GPU busy while the host submits, so that submitting is not timed. */
        if (cold)
            launch_read(stream, flush.data, FLUSH_BYTES, 0);
        else
            MUST_CUDA(cudaGraphLaunch(graph, stream));
        float milliseconds;
        MUST_CUDA(cudaEventRecord(start, stream));
        MUST_CUDA(cudaGraphLaunch(graph, stream));
        MUST_CUDA(cudaEventRecord(end, stream));
        MUST_CUDA(cudaEventSynchronize(end));
        MUST_CUDA(cudaEventElapsedTime(&milliseconds, start, end));
        times[replay] = milliseconds * 1e3 / calls;
    }
    MUST_CUDA(cudaEventDestroy(start));
    MUST_CUDA(cudaEventDestroy(end));
    MUST_CUDA(cudaGraphExecDestroy(graph));
    must(sinter_tensor_free(ctx, &flush));
    return median(times + 1, REPLAYS);
}

int64_t rotation_slots(int64_t bytes) {
    return FLUSH_BYTES / bytes > 2 ? FLUSH_BYTES / bytes : 2;
}

double rotated_microseconds(sinter_context *ctx, timed_call call, void *argument, int64_t slots) {
    enum { MIN_CALLS = 4, MAX_CALLS = 256 };
    const int64_t calls = slots < MIN_CALLS ? MIN_CALLS : slots > MAX_CALLS ? MAX_CALLS : slots;
    return device_microseconds(ctx, call, argument, (int)calls, true);
}

typedef struct plain_kernel {
    cudaStream_t stream;
    void *from, *to;
    int blocks;
} plain_kernel;

static void call_plain(void *argument, int index) {
    const plain_kernel *plain = argument;
    (void)index;
    if (plain->to)
        launch_copy(plain->stream, plain->from, plain->to, FLOOR_BYTES, plain->blocks);
    else
        launch_read(plain->stream, plain->from, FLOOR_BYTES, plain->blocks);
}

double floor_rate(sinter_context *ctx, bool writes) {
    static const int grids[] = {0, 1024, 2048, 8192, 65536};
    sinter_tensor from = random_bytes(ctx, FLOOR_BYTES), to = random_bytes(ctx, FLOOR_BYTES);
    double best = INFINITY;
    for (size_t g = 0; g < sizeof grids / sizeof *grids; ++g) {
        plain_kernel plain = {sinter_get_stream(ctx), from.data, writes ? to.data : NULL, grids[g]};
        best = fmin(best, device_microseconds(ctx, call_plain, &plain, 4, true));
    }
    must(sinter_tensor_free(ctx, &from));
    must(sinter_tensor_free(ctx, &to));
    return (writes ? 2.0 : 1.0) * FLOOR_BYTES / best;
}
