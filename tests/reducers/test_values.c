/* Worked values, and the corners that random inputs would miss. */
#include "tests/reference/reducers.h"
#include "tests/support/placed.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void assert_located(sinter_context *ctx, reducer_id id, int64_t length, const double *values,
                           double value, int64_t index) {
    placed x = place_doubles(ctx, length, values);
    double got;
    int64_t got_index;
    OK(reduce_whole(ctx, id, &x.view, (void *[]){&got, &got_index}));
    cr_assert_eq(got_index, index);
    cr_assert(isnan(value) ? isnan(got) : got == value && !signbit(got) == !signbit(value), "%g",
              got);
    discard(&x);
}

BACKEND_TEST(values, extremes) {
    assert_located(ctx, MAX_LOC, 5, (double[]){42, -5, 6, 56, -6}, 56, 3);
    assert_located(ctx, MIN_LOC, 5, (double[]){42, -5, 6, 56, -6}, -6, 4);
    assert_located(ctx, MAX_LOC, 2, (double[]){-INFINITY, -INFINITY}, -INFINITY, 0);
    assert_located(ctx, MIN_LOC, 1, (double[]){INFINITY}, INFINITY, 0);
    assert_located(ctx, MAX_LOC, 3, (double[]){-1, -0.0, 0.0}, -0.0, 1);
    assert_located(ctx, MIN_LOC, 3, (double[]){1, 0.0, -0.0}, 0.0, 1);
    assert_located(ctx, MAX_LOC, 4, (double[]){INFINITY, -NAN, 1, NAN}, NAN, 1);
    assert_located(ctx, MIN_LOC, 4, (double[]){-INFINITY, 1, NAN, -NAN}, NAN, 2);
}

BACKEND_TEST(values, results_may_be_left_out) {
    placed x = place_raw(ctx, SINTER_I16, dense(4), (int16_t[]){3, -7, 9, 9});
    int16_t value = 0;
    int64_t index = 0;
    OK(sinter_max_loc(ctx, &x.view, &value, NULL));
    OK(sinter_max_loc(ctx, &x.view, NULL, &index));
    OK(sinter_max_loc(ctx, &x.view, NULL, NULL));
    cr_assert(value == 9 && index == 2);
    const sinter_tensor matrix = sinter_matrix(x.view.data, SINTER_I16, 2, 2, 2, 1);
    placed indices = place_raw(ctx, SINTER_I64, dense(2), NULL);
    OK(sinter_minmax_loc_along(ctx, 1, &(int){0}, &matrix, NULL, NULL, NULL, &indices.view));
    int64_t got[2];
    fetch_raw(&indices, got);
    cr_assert(got[0] == 1 && got[1] == 1);
}

BACKEND_TEST(values, sums_are_compensated) {
    placed x = place_doubles(ctx, 4, (double[]){1e16, 1, -1e16, 1});
    placed infinite = place_doubles(ctx, 2, (double[]){1, INFINITY});
    double sum;
    OK(sinter_sum(ctx, &x.view, &sum));
    cr_assert_eq(sum, 2);
    OK(sinter_sum(ctx, &infinite.view, &sum));
    cr_assert_eq(sum, INFINITY);
}

BACKEND_TEST(values, a_lone_complex_factor_is_the_product) {
    placed x = place(ctx, SINTER_C128, dense(1), &(number){make_number(INFINITY, 2)});
    double product[2];
    OK(sinter_product(ctx, &x.view, product));
    cr_assert(product[0] == INFINITY && product[1] == 2);
}

/* All ones is also how an empty slot and an empty mailbox look. */
BACKEND_TEST(values, all_ones_is_a_result_like_any_other) {
    placed minus_one = place_raw(ctx, SINTER_I64, dense(1), &(int64_t){-1});
    sinter_tensor x = sinter_matrix(minus_one.view.data, SINTER_I64, 3, 3333, 0, 0);
    int64_t result = 0, index = -1;
    OK(sinter_bitwise_or(ctx, &x, &result));
    cr_assert_eq(result, -1);
    OK(sinter_product(ctx, &x, &index));
    cr_assert_eq(index, -1);
    x.dtype = SINTER_U64;
    result = 0;
    OK(sinter_max_loc(ctx, &x, &result, &index));
    cr_assert(result == -1 && index == 0);
}

BACKEND_TEST(values, integers_are_widened_and_wrap) {
    placed bytes = place_raw(ctx, SINTER_I8, dense(3), (int8_t[]){-128, -128, 127});
    placed words = place_raw(ctx, SINTER_I64, dense(2), (int64_t[]){INT64_MAX, 2});
    int64_t result;
    OK(sinter_sum(ctx, &bytes.view, &result));
    cr_assert_eq(result, -129);
    OK(sinter_product(ctx, &bytes.view, &result));
    cr_assert_eq(result, 128 * 128 * 127);
    OK(sinter_sum(ctx, &words.view, &result));
    cr_assert_eq(result, INT64_MIN + 1);
    OK(sinter_product(ctx, &words.view, &result));
    cr_assert_eq(result, -2);
}

/* Overlapping rows make a long tensor of little memory. */
BACKEND_TEST(values, positions_past_32_bits) {
    enum { ROWS = 4097, COLUMNS = 1 << 20 };
    uint8_t *column = must_allocate(COLUMNS + ROWS, 1);
    column[COLUMNS + ROWS - 2] = 5;
    placed data = place_raw(ctx, SINTER_U8, dense(COLUMNS + ROWS), column);
    const sinter_tensor x = sinter_matrix(data.view.data, SINTER_U8, ROWS, COLUMNS, 1, 1);
    uint8_t value;
    int64_t index;
    OK(sinter_max_loc(ctx, &x, &value, &index));
    cr_assert(value == 5 && index == (int64_t)ROWS * COLUMNS - 1, "%" PRId64, index);
    free(column);
}

