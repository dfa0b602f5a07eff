/* reduce.axis: F32 sum and max_loc along one axis of a 1 GiB matrix, against the memory floor. */
#include "perf/gpu/timing.h"
#include "perf/gpu/uniform.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ELEMENTS = 1 << 28, CALLS = 4 };

typedef struct axis_case {
    sinter_context *ctx;
    bool locates;
    int axis;
    sinter_tensor x, values, indices;
} axis_case;

static void call_sinter(void *argument, int index) {
    axis_case *self = argument;
    (void)index;
    must(self->locates ? sinter_max_loc_along(self->ctx, 1, &self->axis, &self->x, &self->values,
                                              &self->indices)
                       : sinter_sum_along(self->ctx, 1, &self->axis, &self->x, &self->values));
}

static void check(axis_case *self, int64_t outputs) {
    float *values = must_allocate(outputs, sizeof *values);
    int64_t *indices = must_allocate(outputs, sizeof *indices);
    must(sinter_upload(self->ctx, values, &self->values)); /* no earlier case's answers */
    must(sinter_upload(self->ctx, indices, &self->indices));
    call_sinter(self, 0);
    must(sinter_download(self->ctx, &self->values, values));
    must(sinter_download(self->ctx, &self->indices, indices));
    for (int64_t i = 0; i < outputs; ++i) {
        const uniform_summary expected =
            uniform_summarize(i * self->x.strides[1 - self->axis], self->x.strides[self->axis],
                              self->x.shape[self->axis]);
        must_agree(values[i], (float)(self->locates ? expected.max : expected.sum), 0);
        if (self->locates)
            must_agree((double)indices[i], (double)expected.max_index, 0);
    }
    free(values);
    free(indices);
}

static void measure(axis_case *self, double read_rate) {
    const int64_t outputs = self->x.shape[1 - self->axis];
    must(sinter_tensor_alloc(self->ctx, SINTER_F32, 1, &outputs, &self->values));
    must(sinter_tensor_alloc(self->ctx, SINTER_I64, 1, &outputs, &self->indices));
    check(self, outputs);
    const double bytes = (double)(ELEMENTS + outputs) * sizeof(float) +
                         (self->locates ? (double)outputs * sizeof(int64_t) : 0);
    report_case((measurement){device_microseconds(self->ctx, call_sinter, self, CALLS, true),
                              bytes / read_rate, "read kernel", bytes});
    must(sinter_tensor_free(self->ctx, &self->values));
    must(sinter_tensor_free(self->ctx, &self->indices));
}

/* These calls mostly read, so they are held to the read kernel's rate, which is the higher. */
void bench_reduce_axis(sinter_context *ctx) {
    static const struct {
        int64_t columns;
        int axis;
    } shapes[] = {{16384, 0}, {16384, 1}, {16, 1}};
    sinter_tensor data = {0};
    double read_rate = 0;
    for (size_t c = 0; c < 2 * COUNT_OF(shapes); ++c) {
        const int64_t columns = shapes[c % COUNT_OF(shapes)].columns, rows = ELEMENTS / columns;
        axis_case self = {.ctx = ctx,
                          .locates = c >= COUNT_OF(shapes),
                          .axis = shapes[c % COUNT_OF(shapes)].axis};
        if (!begin_case("%s f32 %" PRId64 "x%" PRId64 " axis %d", self.locates ? "max_loc" : "sum",
                        rows, columns, self.axis))
            continue;
        if (!data.data) {
            read_rate = floor_rate(ctx, false);
            data = uniform_vector(ctx, SINTER_F32, ELEMENTS);
        }
        self.x = sinter_matrix(data.data, SINTER_F32, rows, columns, columns, 1);
        measure(&self, read_rate);
    }
    if (data.data)
        must(sinter_tensor_free(ctx, &data));
}
