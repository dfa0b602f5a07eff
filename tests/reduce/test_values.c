/* Worked values, and the edges of the number format. */
#include "tests/reference/functors.h"
#include "tests/support/placed.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define LIST(...) (int64_t) COUNT_OF(((number[]){__VA_ARGS__})), ((number[]){__VA_ARGS__})

static double reduce_one(sinter_context *ctx, const char *name, sinter_dtype dtype, int64_t length,
                         const number *values) {
    placed x = place(ctx, dtype, dense(length), values);
    double result = -1;
    OK(functor_named(name)->call(ctx, 1, (sinter_scalar[ROW_SCALARS]){0}, &x.view, &result));
    discard(&x);
    return result;
}

static double dot(sinter_context *ctx, sinter_dtype dtype, int64_t length, const number *u,
                  const number *v) {
    placed x = place(ctx, dtype, dense(length), u), y = place(ctx, dtype, dense(length), v);
    double result = -1;
    OK(sinter_dot(ctx, &x.view, &y.view, &result));
    return result;
}

static void assert_close(double got, double expected, double epsilon) {
    cr_assert(fabs(got - expected) <= epsilon * expected, "%.17g, not %.17g", got, expected);
}

BACKEND_TEST(values, sums_keep_what_cancellation_would_lose) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        cr_assert_eq(dot(ctx, dtype, LIST(1e16, 1, -1e16, 1), (number[]){1, 1, 1, 1}), 2);
    }
    /* The product's own rounding error is all that is left. */
    cr_assert_eq(dot(ctx, SINTER_F64, LIST(1 + 0x1p-30, -1), (number[]){1 - 0x1p-30, 1}), -0x1p-60);
}

BACKEND_TEST(values, sqnorm_counts_past_the_precision_of_a_float) {
    sinter_tensor x;
    double result;
    OK(sinter_tensor_alloc(ctx, SINTER_F32, 1, &(int64_t){1 << 25}, &x));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    OK(sinter_sqnorm(ctx, &x, &result));
    cr_assert_eq(result, 33554432);
}

BACKEND_TEST(values, norm2_neither_overflows_nor_underflows) {
    assert_close(reduce_one(ctx, "norm2", SINTER_F32, LIST(3e20, 4e20)), 5e20, FLT_EPSILON);
    assert_close(reduce_one(ctx, "norm2", SINTER_F64, LIST(3e200, 4e200)), 5e200, DBL_EPSILON);
    assert_close(reduce_one(ctx, "norm2", SINTER_F64, LIST(3e-200, 4e-200)), 5e-200, DBL_EPSILON);
    /* Every scale, so also the pairs that straddle a threshold, and subnormals. */
    for (int exponent = -1074; exponent <= 1021; ++exponent) {
        if (exponent % 16 != 0 && abs(abs(exponent) - 450) > 4 && abs(exponent) < 1018)
            continue;
        const double unit = ldexp(1, exponent);
        cr_assert_eq(reduce_one(ctx, "norm2", SINTER_F64, LIST(3 * unit, 0, -4 * unit)), 5 * unit);
        cr_assert_eq(reduce_one(ctx, "norm2", SINTER_C128, LIST(make_number(3 * unit, 4 * unit))),
                     5 * unit);
        cr_assert_eq(
            reduce_one(ctx, "max_abs", SINTER_C128, LIST(unit, make_number(3 * unit, 4 * unit))),
            5 * unit);
    }
    cr_assert_eq(reduce_one(ctx, "norm2", SINTER_F64, LIST(1e-300, 1, DBL_MAX)), DBL_MAX);
    cr_assert_eq(reduce_one(ctx, "max_abs", SINTER_C64, LIST(make_number(0x3p125, 0x4p125))),
                 0x5p125);
}

BACKEND_TEST(values, norms_for_error_control) {
    cr_assert_eq(reduce_one(ctx, "norm1", SINTER_C64, LIST(make_number(3, -4), -2)), 7);
    cr_assert_eq(reduce_one(ctx, "norm1", SINTER_C128, LIST(make_number(0x3p900, 0x4p900))),
                 0x5p900);
    placed x = place_doubles(ctx, 4, (double[]){3, NAN, 2, 7});
    placed w = place_doubles(ctx, 4, (double[]){2, 1, 4, INFINITY});
    placed mask = place_doubles(ctx, 4, (double[]){1, 0, 0.5, -1});
    double result;
    OK(sinter_wrms_norm(ctx, &x.view, &w.view, &mask.view, &result));
    cr_assert_eq(result, 5, "masked elements count in the length alone");
    OK(sinter_wrms_norm(ctx, &x.view, &w.view, NULL, &result));
    cr_assert(isnan(result));
    OK(sinter_max_deviation(ctx, &x.view, &mask.view, &result));
    cr_assert(isnan(result));
    w.view.shape[0] = mask.view.shape[0] = 3;
    OK(sinter_max_deviation(ctx, &mask.view, &w.view, &result));
    cr_assert_eq(result, 3.5);
}

