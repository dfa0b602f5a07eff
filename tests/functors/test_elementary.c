/* exp, log, tanh, erf, rsqrt, fmin and fmax in functors, against the C library's long doubles. */
#include "tests/support/placed.h"

#include <float.h>
#include <inttypes.h>

// clang-format off
SINTER_FUNCTOR(by_real_names, types(F32, F64), reads(x), writes(e, l, t, f, r),
    op(e = real_exp(x); l = real_log(x); t = real_tanh(x); f = real_erf(x); r = real_rsqrt(x);))
SINTER_FUNCTOR(by_float_names, types(F32), reads(x), writes(e, l, t, f, r),
    op(e = expf(x); l = logf(x); t = tanhf(x); f = erff(x); r = rsqrtf(x);))
SINTER_FUNCTOR(by_double_names, types(F64), reads(x), writes(e, l, t, f, r),
    op(e = exp(x); l = log(x); t = tanh(x); f = erf(x); r = rsqrt(x);))

SINTER_FUNCTOR(extremes, types(F32, F64), reads(a, b), writes(least, most),
    op(least = sizeof a == sizeof(float) ? fminf((float)a, (float)b) : (real)fmin(a, b);
       most = sizeof a == sizeof(float) ? fmaxf((float)a, (float)b) : (real)fmax(a, b);))

SINTER_FUNCTOR(in_every_clause, types(F32), sites(n), reads(log), maxima(before, during, after, last),
    pre(keep_max(before, erf(sizeof(real) / 7.0));),
    op(keep_max(during, exp(log));),
    post(keep_max(after, tanh(sizeof(real) / 7.0));),
    finish(last = log(during) + rsqrtf((float)during);))

SINTER_FUNCTOR(on_parts, types(C64, C128), updates(z), op(z = make(real_exp(re(z)), real_erf(im(z)));))
// clang-format on

enum { EXP, LOG, TANH, ERF, RSQRT, FUNCTIONS, SAMPLES = 100003 };

static long double rsqrt_oracle(long double x) {
    return 1 / sqrtl(x);
}

static const struct {
    const char *name;
    long double (*oracle)(long double);
} functions[FUNCTIONS] = {
    {"exp", expl}, {"log", logl}, {"tanh", tanhl}, {"erf", erfl}, {"rsqrt", rsqrt_oracle}};

static double rounded(sinter_dtype dtype, long double value) {
    return dtype == SINTER_F32 ? (float)value : (double)value;
}

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static double error_in_ulps(sinter_dtype dtype, double got, long double exact) {
    const double nearest = rounded(dtype, exact);
    if (!isfinite(nearest) || exact == 0)
        return is_same(got, nearest) ? 0 : INFINITY;
    const long double least = dtype == SINTER_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    return (double)(fabsl(got - exact) / fmaxl(ldexpl(epsilon_of(dtype), ilogbl(exact)), least));
}

/* In turn: any exponent, moderate sizes, the neighbours of 1, and all that exp can take. */
static double random_argument(random_source *random, sinter_dtype dtype, int64_t turn) {
    const bool is_float = dtype == SINTER_F32;
    const double unit = ldexp((double)(random_bits(random) >> 11), -52) - 1;
    switch (turn % 4) {
    case 0:
        return ldexp(unit, (int)(is_float ? random_below(random, 278) - 149
                                          : random_below(random, 2099) - 1074));
    case 1:
        return ldexp(unit, (int)random_below(random, 12) - 6);
    case 2:
        return 1 + ldexp(unit, -(int)random_below(random, is_float ? 24 : 53));
    default:
        return unit * (is_float ? 110 : 760);
    }
}

static number *random_arguments(sinter_dtype dtype) {
    random_source random = {11};
    number *x = must_allocate(SAMPLES, sizeof *x);
    for (int64_t i = 0; i < SAMPLES; ++i)
        x[i] = rounded(dtype, random_argument(&random, dtype, i));
    return x;
}

typedef struct results {
    number *of[FUNCTIONS];
} results;

