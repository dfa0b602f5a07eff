/* Sums and extremes of contiguous rows, for which the CPU has loops of its own. The same elements
   in column-major order take the general loops, and must give the same bits. */
#include "tests/reducers/trial.h"
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void compare_storages(sinter_context *ctx, trial setup) {
    const uint64_t by_rows = run_trial(ctx, setup);
    setup.storage = COLUMN_MAJOR;
    REQUIRE(run_trial(ctx, setup) == by_rows, "%s of %s, %" PRId64 " rows of %" PRId64,
            reducer_name(setup.id), sinter_dtype_name(setup.dtype), setup.problem.shape[0],
            setup.problem.shape[1]);
}

/* The sizes lie on both sides of a vector, of a cache line, and of what the loops take at once. */
BACKEND_TEST(rows, of_every_type_and_class_of_length) {
    static const int64_t sizes[] = {1, 16, 31, 32, 40, 64, 96, 104, 160, 256, 264, 392, 1000};
    random_source random = {11};
    for (size_t s = 0; s < COUNT_OF(sizes); ++s)
        for (sinter_dtype dtype = SINTER_I8; dtype <= SINTER_F64; ++dtype)
            for (reducer_id id = SUM; id <= MINMAX_LOC; id = id == SUM ? MIN : id + 1) {
                const int64_t size = (int64_t)sinter_dtype_size(dtype);
                const problem task = {
                    2, {4 + random_below(&random, 12), (sizes[s] + size - 1) / size}, 2};
                run_trial(ctx, (trial){id, dtype, task, (flavour)random_below(&random, 2),
                                       (storage)random_below(&random, 2), random_bits(&random)});
            }
}

BACKEND_TEST(rows, sums_keep_their_order) {
    static const int64_t shapes[][2] = {{301, 3}, {133, 7},  {9, 18},   {7, 35},   {6, 70},
                                        {5, 131}, {10, 517}, {4, 2301}, {9, 4102}, {8, 32768}};
    for (size_t s = 0; s < COUNT_OF(shapes); ++s)
        for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_F64; ++dtype)
            for (flavour kind = ORDINARY; kind <= CANCELLING; ++kind) {
                const problem task = {2, {shapes[s][0], shapes[s][1]}, 2};
                if (task.shape[1] < 10000 || kind == CANCELLING)
                    compare_storages(ctx, (trial){SUM, dtype, task, kind, ROW_MAJOR, s});
            }
}

/* Row r has many elements that cancel, and one whose last digit is 2^-r of theirs. A plain sum in
   doubles loses that digit at some r, whatever its order. */
BACKEND_TEST(rows, a_sum_of_floats_keeps_its_least_digit) {
    enum { ROWS = 64, LENGTH = 513 };
    static const struct {
        sinter_dtype dtype;
        double epsilon;
    } types[] = {{SINTER_BF16, 0x1p-7}, {SINTER_F32, 0x1p-23}};
    for (size_t t = 0; t < COUNT_OF(types); ++t) {
        const size_t size = sinter_dtype_size(types[t].dtype);
        char *elements = must_allocate(ROWS * LENGTH, size);
        double least[ROWS], sums[ROWS];
        for (size_t r = 0; r < ROWS; ++r) {
            least[r] = ldexp(1 + types[t].epsilon, -(int)r);
            for (size_t i = 0; i < LENGTH; ++i) {
                const double large = i <= LENGTH / 2 ? 1.5 : -1.5;
                store_float(types[t].dtype, i == 0 ? least[r] : large,
                            elements + (r * LENGTH + i) * size);
            }
        }
        placed x =
            place_raw(ctx, types[t].dtype, row_major(2, (int64_t[]){ROWS, LENGTH}), elements);
        placed result = place_raw(ctx, SINTER_F64, dense(ROWS), NULL);
        OK(sinter_sum_along(ctx, 1, &(int){1}, &x.view, &result.view));
        fetch_raw(&result, sums);
        for (int r = 0; r < ROWS; ++r)
            REQUIRE(sums[r] == least[r], "row %d gives %a, not %a", r, sums[r], least[r]);
        discard(&x);
        discard(&result);
        free(elements);
    }
}

/* Row r has its maximum at r, and again at every later place, so each lane and stretch gets to win
   a tie. The rows lie backwards with gaps between them, and so do the results. */
BACKEND_TEST(rows, the_first_of_equal_extremes_wins_wherever_it_is) {
    static const int64_t lengths[] = {5, 30, 171};
    for (size_t l = 0; l < COUNT_OF(lengths); ++l)
        for (sinter_dtype dtype = SINTER_I8; dtype <= SINTER_F64; ++dtype) {
            const int64_t n = lengths[l];
            const size_t size = sinter_dtype_size(dtype);
            char *elements = must_allocate(n * n, size);
            for (int64_t r = 0; r < n; ++r)
                memset(elements + (size_t)(r * n + r) * size, 0x3c, (size_t)(n - r) * size);
            arrangement where = row_major(2, (int64_t[]){n, n});
            where.view.strides[0] = -(n + 3);
            placed x = place_raw(ctx, dtype, where, elements);
            placed index = place_raw(ctx, SINTER_I64, spaced(n, -2, 0), NULL);
            int64_t *indices = must_allocate(n, sizeof *indices);
            OK(sinter_max_loc_along(ctx, 1, &(int){1}, &x.view, NULL, &index.view));
            fetch_raw(&index, indices);
            for (int64_t r = 0; r < n; ++r)
                REQUIRE(indices[r] == r, "%s: row %" PRId64 " of %" PRId64 " gives %" PRId64,
                        sinter_dtype_name(dtype), r, n, indices[r]);
            discard(&x);
            discard(&index);
            free(elements);
            free(indices);
        }
}