BACKEND_TEST(values, inf_and_nan_follow_ieee) {
    static const char *const norms[] = {"asum", "sqnorm", "norm2", "max_abs"};
    enum { LENGTH = 5000 };
    number *values = must_allocate(LENGTH, sizeof *values);
    FOR_EACH_FLOAT_TYPE(dtype) {
        cr_assert_eq(reduce_one(ctx, "asum", dtype, LIST(1, INFINITY)), INFINITY);
        cr_assert(isnan(dot(ctx, dtype, LIST(0), (number[]){NAN})));
        cr_assert(isnan(dot(ctx, dtype, LIST(INFINITY, -INFINITY), (number[]){1, 1})));
        cr_assert_eq(dot(ctx, dtype, LIST(3, INFINITY), (number[]){1, -1}), -INFINITY);
        for (size_t n = 0; n < COUNT_OF(norms); ++n) {
            values[10] = 1e-300;
            values[3000] = -INFINITY;
            values[4999] = 2;
            cr_assert_eq(reduce_one(ctx, norms[n], dtype, LENGTH, values), INFINITY, "%s",
                         norms[n]);
            values[n % 2 ? 10 : 4999] = NAN;
            cr_assert(isnan(reduce_one(ctx, norms[n], dtype, LENGTH, values)), "%s", norms[n]);
            /* All bits set, as in the guards: the pattern that the GPU uses for "not
               yet written". */
            cr_assert(isnan(reduce_one(ctx, norms[n], dtype, LENGTH, NULL)), "%s", norms[n]);
        }
    }
    cr_assert_eq(reduce_one(ctx, "sqnorm", SINTER_F64, LIST(1e200, 1)), INFINITY);
    cr_assert_eq(reduce_one(ctx, "asum", SINTER_F64, LIST(DBL_MAX, DBL_MAX)), INFINITY);
    cr_assert(isnan(reduce_one(ctx, "norm2", SINTER_C128, LIST(make_number(1e-300, NAN), 1e300))));
    free(values);
}

BACKEND_TEST(values, heavy_quark_counts_an_empty_site_as_one) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        placed x = place(ctx, dtype, dense(4), (number[]){2, 0, 0, 0});
        placed r = place(ctx, dtype, dense(4), (number[]){0, 1, 3, 0});
        double result[3];
        OK(sinter_heavy_quark_residual(ctx, 2, &x.view, &r.view, result));
        cr_assert(result[0] == 4 && result[1] == 10 && result[2] == 0.625);
    }
}

BACKEND_TEST(values, empty_vectors_may_be_null_and_give_zero) {
    FOR_EACH_FUNCTOR(row) {
        sinter_tensor vectors[ROW_VECTORS];
        for (int v = 0; v < ROW_VECTORS; ++v)
            vectors[v] = sinter_matrix(NULL, SINTER_C64, 5, 0, 9, 1);
        double result[ROW_RESULTS] = {NAN, NAN, NAN};
        OK(row->call(ctx, 12, (sinter_scalar[ROW_SCALARS]){0}, vectors, result));
        for (int r = 0; r < ROW_RESULTS; ++r)
            cr_assert(r < row->results ? result[r] == 0 : isnan(result[r]), "%s", row->name);
    }
}

BACKEND_TEST(values, axpby_reads_y_unless_b_is_a_host_zero) {
    placed x = place_doubles(ctx, 2, (double[]){1, 2}), zero = place_doubles(ctx, 1, (double[]){0});
    placed y = place_doubles(ctx, 2, NULL);
    double got[2];
    OK(sinter_axpby(ctx, sinter_real(3), sinter_real_at(zero.view.data), &x.view, &y.view));
    fetch_raw(&y, got);
    cr_assert(isnan(got[0]) && isnan(got[1]));
    OK(sinter_axpby(ctx, sinter_real(3), sinter_real(0), &x.view, &y.view));
    fetch_raw(&y, got);
    cr_assert(got[0] == 3 && got[1] == 6);
}

BACKEND_TEST(values, plain_updates_take_one_view_as_input_and_output) {
    enum { LENGTH = 3001 };
    for (int64_t stride = 1; stride <= 2; ++stride) {
        placed x = place(ctx, SINTER_F32, spaced(LENGTH, stride, 0), NULL);
        const sinter_scalar two = sinter_real(2);
        OK(sinter_fill(ctx, two, &x.view));
        OK(sinter_axpy(ctx, two, &x.view, &x.view));                        /* 6 */
        OK(sinter_multiply(ctx, &x.view, &x.view, &x.view));                /* 36 */
        OK(sinter_axpbypcz(ctx, two, two, two, &x.view, &x.view, &x.view)); /* 216 */
        OK(sinter_axpby(ctx, two, sinter_real(-1), &x.view, &x.view));      /* 216 */
        number *got = fetch(&x);
        for (int i = 0; i < LENGTH; ++i)
            REQUIRE(got[i] == 216, "element %d", i);
        free(got);
    }
}

BACKEND_TEST(values, inputs_may_be_broadcast_and_have_the_highest_rank) {
    placed data = place_doubles(ctx, 2, (double[]){3, 4});
    sinter_tensor x = {.data = data.view.data, .dtype = SINTER_F64, .rank = SINTER_MAX_RANK};
    for (int axis = 0; axis < SINTER_MAX_RANK; ++axis)
        x.shape[axis] = axis % 3 ? 1 : 2;
    x.strides[15] = 1;
    double result;
    OK(sinter_sqnorm(ctx, &x, &result));
    cr_assert_eq(result, 25 * 1024);
}
