/* Each errand of the tour, with each of its allocations and CUDA calls failing in turn. */
#include "tests/faults/sweep.h"
#include "tests/tour/tour.h"

#include <string.h>
#if SINTER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

typedef struct mission {
    errand run;
    uint64_t hash; /* of a run without faults, on the CPU */
} mission;

static void open_kit(kit *k, const char *device) {
    OK(kit_open(k, open_backend(device)));
}

static void close_kit(kit *k) {
    sinter_context_destroy(k->ctx);
    kit_close(k);
}

static bool saw_the_right_bits(const kit *k, const mission *task) {
    return gpu_is_pretended() || k->hash == task->hash;
}

/* On a new context each time, so that what it allocates only on first use fails too. */
static void try_errand(const char *device, attempt *tried, void *user) {
    const mission *task = user;
    kit k;
    open_kit(&k, device);
    fault_arm(tried->kind, tried->after);
    const sinter_status status = kit_run(&k, task->run);
    judge(tried, status);
    EXPECT(tried, status != SINTER_OK || saw_the_right_bits(&k, task), "a wrong result passed");
    const sinter_status tidied = kit_tidy(&k);
    if (device_is_lost()) {
        EXPECT(tried, kit_run(&k, task->run) != SINTER_OK, "it ran on a lost device");
        EXPECT(tried,
               sinter_synchronize(k.ctx) == SINTER_DEVICE_ERROR &&
                   strstr(sinter_last_error(), "the device is lost"),
               "it does not say that the device is lost");
    } else {
        EXPECT(tried, tidied == SINTER_OK, "tidying up failed");
        EXPECT(tried, usage_of(k.ctx).bytes_in_use == sizeof(stock), "a buffer is left");
        EXPECT(tried, kit_run(&k, task->run) == SINTER_OK, "the context no longer works");
        EXPECT(tried, saw_the_right_bits(&k, task), "the context now gives other bits");
    }
    close_kit(&k);
}

static void sweep_errand(const char *device, errand run) {
    kit k;
    open_kit(&k, "cpu:1");
    OK(kit_run(&k, run));
    close_kit(&k);
    sweep(device, try_errand, &(mission){run, k.hash});
}

#define ERRAND_TEST(name, repeats)           \
    FAULT_TEST(errands, name) {              \
        sweep_errand(device, errand_##name); \
    }
EACH_ERRAND(ERRAND_TEST)

static void try_creating(const char *device, attempt *tried, void *user) {
    sinter_context *ctx = NULL;
    sinter_tensor tensor;
    (void)user;
    fault_arm(tried->kind, tried->after);
    sinter_status status = sinter_context_create(device, &ctx);
    const bool is_consistent = (status == SINTER_OK) == (ctx != NULL);
    if (status == SINTER_OK)
        status = sinter_tensor_alloc(ctx, SINTER_F32, 0, NULL, &tensor);
    if (status == SINTER_OK)
        status = sinter_set_stream(ctx, NULL);
    judge(tried, status);
    EXPECT(tried, is_consistent, "the context does not match the status");
    sinter_context_destroy(ctx);
}

FAULT_TEST(contexts, are_made) {
    sweep(device, try_creating, NULL);
}

Test(cpu_contexts, that_only_check_are_made) {
    sweep("check", try_creating, NULL);
}

/* With a graph's results pending, and everything else that a context can hold. */
static void try_destroying(const char *device, attempt *tried, void *user) {
    static const errand errands[] = {errand_own_functor,     errand_plans, errand_transfers,
                                     errand_quantized_layer, errand_graph, errand_cg};
    kit k;
    (void)user;
    open_kit(&k, device);
    for (size_t e = 0; e < COUNT_OF(errands); ++e) {
        OK(errands[e](&k));
        k.tensor.data = NULL; /* so that no errand frees it */
    }
    OK(sinter_graph_launch(k.ctx, k.graph));
    fault_arm(tried->kind, tried->after);
    close_kit(&k);
    judge(tried, SINTER_OK);
}

FAULT_TEST(contexts, are_destroyed) {
    sweep(device, try_destroying, NULL);
}

/* A caller that misses the failure must not get a graph with half an operation in it. */
static void try_recording(const char *device, attempt *tried, void *user) {
    kit k;
    (void)user;
    open_kit(&k, device);
    sinter_tensor out = doubles(k.device->out, AREA),
                  backwards = {k.device->out + AREA - 1, SINTER_F64, 1, {AREA}, {-1}};
    OK(sinter_graph_begin(k.ctx, NULL));
    fault_arm(tried->kind, tried->after);
    const sinter_status status = sinter_copy(k.ctx, &backwards, &out);
    judge(tried, status);
    const sinter_status ended = sinter_graph_end(k.ctx, &k.graph);
    EXPECT(tried, device_is_lost() || ended == status, "the graph's status is not the call's");
    close_kit(&k);
}

FAULT_TEST(recordings, fail_with_their_calls) {
    sweep(device, try_recording, NULL);
}

#if SINTER_HAS_CUDA
/* The workspace is then made beside the capture. */
static void try_capturing(const char *device, attempt *tried, void *user) {
    kit k;
    cudaGraph_t graph;
    (void)user;
    open_kit(&k, device);
    sinter_tensor out = doubles(k.device->out, AREA),
                  backwards = {k.device->out + AREA - 1, SINTER_F64, 1, {AREA}, {-1}};
    cr_assert(!cudaStreamBeginCapture(sinter_get_stream(k.ctx), cudaStreamCaptureModeGlobal));
    fault_arm(tried->kind, tried->after);
    judge(tried, sinter_copy(k.ctx, &backwards, &out));
    EXPECT(tried, !cudaStreamEndCapture(sinter_get_stream(k.ctx), &graph), "the capture broke");
    cudaGraphDestroy(graph);
    EXPECT(tried, kit_run(&k, errand_copies) == SINTER_OK, "the context no longer works");
    close_kit(&k);
}

Test(gpu_recordings, of_the_callers_own_go_on) {
    sweep("cuda", try_capturing, NULL);
}
#endif
