/* slice, slice.permute and slice.other: a view copied to a dense tensor, against the memory floor.
 */
#include "perf/gpu/timing.h"
#include "tests/reference/slices.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 6, SECTOR = 32, BUFFER_GRAIN = 16 << 10 };

typedef struct slice_case {
    const char *name, *text;       /* the latter is the slice, which comes before `axes` */
    sinter_dtype dtype, out_dtype; /* the latter is 0 for the same */
    int64_t shape[MOST_AXES];      /* ends with 0 */
    int axes[MOST_AXES];           /* all 0 for no permutation */
} slice_case;

typedef struct timed_copy {
    sinter_context *ctx;
    sinter_tensor from, to;
    int64_t slots, from_bytes, to_bytes;
} timed_copy;

static void call_sinter(void *argument, int index) {
    const timed_copy *self = argument;
    sinter_tensor from = self->from, to = self->to;
    from.data = (char *)from.data + index % self->slots * self->from_bytes;
    to.data = (char *)to.data + index % self->slots * self->to_bytes;
    must(sinter_copy(self->ctx, &from, &to));
}

static sinter_tensor dense_view(sinter_dtype dtype, int rank, const int64_t *shape,
                                int64_t *bytes) {
    sinter_tensor view = {.dtype = dtype, .rank = rank};
    int64_t count = 1;
    for (int axis = rank - 1; axis >= 0; count *= shape[axis--]) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = count;
    }
    *bytes = (count * (int64_t)sinter_dtype_size(dtype) + BUFFER_GRAIN - 1) / BUFFER_GRAIN *
             BUFFER_GRAIN;
    return view;
}

/* The bytes in the sectors that a slice of a dense tensor touches. Rows are in rising order, and a
   row's elements are less than a sector apart. */
static double sectors_read(const sinter_tensor *slice) {
    const int64_t size = (int64_t)sinter_dtype_size(slice->dtype);
    sinter_tensor rows = *slice;
    int64_t reach = 0, low = 0, sectors = 0, last = -1;
    for (; rows.rank > 0 && (llabs(rows.strides[rows.rank - 1]) - reach) * size <= SECTOR;
         --rows.rank) {
        const int64_t length = rows.strides[rows.rank - 1] * (rows.shape[rows.rank - 1] - 1);
        reach += llabs(length);
        low += length < 0 ? length : 0;
    }
    for (int64_t row = 0, count = element_count(&rows); row < count; ++row) {
        const int64_t begin =
            (int64_t)(uintptr_t)slice->data + (element_offset(&rows, row) + low) * size;
        const int64_t end = (begin + (reach + 1) * size - 1) / SECTOR;
        sectors += end - begin / SECTOR + (begin / SECTOR != last);
        last = end;
    }
    return (double)sectors * SECTOR;
}

/* Compares elements from all over the tensor, and both of its ends. */
static void check(timed_copy *self) {
    enum { SAMPLES = 600 };
    random_source random = {7};
    const int64_t count = element_count(&self->to);
    call_sinter(self, 0);
    for (int64_t s = 0; s < SAMPLES; ++s) {
        const int64_t index = s < 2 ? s * (count - 1) : random_below(&random, count);
        double elements[2] = {0};
        for (int side = 0; side < 2; ++side) {
            const sinter_tensor *view = side ? &self->to : &self->from;
            const sinter_tensor one =
                sinter_vector((char *)view->data + element_offset(view, index) *
                                                       (int64_t)sinter_dtype_size(view->dtype),
                              view->dtype, 1);
            must(sinter_download(self->ctx, &one, &elements[side]));
        }
        if (self->from.dtype != self->to.dtype)
            store_float(self->to.dtype, load_float(self->from.dtype, elements), elements);
        if (memcmp(elements, elements + 1, sinter_dtype_size(self->to.dtype)) != 0)
            give_up("wrong result: an element differs");
    }
}

