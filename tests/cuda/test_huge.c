/* Vectors and matrices past 32 bits. Each repeats a pattern whose period is prime, so an index that
   wraps gets another value, and the right answers come from the pattern alone. */
#include "tests/cuda/streams.h"
#include "tests/support/layouts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PERIOD = 251 };

static sinter_tensor allocate(sinter_context *ctx, sinter_dtype dtype, int64_t length) {
    sinter_tensor vector;
    OK(sinter_tensor_alloc(ctx, dtype, 1, &length, &vector));
    return vector;
}

static sinter_tensor repeat(sinter_context *ctx, sinter_dtype dtype, const void *pattern,
                            int64_t period, int64_t times) {
    const sinter_tensor all = allocate(ctx, dtype, period * times),
                        once =
                            sinter_matrix(place_raw(ctx, dtype, dense(period), pattern).view.data,
                                          dtype, times, period, 0, 1);
    sinter_tensor rows = sinter_matrix(all.data, dtype, times, period, period, 1);
    OK(sinter_copy(ctx, &once, &rows));
    return all;
}

static void set_float(sinter_context *ctx, const sinter_tensor *x, int64_t at, float value) {
    sinter_tensor one = sinter_vector((float *)x->data + at, SINTER_F32, 1);
    OK(sinter_upload(ctx, &value, &one));
}

/* The sums are integers below 2^53, so they are exact. */
GPU_TEST(memory, reductions_over_more_than_2_to_the_32_elements) {
    const int64_t times = (INT64_C(1) << 24) + (1 << 20), count = times * PERIOD,
                  far = (INT64_C(1) << 32) + 5;
    float pattern[PERIOD];
    double sum = 0, squares = 0, mirrored = 0, got[3];
    for (int i = 0; i < PERIOD; ++i) {
        pattern[i] = (float)i;
        sum += (double)times * i;
        squares += (double)times * i * i;
        mirrored += (double)times * i * (PERIOD - 1 - i);
    }
    sinter_tensor x = repeat(ctx, SINTER_F32, pattern, PERIOD, times),
                  y = allocate(ctx, SINTER_F32, count), backwards = part_of(&x, "::-1");
    cr_assert_lt(far + PERIOD, count - 2);

    OK(sinter_sum(ctx, &x, got));
    OK(sinter_sqnorm(ctx, &x, got + 1));
    OK(sinter_dot(ctx, &x, &backwards, got + 2));
    cr_assert(got[0] == sum && got[1] == squares && got[2] == mirrored);

    OK(sinter_fill(ctx, sinter_real(1), &y));
    OK(sinter_axpy_sqnorm(ctx, sinter_real(2), &x, &y, got));
    cr_assert_eq(got[0], 4 * squares + 4 * sum + (double)count);
    const sinter_tensor both[] = {x, y};
    OK(sinter_block_dot(ctx, 2, 1, both, &x, got));
    cr_assert(got[0] == squares && got[1] == 2 * squares + sum);

    /* Sites of 4, whose count passes 2^30, and then sites of 1. */
    for (int64_t site = 4; site > 0; site -= 3) {
        OK(sinter_axpby(ctx, sinter_real(3), sinter_real(0), &x, &y));
        OK(sinter_heavy_quark_residual(ctx, site, &x, &y, got));
        cr_assert(got[0] == squares && got[1] == 9 * squares, "site %d", (int)site);
    }

    const sinter_tensor table = sinter_matrix(x.data, SINTER_F32, times, PERIOD, PERIOD, 1);
    sinter_tensor columns = allocate(ctx, SINTER_F64, PERIOD),
                  rows = sinter_vector(y.data, SINTER_F32, times);
    double column_sums[PERIOD];
    float least, most;
    OK(sinter_sum_along(ctx, 1, &(int){0}, &table, &columns));
    OK(sinter_download(ctx, &columns, column_sums));
    for (int i = 0; i < PERIOD; ++i)
        REQUIRE(column_sums[i] == (double)times * i, "column %d", i);
    OK(sinter_sum_along(ctx, 1, &(int){1}, &table, &rows));
    OK(sinter_minmax(ctx, &rows, &least, &most));
    cr_assert(least == most && least == sum / (double)times);

    int64_t places[2];
    set_float(ctx, &x, far, -1);
    set_float(ctx, &x, far + PERIOD, -1);
    set_float(ctx, &x, count - 2, 300);
    OK(sinter_minmax_loc(ctx, &x, &least, places, &most, places + 1));
    cr_assert(least == -1 && places[0] == far && most == 300 && places[1] == count - 2);
    OK(sinter_last_nonzero(ctx, &x, places));
    cr_assert_eq(places[0], count - 1);
}

enum { ROW_PERIOD = 257 };

/* Entry e has the column e % 251 and the value 1 + e % 257 % 3, and x[c] is c % 7 - 2. */
static double row_times_x(int64_t first, int64_t length) {
    double sum = 0;
    for (int64_t e = first; e < first + length; ++e)
        sum += (double)((1 + e % ROW_PERIOD % 3) * (e % PERIOD % 7 - 2));
    return sum;
}

