/* spmv: F64 products with over 50 million entries, against the faster of cuSPARSE's algorithms. */
#include "perf/gpu/sparse_peer.h"
#include "tests/reference/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { CALLS = 4, MOST_ENTRIES = 64 << 20, CHECKED_ROWS = 1000, BAND = 200 };

typedef struct builder {
    int32_t *offsets, *columns;
    double *values;
    int64_t rows, entries;
    int side; /* of a grid */
    random_source random;
} builder;

static void append(builder *a, int64_t column) {
    if (a->entries == MOST_ENTRIES)
        give_up("the matrix has more entries than were planned");
    a->columns[a->entries] = (int32_t)column;
    a->values[a->entries++] = (double)(int32_t)random_bits(&a->random) * 0x1p-31;
}

static void stencil_row(builder *a, int64_t row, int reach) {
    const int n = a->side, at[] = {(int)(row / n / n), (int)(row / n % n), (int)(row % n)};
    for (int k = 0; k < 27; ++k) {
        const int step[] = {k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1};
        bool is_inside = abs(step[0]) + abs(step[1]) + abs(step[2]) <= reach;
        for (int axis = 0; axis < 3; ++axis)
            is_inside &= at[axis] + step[axis] >= 0 && at[axis] + step[axis] < n;
        if (is_inside)
            append(a, row + (step[0] * n + step[1]) * n + step[2]);
    }
}

static void seven_point_row(builder *a, int64_t row) {
    stencil_row(a, row, 1);
}

static void box_row(builder *a, int64_t row) {
    stencil_row(a, row, 3);
}

static void band_row(builder *a, int64_t row) {
    const int64_t first =
        (int64_t)fmin(fmax((double)row - BAND / 2.0, 0), (double)(a->rows - BAND));
    for (int k = 0; k < BAND; ++k)
        append(a, first + k);
}

/* Pareto lengths from 3 up, with exponent 1.25. The columns rise, and are spread over the row. */
static void power_law_row(builder *a, int64_t row) {
    (void)row;
    const double chance = (double)(random_below(&a->random, a->rows) + 1) / (double)a->rows;
    const int64_t length = (int64_t)(3 * pow(chance, -0.8)), stretch = a->rows / length;
    for (int64_t k = 0; k < length; ++k)
        append(a, k * stretch + random_below(&a->random, stretch));
}

static const struct family {
    const char *name;
    int64_t rows;
    int side;
    void (*add_row)(builder *a, int64_t row);
} families[] = {{"7-point", 200 * 200 * 200, 200, seven_point_row},
                {"27-point", 125 * 125 * 125, 125, box_row},
                {"band of 200", 1 << 18, 0, band_row},
                {"power law", 1 << 22, 0, power_law_row}};

typedef struct product {
    sparse_peer a;
    sinter_tensor x, y;
} product;

static void call_sinter(void *argument, int index) {
    product *job = argument;
    (void)index;
    must(sinter_csr_multiply(job->a.ctx, job->a.own, &job->x, &job->y));
}

static void call_cusparse(void *argument, int index) {
    const product *job = argument;
    (void)index;
    sparse_peer_multiply(&job->a, job->x.data, job->y.data);
}

/* Some rows against the host, and all of them against the peer. */
static void check(product *job, const builder *a) {
    sinter_context *ctx = job->a.ctx;
    double *x = must_allocate(a->rows, sizeof *x), *y = must_allocate(a->rows, sizeof *y),
           deviation;
    call_sinter(job, 0);
    must(sinter_download(ctx, &job->x, x));
    must(sinter_download(ctx, &job->y, y));
    for (int64_t row = 0; row < a->rows; row += a->rows / CHECKED_ROWS) {
        double sum = 0;
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            sum += a->values[k] * x[a->columns[k]];
        must_agree(y[row], sum, 1e-10);
    }
    sinter_tensor other = random_vector(ctx, a->rows);
    sparse_peer_multiply(&job->a, job->x.data, other.data);
    must(sinter_max_deviation(ctx, &job->y, &other, &deviation));
    must_agree(deviation, 0, 1e-9);
    must(sinter_tensor_free(ctx, &other));
    free(x);
    free(y);
}

static void compare(sinter_context *ctx, const struct family *family) {
    builder a = {must_allocate(family->rows + 1, sizeof *a.offsets),
                 must_allocate(MOST_ENTRIES, sizeof *a.columns),
                 must_allocate(MOST_ENTRIES, sizeof *a.values),
                 family->rows,
                 0,
                 family->side,
                 {3}};
    for (int64_t row = 0; row < a.rows; ++row) {
        family->add_row(&a, row);
        a.offsets[row + 1] = (int32_t)a.entries;
    }
    if (a.entries <= 50000000)
        give_up("the matrix has too few entries");
    product job = {.x = random_vector(ctx, a.rows), .y = random_vector(ctx, a.rows)};
    sparse_peer_open(&job.a, ctx,
                     &(sinter_csr_arrays){sizeof(sinter_csr_arrays), SINTER_F64, SINTER_I32, a.rows,
                                          a.rows, a.entries, a.offsets, a.columns, a.values, 0});
    check(&job, &a);
    double best = INFINITY;
    for (job.a.algorithm = 0; job.a.algorithm < PEER_ALGORITHMS; ++job.a.algorithm)
        best = fmin(best, device_microseconds(ctx, call_cusparse, &job, CALLS, true));
    report_case((measurement){device_microseconds(ctx, call_sinter, &job, CALLS, true), best,
                              "cusparseSpMV", 12.0 * (double)a.entries + 20.0 * (double)a.rows});
    sparse_peer_close(&job.a);
    must(sinter_tensor_free(ctx, &job.x));
    must(sinter_tensor_free(ctx, &job.y));
    free(a.offsets);
    free(a.columns);
    free(a.values);
}

void bench_spmv(sinter_context *ctx) {
    for (size_t f = 0; f < COUNT_OF(families); ++f)
        if (begin_case("%s", families[f].name))
            compare(ctx, &families[f]);
}