static void measure(sinter_context *ctx, const slice_case *which, double copy_rate) {
    timed_copy self = {.ctx = ctx};
    int rank = 0;
    while (rank < MOST_AXES && which->shape[rank])
        ++rank;
    self.from = dense_view(which->dtype, rank, which->shape, &self.from_bytes);
    self.slots = rotation_slots(self.from_bytes);
    sinter_tensor sources = random_bytes(ctx, self.slots * self.from_bytes);
    self.from.data = sources.data;
    sinter_slice_spec spec;
    must(sinter_slice_parse(which->text, &spec));
    must(sinter_slice_view(&self.from, &spec, &self.from));
    const double bytes_read = sectors_read(&self.from);
    if (which->axes[0] != which->axes[1])
        must(sinter_permute_view(&self.from, which->axes, &self.from));
    self.to = dense_view(which->out_dtype ? which->out_dtype : which->dtype, self.from.rank,
                         self.from.shape, &self.to_bytes);
    sinter_tensor targets = random_bytes(ctx, self.slots * self.to_bytes);
    self.to.data = targets.data;
    check(&self);
    const double bytes =
        bytes_read + (double)element_count(&self.to) * (double)sinter_dtype_size(self.to.dtype);
    report_case((measurement){rotated_microseconds(ctx, call_sinter, &self, self.slots),
                              bytes / copy_rate, "copy kernel", bytes});
    must(sinter_tensor_free(ctx, &sources));
    must(sinter_tensor_free(ctx, &targets));
}

static void measure_all(sinter_context *ctx, const slice_case *cases, size_t count) {
    double copy_rate = 0;
    for (size_t c = 0; c < count; ++c) {
        if (!begin_case("%s %s", sinter_dtype_name(cases[c].dtype),
                        cases[c].name ? cases[c].name : cases[c].text))
            continue;
        copy_rate = copy_rate > 0 ? copy_rate : floor_rate(ctx, true);
        measure(ctx, &cases[c], copy_rate);
    }
}

void bench_slice(sinter_context *ctx) {
    static const slice_case cases[] = {
        {.text = "..., 1:-1, 1:-1", SINTER_F32, .shape = {64, 64, 256, 256}},
        {.text = ":, :, ::2", SINTER_F32, .shape = {64, 64, 256, 256}},
        {.text = "..., ::2", SINTER_F32, .shape = {64, 64, 256, 256}},
        {.text = "..., ::-1", SINTER_F32, .shape = {64, 64, 256, 256}},
        {.text = "..., 3:227, 3:227", SINTER_F16, .shape = {64, 128, 256, 256}},
        {.text = ":, :, 1", SINTER_F16, .shape = {32, 2048, 3, 2048}},
        {.text = "..., ::2", SINTER_U8, .shape = {64, 256, 256, 256}},
        {.text = ":, 7:-7, 7:-7", SINTER_U8, .shape = {256, 1024, 1024, 3}},
        {.text = "..., 1", SINTER_U8, .shape = {256, 1024, 1024, 3}},
        {.text = "..., ::-1", SINTER_U8, .shape = {256, 1024, 1024, 3}}};
    measure_all(ctx, cases, COUNT_OF(cases));
}

void bench_slice_permute(sinter_context *ctx) {
    static const slice_case cases[] = {
        {"8192x8192 transposed", "", SINTER_U8, .shape = {8192, 8192}, .axes = {1, 0}},
        {"8192x8192 transposed", "", SINTER_F32, .shape = {8192, 8192}, .axes = {1, 0}},
        {"8192x8192 transposed", "", SINTER_F64, .shape = {8192, 8192}, .axes = {1, 0}},
        {"NCHW to NHWC", "", SINTER_F16, .shape = {64, 128, 128, 128}, .axes = {0, 2, 3, 1}},
        {"HWC to CHW", "", SINTER_U8, .shape = {256, 1024, 1024, 3}, .axes = {0, 3, 1, 2}},
        {"six axes reversed", "", SINTER_F32, .shape = {24, 20, 20, 24, 20, 20},
         .axes = {5, 4, 3, 2, 1, 0}}};
    measure_all(ctx, cases, COUNT_OF(cases));
}

/* Shapes that are awkward, and conversions. */
void bench_slice_other(sinter_context *ctx) {
    static const slice_case cases[] = {
        {"8191x8193 transposed", "", SINTER_U8, .shape = {8191, 8193}, .axes = {1, 0}},
        {"8191x8193 transposed", "", SINTER_F32, .shape = {8191, 8193}, .axes = {1, 0}},
        {"CHW to HWC", "", SINTER_U8, .shape = {128, 3, 1024, 1024}, .axes = {0, 2, 3, 1}},
        {"RGBA to RGB", "..., :3", SINTER_U8, .shape = {128, 1024, 1024, 4}},
        {"to F16", "", SINTER_F32, .shape = {16384, 16384}, .out_dtype = SINTER_F16},
        {"to BF16, transposed", "", SINTER_F32, .shape = {8192, 8192}, .axes = {1, 0},
         .out_dtype = SINTER_BF16}};
    measure_all(ctx, cases, COUNT_OF(cases));
}
