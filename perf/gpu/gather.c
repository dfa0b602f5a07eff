/* rows.gather: 1 GiB of F16 rows, picked at random from a table of that size, against the memory
   floor. */
#include "perf/gpu/timing.h"
#include "tests/reference/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { TABLE_BYTES = 1 << 30, LONGEST_ROW = 4096 };

typedef struct timed_gather {
    sinter_context *ctx;
    sinter_tensor table, indices, out;
} timed_gather;

static void call_sinter(void *argument, int index) {
    timed_gather *self = argument;
    (void)index;
    must(sinter_gather(self->ctx, 0, &self->table, &self->indices, &self->out));
}

static void download_row(sinter_context *ctx, const sinter_tensor *matrix, int64_t row,
                         uint16_t *to) {
    const int64_t length = matrix->shape[1];
    const sinter_tensor line =
        sinter_vector((uint16_t *)matrix->data + row * length, SINTER_F16, length);
    must(sinter_download(ctx, &line, to));
}

static void check(timed_gather *self, const int32_t *picks) {
    enum { SAMPLES = 200 };
    call_sinter(self, 0);
    for (int64_t s = 0; s <= SAMPLES; ++s) {
        const int64_t row = s * (self->out.shape[0] - 1) / SAMPLES;
        uint16_t got[LONGEST_ROW], wanted[LONGEST_ROW];
        download_row(self->ctx, &self->out, row, got);
        download_row(self->ctx, &self->table, picks[row], wanted);
        if (memcmp(got, wanted, (size_t)self->out.shape[1] * sizeof *got) != 0)
            give_up("wrong result: a row differs");
    }
}

static void measure(sinter_context *ctx, int64_t length) {
    const double copy_rate = floor_rate(ctx, true);
    const int64_t rows = TABLE_BYTES / (int64_t)sizeof(uint16_t) / length;
    sinter_tensor table = random_bytes(ctx, TABLE_BYTES), out = random_bytes(ctx, TABLE_BYTES);
    timed_gather self = {ctx, sinter_matrix(table.data, SINTER_F16, rows, length, length, 1),
                         .out = sinter_matrix(out.data, SINTER_F16, rows, length, length, 1)};
    random_source random = {19};
    int32_t *picks = malloc((size_t)rows * sizeof *picks);
    if (!picks)
        give_up("out of memory");
    for (int64_t row = 0; row < rows; ++row)
        picks[row] = (int32_t)random_below(&random, rows);
    must(sinter_tensor_alloc(ctx, SINTER_I32, 1, &rows, &self.indices));
    must(sinter_upload(ctx, picks, &self.indices));
    check(&self, picks);
    const double bytes = (double)rows * (2.0 * (double)length * sizeof(uint16_t) + sizeof *picks);
    report_case((measurement){rotated_microseconds(ctx, call_sinter, &self, 1), bytes / copy_rate,
                              "copy kernel", bytes});
    free(picks);
    must(sinter_tensor_free(ctx, &self.indices));
    must(sinter_tensor_free(ctx, &table));
    must(sinter_tensor_free(ctx, &out));
}

void bench_rows_gather(sinter_context *ctx) {
    static const int lengths[] = {128, 384, LONGEST_ROW};
    for (size_t l = 0; l < COUNT_OF(lengths); ++l)
        if (begin_case("F16 rows of %d", lengths[l]))
            measure(ctx, lengths[l]);
}