/* More outputs than the GPU's blocks take at once, and than the CPU's banks hold. */
BACKEND_TEST(values, millions_of_outputs) {
    enum { OUTPUTS = 2200000, LENGTH = 5 };
    int32_t *ramp = must_allocate(OUTPUTS + LENGTH, sizeof *ramp);
    for (int32_t i = 0; i < OUTPUTS + LENGTH; ++i)
        ramp[i] = i;
    placed data = place_raw(ctx, SINTER_I32, dense(OUTPUTS + LENGTH), ramp);
    placed maxima = place_raw(ctx, SINTER_I32, dense(OUTPUTS), NULL);
    const sinter_tensor windows = sinter_matrix(data.view.data, SINTER_I32, OUTPUTS, LENGTH, 1, 1);
    OK(sinter_max_along(ctx, 1, &(int){-1}, &windows, &maxima.view));
    fetch_raw(&maxima, ramp);
    for (int32_t i = 0; i < OUTPUTS; ++i)
        REQUIRE(ramp[i] == i + LENGTH - 1, "output %d is %d", i, ramp[i]);
    free(ramp);
}

/* Each GPU block takes several outputs in turn here too, with trees that cross its warps. */
BACKEND_TEST(values, many_transposed_rows) {
    enum { OUTPUTS = 66000, PERIOD = 8, LENGTH = 65 * PERIOD / 2 + 1, SPAN = OUTPUTS + 2 * LENGTH };
    double *values = must_allocate(SPAN, sizeof *values);
    for (int i = 0; i < SPAN; ++i)
        values[i] = i % PERIOD;
    placed data = place_doubles(ctx, SPAN, values), sums = place_doubles(ctx, OUTPUTS, NULL);
    const sinter_tensor x = sinter_matrix(data.view.data, SINTER_F64, OUTPUTS, LENGTH, 1, 2);
    OK(sinter_sum_along(ctx, 1, &(int){1}, &x, &sums.view));
    fetch_raw(&sums, values);
    for (int i = 0; i < OUTPUTS; ++i)
        REQUIRE(values[i] == 65 * (i % 2 ? 1 + 3 + 5 + 7 : 2 + 4 + 6) + i % PERIOD,
                "output %d is %g", i, values[i]);
    free(values);
}

/* A product over no axes only converts. */
static void convert(sinter_context *ctx, int64_t count, sinter_dtype from_type, const void *from,
                    sinter_dtype to_type, void *to) {
    placed x = place_raw(ctx, from_type, dense(count), from);
    placed result = place_raw(ctx, to_type, dense(count), NULL);
    OK(sinter_product_along(ctx, 0, NULL, &x.view, &result.view));
    fetch_raw(&result, to);
    discard(&x);
    discard(&result);
}

BACKEND_TEST(values, every_16_bit_float_is_read_exactly) {
    static uint16_t halves[1 << 16];
    static double got[COUNT_OF(halves)];
    for (size_t i = 0; i < COUNT_OF(halves); ++i)
        halves[i] = (uint16_t)i;
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_BF16; ++dtype) {
        convert(ctx, COUNT_OF(halves), dtype, halves, SINTER_F64, got);
        for (size_t i = 0; i < COUNT_OF(halves); ++i) {
            const long double value = element_value(dtype, &halves[i]);
            REQUIRE(isnan(value) ? isnan(got[i]) : got[i] == value, "%#zx gave %g", i, got[i]);
        }
    }
}

BACKEND_TEST(values, results_round_to_nearest_even) {
    static double values[3 << 15];
    static uint16_t got[COUNT_OF(values)];
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_BF16; ++dtype) {
        const int infinity = dtype == SINTER_F16 ? 0x7c00 : 0x7f80;
        for (int i = 0; i < infinity; ++i) { /* just below each midpoint, on it and just above */
            const double low = (double)element_value(dtype, &(uint16_t){(uint16_t)i});
            const double gap_from = (double)element_value(dtype, &(uint16_t){(uint16_t)(i ^ 1)});
            values[3 * i + 1] = -(low + fabs(gap_from - low) / 2);
            values[3 * i] = nextafter(values[3 * i + 1], 0);
            values[3 * i + 2] = nextafter(values[3 * i + 1], -INFINITY);
        }
        convert(ctx, 3 * infinity, SINTER_F64, values, dtype, got);
        for (int i = 0; i < 3 * infinity; ++i)
            REQUIRE(got[i] == 0x8000 + i / 3 + (i % 3 == 1 ? i / 3 % 2 : i % 3 / 2), "%a gave %#x",
                    values[i], got[i]);
        convert(ctx, 4, SINTER_F64, (double[]){1e300, 1e-300, -INFINITY, NAN}, dtype, got);
        cr_assert(got[0] == infinity && got[1] == 0 && got[2] == 0x8000 + infinity &&
                  got[3] > infinity);
    }
    float parts[2];
    convert(ctx, 1, SINTER_C128, (double[]){0.1, -1e300}, SINTER_C64, parts);
    cr_assert(parts[0] == 0.1F && parts[1] == -INFINITY);
}