/* With rows of `length` entries, apart from the last, which takes what is left. */
static void multiply_in_rows_of(sinter_context *ctx, sinter_csr_arrays arrays, int64_t length) {
    enum { CYCLE = PERIOD * ROW_PERIOD }; /* rows repeat after this many */
    const int64_t rows = arrays.rows = arrays.cols = (arrays.entries - 1) / length + 1;
    int64_t *starts = must_allocate(rows + 1, sizeof *starts);
    float *host = must_allocate(rows, sizeof *host), *cycle = must_allocate(CYCLE, sizeof *cycle);
    for (int64_t row = 0; row < rows; ++row) {
        starts[row] = row * length;
        host[row] = (float)(row % 7 - 2);
    }
    starts[rows] = arrays.entries;
    sinter_tensor offsets = allocate(ctx, SINTER_I64, rows + 1),
                  x = allocate(ctx, SINTER_F32, rows), y = allocate(ctx, SINTER_F32, rows);
    OK(sinter_upload(ctx, starts, &offsets));
    OK(sinter_upload(ctx, host, &x));
    arrays.row_offsets = offsets.data;
    sinter_csr *a;
    OK(sinter_csr_wrap(ctx, &arrays, &a));

    for (int64_t row = 0; row < CYCLE && row < rows; ++row)
        cycle[row] = (float)row_times_x(row * length, length);
    const float last = (float)row_times_x(starts[rows - 1], arrays.entries - starts[rows - 1]);
    for (int with_dot = 0; with_dot < 2; ++with_dot) {
        double dot[2], expected = 0;
        OK(sinter_fill(ctx, sinter_real(NAN), &y));
        OK(with_dot ? sinter_csr_multiply_dot(ctx, a, &x, &y, dot)
                    : sinter_csr_multiply(ctx, a, &x, &y));
        OK(sinter_download(ctx, &y, host));
        for (int64_t row = 0; row < rows; ++row) {
            REQUIRE(host[row] == (row + 1 < rows ? cycle[row % CYCLE] : last),
                    "row %lld, of length %d", (long long)row, (int)length);
            expected += (double)host[row] * (double)(row % 7 - 2);
        }
        cr_assert(!with_dot || dot[0] == expected);
    }

    /* The report's residual comes from a kernel of its own. Here it is |y - A x|, which is 0. */
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    setup.matrix = a;
    options.use_guess = 1;
    options.max_iterations = 1;
    OK(sinter_solver_create(ctx, &setup, &solver));
    OK(sinter_solve(ctx, solver, &options, &y, &x, &report));
    cr_assert(report.reason == SINTER_CONVERGED && report.iterations == 0 && report.residual == 0);

    sinter_solver_destroy(solver);
    sinter_csr_destroy(a);
    OK(sinter_tensor_free(ctx, &offsets));
    OK(sinter_tensor_free(ctx, &x));
    OK(sinter_tensor_free(ctx, &y));
    free(starts);
    free(host);
    free(cycle);
}

GPU_TEST(memory, a_matrix_with_more_than_2_to_the_31_entries) {
    const int64_t times = (INT64_C(1) << 31) / (PERIOD * ROW_PERIOD) + 100;
    int64_t columns[PERIOD];
    float values[ROW_PERIOD];
    for (int i = 0; i < ROW_PERIOD; ++i) {
        columns[i % PERIOD] = i % PERIOD;
        values[i] = (float)(1 + i % 3);
    }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.dtype = SINTER_F32;
    arrays.index_dtype = SINTER_I64;
    arrays.entries = times * PERIOD * ROW_PERIOD;
    arrays.columns = repeat(ctx, SINTER_I64, columns, PERIOD, times * ROW_PERIOD).data;
    arrays.values = repeat(ctx, SINTER_F32, values, ROW_PERIOD, times * PERIOD).data;
    cr_assert_gt(arrays.entries, INT64_C(1) << 31);
    multiply_in_rows_of(ctx, arrays, 8);    /* even rows, whose product has the dot in it */
    multiply_in_rows_of(ctx, arrays, 2500); /* rows that are split */

    /* A bad index that far in is found, and named. */
    const int64_t entry = arrays.entries - 3, starts[] = {0, 5, arrays.entries};
    sinter_tensor column = sinter_vector((int64_t *)arrays.columns + entry, SINTER_I64, 1);
    OK(sinter_upload(ctx, &(int64_t){PERIOD}, &column));
    arrays.rows = 2;
    arrays.cols = PERIOD;
    arrays.row_offsets = place_raw(ctx, SINTER_I64, dense(3), starts).view.data;
    char words[64];
    sinter_csr *a;
    snprintf(words, sizeof words, "row 1 has column 251 (entry %lld)", (long long)entry);
    REFUSED(sinter_csr_wrap(ctx, &arrays, &a), words);
}
