/* reduce.cub: F64 sum and max_loc with device results, against cub::DeviceReduce. */
#include "perf/gpu/cub_peer.h"
#include "perf/gpu/timing.h"
#include "perf/gpu/uniform.h"

#include <math.h>

enum {
    POOL_LENGTH =
        1 << 28, /* two of the longest vectors; calls take their vectors from it in turn */
    CALLS_LENGTH = 1 << 25, /* in one replay: several times the L2 cache */
    MIN_CALLS = 4,
    MAX_CALLS = 256,
};

typedef struct answer {
    double value;
    int64_t index;
} answer;

typedef struct contest {
    sinter_context *ctx;
    bool locates;
    int length;
    sinter_tensor pool, result, workspace;
    size_t workspace_bytes;
} contest;

static double *vector_of(const contest *self, int index) {
    return (double *)self->pool.data + index % (POOL_LENGTH / self->length) * self->length;
}

static void call_sinter(void *argument, int index) {
    const contest *self = argument;
    const sinter_tensor x = sinter_vector(vector_of(self, index), SINTER_F64, self->length);
    answer *result = self->result.data;
    must(self->locates ? sinter_max_loc(self->ctx, &x, &result->value, &result->index)
                       : sinter_sum(self->ctx, &x, &result->value));
}

static void call_cub(void *argument, int index) {
    contest *self = argument;
    answer *result = self->result.data;
    cudaStream_t stream = sinter_get_stream(self->ctx);
    if (self->locates)
        MUST_CUDA(cub_arg_max(self->workspace.data, &self->workspace_bytes, vector_of(self, index),
                              self->length, &result->value, &result->index, stream));
    else
        MUST_CUDA(cub_sum(self->workspace.data, &self->workspace_bytes, vector_of(self, index),
                          self->length, &result->value, stream));
}

static double check_and_time(contest *self, timed_call call, uniform_summary expected) {
    answer got = {NAN, -1};
    must(sinter_upload(self->ctx, &got, &self->result));
    call(self, 0);
    must(sinter_download(self->ctx, &self->result, &got));
    must_agree(got.value, self->locates ? expected.max : expected.sum, 0);
    if (self->locates)
        must_agree((double)got.index, (double)expected.max_index, 0);
    const int calls = CALLS_LENGTH / self->length;
    return device_microseconds(self->ctx, call, self,
                               calls < MIN_CALLS   ? MIN_CALLS
                               : calls > MAX_CALLS ? MAX_CALLS
                                                   : calls,
                               true);
}

static void compare(contest *self) {
    sinter_context *ctx = self->ctx;
    must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){sizeof(answer)}, &self->result));
    call_cub(self, 0); /* with no workspace yet, it only sets the size */
    must(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){(int64_t)self->workspace_bytes},
                             &self->workspace));
    const uniform_summary expected = uniform_summarize(0, 1, self->length);
    const double own = check_and_time(self, call_sinter, expected);
    report_case(
        (measurement){own, check_and_time(self, call_cub, expected),
                      self->locates ? "cub::DeviceReduce::ArgMax" : "cub::DeviceReduce::Sum",
                      (double)self->length * sizeof(double)});
    must(sinter_tensor_free(ctx, &self->workspace));
    must(sinter_tensor_free(ctx, &self->result));
}

void bench_reduce_cub(sinter_context *ctx) {
    static const int powers[] = {10, 17, 20, 23, 27};
    contest self = {.ctx = ctx};
    for (size_t c = 0; c < 2 * COUNT_OF(powers); ++c) {
        self.locates = c >= COUNT_OF(powers);
        self.length = 1 << powers[c % COUNT_OF(powers)];
        if (!begin_case("%s f64 %d", self.locates ? "max_loc" : "sum", self.length))
            continue;
        if (!self.pool.data)
            self.pool = uniform_vector(ctx, SINTER_F64, POOL_LENGTH);
        compare(&self);
    }
    if (self.pool.data)
        must(sinter_tensor_free(ctx, &self.pool));
}
