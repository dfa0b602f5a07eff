/* Row functors. Their sums are held, bit for bit, against the order that the manual gives. */
#include "tests/support/operand.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// clang-format off
SINTER_FUNCTOR(describe, types(F16, F32, F64), reads(x), row_writes((F64) sum, (F64) least, (F64) most),
    row_sum(all, x), row_min(low, x), row_max(high, x),
    row_op(sum = all; least = low; most = high;))

/* Every kind of variable and of step. On small integers it is exact. */
SINTER_FUNCTOR(everything, types(F16, F32), scalars(a), reads(x, (U8) mask), column_reads(weight),
    row_reads((I32) offset), updates(y), writes((I32) place), row_writes((I16) count), index(i),
    keeps(product), row_keeps(lift),
    op(product = mask != 0 ? x * weight : 0; y += a;),
    row_sum(taken, mask != 0, moment, product),
    row_op(lift = (real)(offset + row % 5); count = taken;),
    row_max(top, product + lift),
    op(place = (int32_t)(i - column + (int64_t)moment + columns);
       if (mask == 0) return;
       y += top - product;))

/* Its output is final before its last step, which still reads the input. */
SINTER_FUNCTOR(halve_and_weigh, types(F32), reads(x), writes(y), row_writes(before),
    op(y = x / 2;), row_sum(all, x), row_op(before = all;))

SINTER_FUNCTOR(unit_rows, types(C64), updates(z), row_sum(size, re(z) * re(z) + im(z) * im(z)),
    op(z = mul(z, make(1 / size, 0));))
// clang-format on

static double rounded(sinter_dtype dtype, double value) {
    return dtype == SINTER_F64 ? value : (float)value;
}

/* Overwrites the list. */
static double folded(sinter_dtype dtype, double *list, int64_t count) {
    int64_t half = 1;
    while (2 * half < count)
        half *= 2;
    for (; half > 0; count = half, half /= 2)
        for (int64_t i = half; i < count; ++i)
            list[i - half] = rounded(dtype, list[i - half] + list[i]);
    return list[0];
}

static double sum_in_order(sinter_dtype dtype, const double *x, int64_t n) {
    enum { SEGMENT = 8192, LANES = 1024 };
    double lanes[LANES] = {0};
    for (int64_t first = 0; first < n; first += SEGMENT) {
        double quads[SEGMENT / 4] = {0};
        for (int64_t q = 0; q < SEGMENT / 4 && first + 4 * q < n; ++q) {
            double terms[4] = {0};
            for (int64_t e = 0; e < 4 && first + 4 * q + e < n; ++e)
                terms[e] = x[first + 4 * q + e];
            quads[q] = rounded(dtype, rounded(dtype, terms[0] + terms[1]) +
                                          rounded(dtype, terms[2] + terms[3]));
        }
        lanes[first / SEGMENT % LANES] += folded(dtype, quads, SEGMENT / 4);
    }
    return rounded(dtype, folded(SINTER_F64, lanes, LANES));
}

static void check_description(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                              arrangement where) {
    const int row_axes = where.view.rank - 1;
    const int64_t n = where.view.shape[row_axes];
    const int sign = (int)random_below(random, 4) - 1; /* some rows have only one */
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i) {
        const double value = creal(random_number(random, SINTER_F64, n < 1 << 20 ? 6 : 0));
        values[i] = abs(sign) == 1 ? sign * fabs(value) : value;
    }
    operand x = operand_of(ctx, dtype, where, values);
    placed out[3];
    for (int o = 0; o < 3; ++o)
        out[o] = any_output(ctx, random, SINTER_F64, row_axes, where.view.shape);
    const int64_t rows = out->count;
    double *wanted = must_allocate(3 * rows, sizeof *wanted);
    for (int64_t row = 0; row < rows; ++row) {
        double least = INFINITY, most = -INFINITY;
        for (int64_t i = row * n; i < (row + 1) * n; ++i) {
            least = values[i] < least ? values[i] + 0.0 : least;
            most = values[i] > most ? values[i] + 0.0 : most;
        }
        wanted[row] = sum_in_order(dtype, values + row * n, n);
        wanted[rows + row] = least;
        wanted[2 * rows + row] = most;
    }
    OK(describe(ctx, view_of(&x), &out[0].view, &out[1].view, &out[2].view));
    char about[64];
    snprintf(about, sizeof about, "%" PRId64 " rows of %" PRId64 " %s", rows, n,
             sinter_dtype_name(dtype));
    for (int o = 0; o < 3; ++o)
        require_values(&out[o], wanted + o * rows, about);
    free(wanted);
    operand_free(&x);
}