static results evaluate(sinter_context *ctx, __typeof__(by_real_names) *call, sinter_dtype dtype,
                        int64_t count, const number *arguments) {
    placed x = place(ctx, dtype, dense(count), arguments), y[FUNCTIONS];
    for (int f = 0; f < FUNCTIONS; ++f)
        y[f] = place(ctx, dtype, dense(count), NULL);
    OK(call(ctx, &x.view, &y[EXP].view, &y[LOG].view, &y[TANH].view, &y[ERF].view, &y[RSQRT].view));
    results got;
    for (int f = 0; f < FUNCTIONS; ++f)
        got.of[f] = fetch(&y[f]);
    return got;
}

static void free_results(results got) {
    for (int f = 0; f < FUNCTIONS; ++f)
        free(got.of[f]);
}

static void assert_within(sinter_context *ctx, sinter_dtype dtype, double ulps, int64_t count,
                          const number *x) {
    const results got = evaluate(ctx, by_real_names, dtype, count, x);
    for (int f = 0; f < FUNCTIONS; ++f)
        for (int64_t i = 0; i < count; ++i) {
            const double y = creal(got.of[f][i]);
            const double error = error_in_ulps(dtype, y, functions[f].oracle(creal(x[i])));
            REQUIRE(error <= ulps, "%s(%a) in %s is %a, off by %g ulp", functions[f].name,
                    creal(x[i]), sinter_dtype_name(dtype), y, error);
        }
    free_results(got);
}

BACKEND_TEST(elementary, errors_are_within_two_ulps) {
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype) {
        number *x = random_arguments(dtype);
        assert_within(ctx, dtype, 2, SAMPLES, x);
        free(x);
    }
}

BACKEND_TEST(elementary, zeros_infinities_and_nans_are_exact) {
    const number x[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    assert_within(ctx, SINTER_F32, 0, COUNT_OF(x), x);
    assert_within(ctx, SINTER_F64, 0, COUNT_OF(x), x);
}

/* Where a result overflows or underflows, a formula changes, or an exponent would wrap around. */
BACKEND_TEST(elementary, the_edges_hold) {
    enum { NEIGHBOURS = 9 };
    // clang-format off
    const double edges[] = {DBL_TRUE_MIN, DBL_MIN, 1e-307, FLT_TRUE_MIN, FLT_MIN, 1e-37, M_SQRT1_2,
        0.75, 1, M_SQRT2, 4, 6, 126 * M_LN2, 128 * M_LN2, 150 * M_LN2, 104, 254.5 * M_LN2,
        896 * M_LN2, 1022 * M_LN2, 1024 * M_LN2, 710, 1075 * M_LN2, 746, 1e4, 0x3p22 * M_LN2, 1e9,
        0x3p51 * M_LN2, FLT_MAX, DBL_MAX};
    // clang-format on
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype) {
        number x[COUNT_OF(edges) * NEIGHBOURS * 2], *next = x;
        for (size_t e = 0; e < COUNT_OF(edges); ++e)
            for (int step = -NEIGHBOURS / 2; step <= NEIGHBOURS / 2; ++step) {
                const double near =
                    rounded(dtype, edges[e] * (1 + step * epsilon_of(dtype) / 2.0L));
                *next++ = near;
                *next++ = -near;
            }
        assert_within(ctx, dtype, 2, COUNT_OF(x), x);
    }
}

static uint64_t hash_of(sinter_context *ctx, __typeof__(by_real_names) *call, sinter_dtype dtype) {
    number *x = random_arguments(dtype);
    const results got = evaluate(ctx, call, dtype, SAMPLES, x);
    uint64_t hash = 0;
    for (int f = 0; f < FUNCTIONS; ++f)
        for (int64_t i = 0; i < SAMPLES; ++i) {
            const double y = isnan(creal(got.of[f][i])) ? NAN : creal(got.of[f][i]);
            hash = hash_bytes(hash, &y, sizeof y);
        }
    free_results(got);
    free(x);
    return hash;
}

