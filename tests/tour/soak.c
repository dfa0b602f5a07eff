/* soak DEVICE THREADS CALLS: each thread tours the API on a context and a stream of its own, until
   they have made that many calls. Every errand must see the bits that it sees on one CPU thread,
   and memory must stop growing once the first round is over. */
#include "tests/tour/tour.h"

#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if SINTER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    MOST_THREADS = 64,
    /* The driver's own caches still move. A leak of 32 bytes in each of a million calls, or of one
       page of the GPU's in each round, is more than this. */
    SLACK_BYTES = 16 << 20
};

#define ROW(name, repeats) {#name, errand_##name, repeats},
static const struct {
    const char *name;
    errand run;
    int repeats;
} errands[] = {EACH_ERRAND(ROW)};

static uint64_t expected[COUNT_OF(errands)];
static const char *device;
static int64_t calls_for_each;
static atomic_llong all_calls;
static pthread_barrier_t pause_for_measuring;

static void require(bool holds, const char *what, const char *cause) {
    if (holds)
        return;
    fprintf(stderr, "soak: %s: %s\n", what, cause);
    _Exit(EXIT_FAILURE); /* other threads are still at work */
}

static void require_ok(sinter_status status, const char *what) {
    require(status == SINTER_OK, what, sinter_last_error());
}

static void open_kit(kit *k, const char *name) {
    sinter_context *ctx;
    require_ok(sinter_context_create(name, &ctx), name);
    require_ok(kit_open(k, ctx), name);
}

static void close_kit(kit *k) {
    sinter_context_destroy(k->ctx);
    kit_close(k);
}

/* A short run takes each errand once. Threads start at different ones, so that they mix. */
static void make_a_round(kit *k, size_t first, bool is_short) {
    for (size_t i = 0; i < COUNT_OF(errands); ++i) {
        const size_t e = (first + i) % COUNT_OF(errands);
        for (int repeat = 0; repeat < (is_short ? 1 : errands[e].repeats); ++repeat) {
            require_ok(kit_run(k, errands[e].run), errands[e].name);
            require(k->hash == expected[e], errands[e].name, "the bits differ");
        }
    }
}

static sinter_memory_usage usage_of(const kit *k) {
    sinter_memory_usage usage = SINTER_MEMORY_USAGE_INIT;
    require_ok(sinter_get_memory_usage(k->ctx, &usage), "usage");
    return usage;
}

static void let_main_measure(void) {
    pthread_barrier_wait(&pause_for_measuring);
    pthread_barrier_wait(&pause_for_measuring);
}

static void *tour(void *number) {
    const size_t first = 5 * *(const size_t *)number;
    kit k;
    open_kit(&k, device);
#if SINTER_HAS_CUDA
    cudaStream_t stream = NULL;
    if (sinter_get_stream(k.ctx)) {
        require(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "CUDA", "no stream");
        require_ok(sinter_set_stream(k.ctx, stream), "a thread's stream");
    }
#endif
    make_a_round(&k, first, true);
    const sinter_memory_usage warm = usage_of(&k);
    let_main_measure();
    while (k.calls < calls_for_each)
        make_a_round(&k, first, false);
    const sinter_memory_usage last = usage_of(&k);
    require(last.bytes_in_use == warm.bytes_in_use && last.scratch_bytes == warm.scratch_bytes,
            "a context", "its memory grew");
    let_main_measure();
    all_calls += k.calls;
    close_kit(&k);
#if SINTER_HAS_CUDA
    if (stream)
        cudaStreamDestroy(stream);
#endif
    return NULL;
}

typedef struct footprint {
    int64_t heap, gpu;
} footprint;

static footprint measure(void) {
    pthread_barrier_wait(&pause_for_measuring);
    const struct mallinfo2 heap = mallinfo2();
    size_t available = 0, total = 0;
#if SINTER_HAS_CUDA
    if (strncmp(device, "cuda", 4) == 0)
        require(!cudaMemGetInfo(&available, &total), "CUDA", "no figures of its memory");
#endif
    pthread_barrier_wait(&pause_for_measuring);
    return (footprint){(int64_t)(heap.uordblks + heap.hblkhd), (int64_t)(total - available)};
}

static bool is_missing(const char *name) {
    sinter_context *ctx = NULL;
    const char *required = getenv("SINTER_REQUIRE_GPU");
    const sinter_status status = sinter_context_create(name, &ctx);
    sinter_context_destroy(ctx);
    return status == SINTER_NO_DEVICE && !(required && strcmp(required, "1") == 0);
}

int main(int argc, char **argv) {
    const size_t count = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    require(count >= 1 && count <= MOST_THREADS, "usage", "soak DEVICE THREADS CALLS");
    device = argv[1];
    calls_for_each = (strtoll(argv[3], NULL, 10) + (int64_t)count - 1) / (int64_t)count;
    if (is_missing(device))
        return printf("SKIPPED: %s\n", sinter_last_error()) < 0;

    kit k;
    open_kit(&k, "cpu:1");
    for (size_t e = 0; e < COUNT_OF(errands); ++e) {
        require_ok(kit_run(&k, errands[e].run), errands[e].name);
        expected[e] = k.hash;
    }
    close_kit(&k);

    pthread_t threads[MOST_THREADS];
    size_t numbers[MOST_THREADS];
    pthread_barrier_init(&pause_for_measuring, NULL, (unsigned)count + 1);
    for (size_t t = 0; t < count; ++t) {
        numbers[t] = t;
        require(!pthread_create(&threads[t], NULL, tour, &numbers[t]), "a thread", "cannot start");
    }
    const footprint warm = measure(), last = measure();
    for (size_t t = 0; t < count; ++t)
        pthread_join(threads[t], NULL);
    printf("%lld calls on %zu threads kept their bits. The heap grew by %" PRId64
           " bytes, and the GPU's memory by %" PRId64 ".\n",
           (long long)all_calls, count, last.heap - warm.heap, last.gpu - warm.gpu);
    fflush(stdout);
    require(last.heap - warm.heap < SLACK_BYTES && last.gpu - warm.gpu < SLACK_BYTES, "memory",
            "it is not flat");
    return EXIT_SUCCESS;
}