static const int64_t lengths[] = {0,    1,    5,    8,    40,    128,   255,   384,
                                  1032, 2056, 8192, 8196, 16384, 20000, 32768, 70001};

static int shape_with_rows_of(random_source *random, int64_t n, int64_t *shape) {
    const int row_axes =
        random_shape(random, 3, 1 + random_below(random, 2 + 8000 / (n + 30)), shape);
    shape[row_axes] = n;
    return row_axes + 1;
}

BACKEND_TEST(rows, totals_have_one_order_for_every_layout) {
    static const sinter_dtype types[] = {SINTER_F16, SINTER_F32, SINTER_F64};
    random_source random = {1};
    for (int round = 0; round < 6 * (int)COUNT_OF(lengths); ++round) {
        int64_t shape[SINTER_MAX_RANK];
        const int rank = shape_with_rows_of(&random, lengths[round / 6], shape);
        check_description(ctx, &random, types[round % 3],
                          round % 2 ? row_major(rank, shape)
                                    : random_layout(&random, rank, shape, true));
    }
}

/* A GPU gives a row fewer threads when it has rows enough, and the CPU then shares out whole ones.
 */
BACKEND_TEST(rows, totals_have_that_order_among_many_rows) {
    static const int64_t shapes[][2] = {
        {9000, 24}, {5000, 128}, {2200, 384}, {300, 2048}, {9, 33000}};
    random_source random = {2};
    for (size_t s = 0; s < COUNT_OF(shapes); ++s)
        check_description(ctx, &random, SINTER_F32, row_major(2, shapes[s]));
}

BACKEND_TEST(rows, totals_have_that_order_past_2_to_the_24) {
    random_source random = {4};
    check_description(ctx, &random, SINTER_F32, dense((1 << 24) + 12345));
}

BACKEND_TEST(rows, nan_wins_each_total_of_its_own_row) {
    static float x[2][9000];
    for (int sign = -1; sign <= 1; sign += 2) {
        x[0][8999] = copysignf(NAN, (float)sign);
        const placed in = place_raw(ctx, SINTER_F32, row_major(2, (int64_t[]){2, 9000}), x);
        placed out[3];
        for (int o = 0; o < 3; ++o)
            out[o] = place_raw(ctx, SINTER_F64, dense(2), NULL);
        OK(describe(ctx, &in.view, &out[0].view, &out[1].view, &out[2].view));
        for (int o = 0; o < 3; ++o) {
            double got[2];
            fetch_raw(&out[o], got);
            cr_assert(isnan(got[0]) && got[1] == 0);
        }
    }
}

static operand small_integers(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                              arrangement where) {
    double *values = values_for(&where);
    for (int64_t i = 0, count = element_count(&where.view); i < count; ++i)
        values[i] = integer_between(random, dtype == SINTER_U8 ? 0 : -3, 3);
    return operand_of(ctx, dtype, where, values);
}