#define REQUIRE_HASH(hash, pinned)                                   \
    do {                                                             \
        const uint64_t got = hash;                                   \
        REQUIRE(got == (pinned), "%s is 0x%016" PRIx64, #hash, got); \
    } while (0)

/* Other bits need a new SINTER_FUNCTOR_VERSION. */
BACKEND_TEST(elementary, the_bits_are_pinned_under_every_name) {
    const uint64_t of_floats = 0x41c7b3f8336be2a8, of_doubles = 0x19488c2d6a3f03db;
    REQUIRE_HASH(hash_of(ctx, by_real_names, SINTER_F32), of_floats);
    REQUIRE_HASH(hash_of(ctx, by_float_names, SINTER_F32), of_floats);
    REQUIRE_HASH(hash_of(ctx, by_real_names, SINTER_F64), of_doubles);
    REQUIRE_HASH(hash_of(ctx, by_double_names, SINTER_F64), of_doubles);
}

BACKEND_TEST(elementary, extremes_ignore_nans_and_order_zeros) {
    const double rising[] = {-INFINITY, -2, -0x1p-149, -0.0, 0.0, 0x1p-149, 3, INFINITY, NAN};
    enum { VALUES = COUNT_OF(rising), NAN_AT = VALUES - 1, PAIRS = VALUES * VALUES };
    number a[PAIRS], b[PAIRS];
    for (int p = 0; p < PAIRS; ++p) {
        a[p] = rising[p / VALUES];
        b[p] = rising[p % VALUES];
    }
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype) {
        placed u = place(ctx, dtype, dense(PAIRS), a), v = place(ctx, dtype, dense(PAIRS), b);
        placed low = place(ctx, dtype, dense(PAIRS), NULL),
               high = place(ctx, dtype, dense(PAIRS), NULL);
        OK(extremes(ctx, &u.view, &v.view, &low.view, &high.view));
        number *least = fetch(&low), *most = fetch(&high);
        for (int p = 0; p < PAIRS; ++p) {
            const int i = p / VALUES, j = p % VALUES, first = i < j ? i : j, last = i + j - first;
            REQUIRE(is_same(creal(least[p]), rising[first]) &&
                        is_same(creal(most[p]), rising[last == NAN_AT ? first : last]),
                    "%g and %g in %s", rising[i], rising[j], sinter_dtype_name(dtype));
        }
        free(least);
        free(most);
    }
}

BACKEND_TEST(elementary, every_clause_has_the_names_of_c) {
    const float value = 0.3F;
    placed x = place_raw(ctx, SINTER_F32, dense(1), &value);
    double got[4];
    OK(in_every_clause(ctx, 1, &x.view, got));
    cr_assert_leq(error_in_ulps(SINTER_F64, got[0], erfl(4 / 7.0)), 2);
    cr_assert_leq(error_in_ulps(SINTER_F64, got[1], expl(value)), 2, "exp takes a double");
    cr_assert_leq(error_in_ulps(SINTER_F64, got[2], tanhl(4 / 7.0)), 2);
    cr_assert_eq(got[3], sinter_f64_log(got[1]) + sinter_f32_rsqrt((float)got[1]));
}

BACKEND_TEST(elementary, complex_types_have_them_for_their_parts) {
    for (sinter_dtype dtype = SINTER_C64; dtype <= SINTER_C128; ++dtype) {
        const sinter_dtype part = dtype == SINTER_C64 ? SINTER_F32 : SINTER_F64;
        placed z = place(ctx, dtype, dense(1), (number[]){make_number(1.5, -0.25)});
        OK(on_parts(ctx, &z.view));
        number *got = fetch(&z);
        cr_assert_leq(error_in_ulps(part, creal(*got), expl(1.5L)), 2);
        cr_assert_leq(error_in_ulps(part, cimag(*got), erfl(-0.25L)), 2);
        free(got);
    }
}

#if SINTER_HAS_CUDA
Test(cpu_elementary, all_of_it_compiles_for_gpus) {
    OK(sinter_functor_compile(&by_real_names_functor, 90));
    OK(sinter_functor_compile(&by_float_names_functor, 80));
    OK(sinter_functor_compile(&extremes_functor, 120));
    OK(sinter_functor_compile(&in_every_clause_functor, 90));
}
#endif
