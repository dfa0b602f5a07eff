/* Statements mean what they mean in C, on a GPU too. The expected values come from the same
   formulas in plain loops. */
#include "tests/support/placed.h"

#include <float.h>

/* Common names, which must not disturb the macro. */
#define READ 0
#define COMPLEX 1
#define OP 2
#define TYPE float

#define LIMIT 2.5
#define CLAMP(value) ((value) > LIMIT ? LIMIT : (value))

// clang-format off
SINTER_FUNCTOR(with_macros, types(F64), updates(x), sums(nans, infinities, normals), minima(least),
    op(bool is_usable = isfinite(x) && true;
       add_value(nans, isnan(x) ? 1 : 0);
       add_value(infinities, isinf(x) && signbit(x) ? 1 : 0);
       add_value(normals, fpclassify(x) == FP_NORMAL && isnormal(x) && isgreater(fabs(x), DBL_EPSILON));
       keep_min(least, is_usable ? x : HUGE_VAL);
       x = is_usable ? CLAMP(x) * M_PI : x < 0 ? -INFINITY : NAN;))

/* As floats, each of these would round differently or overflow. */
SINTER_FUNCTOR(with_promotion, types(F32), reads(x), maxima(root, size, fused, wave),
    op(keep_max(root, sqrt(x)); keep_max(size, fabs(x) * FLT_MAX); keep_max(fused, fma(x, x, x));
       keep_max(wave, sin(x * 0x1p40F))))

SINTER_FUNCTOR(with_operators, types(F32, F64), scalars(a), reads(x), updates(y),
    op(y = (a * x + y) / x - a * y;))

SINTER_FUNCTOR(with_returns, types(F64), updates(x), writes(y), sums(count),
    op(x += 1; if (x < 0) return; y = x; add_value(count, 1);),
    finish(count *= 2; if (count > 0) return; count = -1;))

/* Its names hide the vocabulary's and math.h's, and its state is never set to anything. */
SINTER_FUNCTOR(with_borrowed_names, types(F64), sites(n), reads(y1), sums(total), state(int seen, sum s),
    op(++site->seen; add_value(&site->s, y1 + ';' - ';');),
    post(add_value(total, site->seen); add_sum(total, site->s);))
// clang-format on

BACKEND_TEST(language, macros_and_classification) {
    placed x = place_doubles(ctx, 6, (double[]){1, 7, NAN, -INFINITY, 0x1p-1050, -3});
    double result[4], after[6];
    OK(with_macros(ctx, &x.view, result));
    cr_assert(result[0] == 1 && result[1] == 1 && result[2] == 3 && result[3] == -3);
    fetch_raw(&x, after);
    cr_assert(after[0] == M_PI && after[1] == 2.5 * M_PI && isnan(after[2]) &&
              after[3] == -INFINITY);
    cr_assert_eq(after[4], 0x1p-1050 * M_PI);
}

BACKEND_TEST(language, math_calls_take_doubles) {
    const float value = 3.3F;
    const double wide = value;
    placed x = place_raw(ctx, SINTER_F32, dense(1), &value);
    double result[4];
    OK(with_promotion(ctx, &x.view, result));
    cr_assert_eq(result[0], sqrt(wide));
    cr_assert_eq(result[1], wide * FLT_MAX);
    cr_assert_eq(result[2], fma(wide, wide, wide));
    cr_assert_float_eq(result[3], sin(wide * 0x1p40), 1e-15);
}

BACKEND_TEST(language, operators_round_at_every_step) {
    enum { LENGTH = 1001 };
    random_source random = {3};
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype) {
        number *u = random_numbers(&random, dtype, 3, LENGTH),
               *v = random_numbers(&random, dtype, 3, LENGTH);
        placed x = place(ctx, dtype, dense(LENGTH), u), y = place(ctx, dtype, dense(LENGTH), v);
        OK(with_operators(ctx, sinter_real(0.3), &x.view, &y.view));
        number *after = fetch(&y);
        for (int i = 0; i < LENGTH; ++i) {
            const double wide_x = creal(u[i]), wide_y = creal(v[i]);
            const float narrow_x = (float)wide_x, narrow_y = (float)wide_y;
            const double expected = dtype == SINTER_F32
                                        ? (0.3F * narrow_x + narrow_y) / narrow_x - 0.3F * narrow_y
                                        : (0.3 * wide_x + wide_y) / wide_x - 0.3 * wide_y;
            REQUIRE(after[i] == expected, "%s, element %d", sinter_dtype_name(dtype), i);
        }
        free(u);
        free(v);
        free(after);
    }
}

BACKEND_TEST(language, return_keeps_what_was_assigned) {
    placed x = place_doubles(ctx, 3, (double[]){-5, 1, 2}), y = place_doubles(ctx, 3, NULL);
    double count, after[3];
    OK(with_returns(ctx, &x.view, &y.view, &count));
    cr_assert_eq(count, 4);
    fetch_raw(&x, after);
    cr_assert(after[0] == -4 && after[1] == 2 && after[2] == 3);
    fetch_raw(&y, after);
    cr_assert(after[0] == 0 && after[1] == 2 && after[2] == 3);
}

BACKEND_TEST(language, state_starts_blank_and_names_are_free) {
    placed x = place(ctx, SINTER_F64, dense(6000), NULL);
    OK(sinter_fill(ctx, sinter_real(2), &x.view));
    for (int64_t site = 1; site <= 3; ++site) {
        double result;
        OK(with_borrowed_names(ctx, site, &x.view, &result));
        cr_assert_eq(result, 18000);
    }
}

#if SINTER_HAS_CUDA
Test(cpu_language, all_of_it_compiles_for_gpus) {
    OK(sinter_functor_compile(&with_macros_functor, 90));
    OK(sinter_functor_compile(&with_promotion_functor, 80));
    OK(sinter_functor_compile(&with_returns_functor, 120));
    OK(sinter_functor_compile(&with_borrowed_names_functor, 90));
}
#endif