static void check_everything(sinter_context *ctx, random_source *random, sinter_dtype dtype,
                             int64_t n, bool is_dense) {
    int64_t shape[SINTER_MAX_RANK];
    const int rank = shape_with_rows_of(random, n, shape),
              offset_form = (int)random_below(random, 3);
    const int64_t m = shape[rank - 2];
#define LAYOUT(is_source) \
    (is_dense ? row_major(rank, shape) : random_layout(random, rank, shape, is_source))
    operand x = small_integers(ctx, random, dtype, LAYOUT(true));
    operand mask = small_integers(ctx, random, SINTER_U8, LAYOUT(true));
    operand y = small_integers(ctx, random, dtype, LAYOUT(false));
    placed places = place_raw(ctx, SINTER_I32, LAYOUT(false), NULL);
    operand weight = small_integers(ctx, random, dtype, dense(n));
    operand offset = /* [], [M] or [M, 1] */
        small_integers(ctx, random, SINTER_I32, row_major(offset_form, (int64_t[]){m, 1}));
    shape[rank - 1] = 1;
    placed counts = any_output(ctx, random, SINTER_I16, rank - (int)random_below(random, 2), shape);
    OK(everything(ctx, sinter_real(2), view_of(&x), view_of(&mask), view_of(&weight),
                  view_of(&offset), &y.at.view, &places.view, &counts.view));

    double *wanted_places = must_allocate(places.count + counts.count, sizeof(double)),
           *wanted_counts = wanted_places + places.count;
    for (int64_t row = 0, first = 0; row < counts.count; ++row, first += n) {
        double moment = 0, top = -INFINITY;
        for (int64_t i = first; i < first + n; ++i) {
            x.values[i] *= mask.values[i] != 0 ? weight.values[i - first] : 0;
            wanted_counts[row] += mask.values[i] != 0 && wanted_counts[row] < INT16_MAX;
            moment += x.values[i];
            top = fmax(top,
                       x.values[i] + offset.values[offset_form ? row % m : 0] + (double)(row % 5));
        }
        for (int64_t i = first; i < first + n; ++i) {
            wanted_places[i] = (double)(first + n) + moment;
            y.values[i] += 2 + (mask.values[i] != 0 ? top - x.values[i] : 0);
        }
    }
    require_values(&counts, wanted_counts, "count");
    require_values(&places, wanted_places, "place");
    require_values(&y.at, y.values, "y");
    free(wanted_places);
    free(y.values);
    operand_free(&x);
    operand_free(&mask);
    operand_free(&weight);
    operand_free(&offset);
}

BACKEND_TEST(rows, steps_see_what_the_earlier_ones_left) {
    random_source random = {6};
    for (int round = 0; round < 4 * (int)COUNT_OF(lengths); ++round)
        check_everything(ctx, &random, round % 2 ? SINTER_F16 : SINTER_F32, lengths[round / 4],
                         round / 2 % 2);
}

BACKEND_TEST(rows, an_input_keeps_its_values_under_an_output) {
    static float fours[2 * 40000];
    for (size_t i = 0; i < COUNT_OF(fours); ++i)
        fours[i] = 4;
    for (int64_t n = 40; n <= 40000; n *= 10) {
        placed x = place_raw(ctx, SINTER_F32, row_major(2, (int64_t[]){2, n}), fours);
        placed before = place_raw(ctx, SINTER_F32, dense(2), NULL);
        double after;
        OK(halve_and_weigh(ctx, &x.view, &x.view, &before.view));
        OK(sinter_asum(ctx, &x.view, &after));
        cr_assert_eq(after, 4.0 * (double)n);
        require_values(&before, (double[]){after, after}, "before");
    }
}

BACKEND_TEST(rows, may_be_complex_and_recorded) {
    const number rows[] = {1 + I, 1 - I, 2 * I, 2};
    placed z = place(ctx, SINTER_C64, row_major(2, (int64_t[]){2, 2}), rows);
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(unit_rows(ctx, &z.view));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    number *got = fetch(&z);
    for (int i = 0; i < 4; ++i)
        cr_assert_eq(got[i], rows[i] / (i < 2 ? 4 : 8));
    free(got);
    sinter_graph_destroy(graph);
}

VALIDATION_TEST(rows, a_wrong_shape_is_shown) {
    sinter_tensor x, y, each;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 2, (int64_t[]){3, 4}, &y));
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, (int64_t[]){4}, &each));
    sinter_tensor one = {.data = each.data, .dtype = SINTER_F32},
                  in_x = sinter_vector(x.data, SINTER_F32, 3);
    REFUSED(halve_and_weigh(ctx, &x, &y, &each), "before is [4] and y is [3, 4]");
    REFUSED(halve_and_weigh(ctx, &x, &y, &one), "to take every row's value");
    REFUSED(halve_and_weigh(ctx, &x, &y, &in_x), "before is written, but overlaps x");
    REFUSED(halve_and_weigh(ctx, &x, &y, NULL), "before is NULL");
}

#if SINTER_HAS_CUDA
SINTER_FUNCTOR(foreign, types(F32), updates(x), row_sum(all, x), row_op(;),
               op(x /= all + (real)lengths[1];))

Test(cpu_rows, compile_for_a_gpu_or_name_the_step) {
    OK(sinter_functor_compile(&unit_rows_functor, 80));
    OK(sinter_functor_compile(&everything_functor, 90));
    assert_refusal(sinter_functor_compile(&foreign_functor, 90), SINTER_COMPILE_ERROR,
                   "identifier \"lengths\" is undefined", "compile");
    cr_assert(strstr(sinter_last_error(), "op("));
}
#endif
