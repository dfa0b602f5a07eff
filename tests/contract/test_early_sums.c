/* A sum over one input alone is done first, and must not overflow where the products would not. */
#include "tests/support/layouts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 128 };

static bool is_double(sinter_dtype dtype) {
    return dtype == SINTER_F64 || dtype == SINTER_C128;
}

/* N of these overflow. */
static double huge_in(sinter_dtype dtype) {
    return is_double(dtype) ? 1e307 : 1e37;
}

static number turn_in(sinter_dtype dtype) {
    return dtype >= SINTER_C64 ? make_number(0.6, 0.8) : -1;
}

static placed square(sinter_context *ctx, sinter_dtype dtype, const number *values) {
    return place(ctx, dtype, row_major(2, (int64_t[]){N, N}), values);
}

static void fill(number *values, number value) {
    for (int i = 0; i < N * N; ++i)
        values[i] = value;
}

/* c, which starts as `old`, must end as wanted[k]. */
static void check_mixed(sinter_context *ctx, sinter_dtype a_dtype, sinter_dtype b_dtype,
                        const char *spec, const number *a_values, const number *b_values,
                        double alpha, double beta, const number *wanted) {
    const sinter_dtype dtype = is_complex_type(a_dtype) ? a_dtype : b_dtype;
    number old[N];
    for (int k = 0; k < N; ++k)
        old[k] = beta != 0 ? wanted[k] : NAN;
    placed a = square(ctx, a_dtype, a_values), b = square(ctx, b_dtype, b_values),
           c = place(ctx, dtype, dense(N), old);
    sinter_contraction *plan;
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    OK(sinter_contraction_create(ctx, NULL, spec, &a.view, &b.view, &c.view, &plan));
    OK(sinter_contraction_get_info(plan, &info));
    cr_assert(strstr(info.description, "own sum"), "%s", info.description);
    OK(sinter_contraction_run(ctx, plan, sinter_real(alpha), &a.view, &b.view, sinter_real(beta),
                              &c.view));
    number *got = fetch(&c);
    for (int k = 0; k < N; ++k) {
        const number whole = (alpha + beta) * wanted[k];
        const double tolerance = (is_double(dtype) ? 1e-11 : 2e-5) * cabs(whole);
        cr_assert(isnan(creal(whole))   ? isnan(creal(got[k]))
                  : isinf(creal(whole)) ? creal(got[k]) == creal(whole)
                                        : cabs(got[k] - whole) <= tolerance,
                  "%s in %s, c[%d] = %g, not %g", spec, sinter_dtype_name(dtype), k, creal(got[k]),
                  creal(whole));
    }
    free(got);
    sinter_contraction_destroy(plan);
    discard(&a);
    discard(&b);
    discard(&c);
}

static void check(sinter_context *ctx, sinter_dtype dtype, const char *spec, const number *a_values,
                  const number *b_values, double alpha, double beta, const number *wanted) {
    check_mixed(ctx, dtype, dtype, spec, a_values, b_values, alpha, beta, wanted);
}

static number a[N * N], b[N * N], wanted[N * N];

BACKEND_TEST(early_sums, keep_a_wider_exponent) {
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_C128; ++dtype) {
        const number huge = huge_in(dtype) * turn_in(dtype),
                     tiny = 1e7 / huge_in(dtype) * turn_in(dtype);
        fill(a, huge);
        fill(b, tiny);
        fill(wanted, huge * tiny * N * N);
        check(ctx, dtype, "ij,jk->k", a, b, 1, 0, wanted);
        check(ctx, dtype, "jk,ji->k", b, a, -3, 0.5, wanted);
        fill(wanted, conj(huge) * tiny * N * N * N); /* both inputs have sums of their own */
        check(ctx, dtype, "ij*,lk->k", a, b, 1, 0, wanted);
        check(ctx, dtype, "ij,kl*->k", b, a, 2, 1, wanted);
    }
}

BACKEND_TEST(early_sums, of_a_real_and_a_complex_input) {
    static const sinter_dtype pairs[][2] = {{SINTER_F32, SINTER_C64},
                                            {SINTER_C64, SINTER_F32},
                                            {SINTER_F64, SINTER_C128},
                                            {SINTER_C128, SINTER_F64}};
    for (size_t p = 0; p < COUNT_OF(pairs); ++p) {
        const sinter_dtype first = pairs[p][0], second = pairs[p][1];
        const number huge = huge_in(first) * turn_in(first),
                     tiny = 1e7 / huge_in(first) * turn_in(second);
        fill(a, huge);
        fill(b, tiny);
        for (int i = 0; i < N * N; i += 2) /* so every other sum over a's rows is in range */
            a[i] = 0;
        fill(wanted, huge * tiny * N * N / 2);
        check_mixed(ctx, first, second, "ij,jk->k", a, b, 1, 0, wanted);
        check_mixed(ctx, second, first, "jk,ij->k", b, a, -3, 0.5, wanted);
        fill(wanted, conj(huge) * tiny * N * N * N / 2);
        check_mixed(ctx, first, second, "ij*,lk->k", a, b, 1, 0, wanted);
    }
}

/* So no one scale for the whole of a would do. */
BACKEND_TEST(early_sums, keep_tiny_sums_beside_huge_ones) {
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_C128; ++dtype) {
        const double huge = huge_in(dtype), tiny = is_double(dtype) ? 0x3p-1074 : 0x3p-149;
        for (int i = 0; i < N; ++i) {
            for (int j = 0; j < N; ++j) {
                a[i * N + j] = j % 2 ? tiny : huge;
                b[i * N + j] = i != j ? 0 : j % 2 ? huge : 1 / huge;
            }
            wanted[i] = a[i] * b[i * N + i] * N;
        }
        check(ctx, dtype, "ij,jk->k", a, b, 1, 0, wanted);
    }
}

BACKEND_TEST(early_sums, may_pass_through_an_overflow) {
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_C128; ++dtype) {
        const double huge = is_double(dtype) ? 0x1p1023 : 0x1p127;
        for (int i = 0; i < N * N; ++i)
            a[i] = i / N <= N / 2 ? huge / 2 : -huge / 2;
        fill(b, 0x1p100 / huge);
        fill(wanted, 0x1p100 * N);
        check(ctx, dtype, "ij,jk->k", a, b, 1, 0, wanted);
    }
}

BACKEND_TEST(early_sums, pass_on_infinities_and_nans) {
    static const double specials[] = {-INFINITY, NAN};
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_F64; ++dtype)
        for (size_t s = 0; s < COUNT_OF(specials); ++s) {
            fill(a, huge_in(dtype));
            fill(b, 1 / huge_in(dtype));
            fill(wanted, N * N);
            b[5] = wanted[5] = specials[s];
            check(ctx, dtype, "ij,jk->k", a, b, 1, 0, wanted);
            b[5] = b[4];
            a[N * N - 1] = specials[s];
            fill(wanted, specials[s]);
            check(ctx, dtype, "ij,jk->k", a, b, 1, 0, wanted);
        }
}

/* Batches, several free axes and any strides, with sums that overflow among sums that do not. */
BACKEND_TEST(early_sums, in_any_layout) {
    enum { BATCH = 3, OWN = 64, M = 5, J = 40, K = 32 };
    random_source random = {71};
    number *of_a = must_allocate(BATCH * OWN * M * J, sizeof *of_a);
    for (sinter_dtype dtype = SINTER_F32; dtype <= SINTER_C128; ++dtype) {
        for (int e = 0; e < BATCH * OWN * M * J; ++e)
            of_a[e] = round_to(dtype, (2 + random_number(&random, dtype, 0)) *
                                          (e % (M * J) % 7 ? huge_in(dtype) / 64 : huge_in(dtype)));
        for (int e = 0; e < BATCH * J * K; ++e)
            b[e] = round_to(dtype, (2 + random_number(&random, dtype, 0)) * 0x1p-100);
        placed x = place(ctx, dtype, scattered(&random, 4, (int64_t[]){BATCH, OWN, M, J}), of_a),
               y = place(ctx, dtype, scattered(&random, 3, (int64_t[]){BATCH, J, K}), b),
               c = place(ctx, dtype, scattered(&random, 3, (int64_t[]){K, BATCH, M}), NULL);
        OK(sinter_contract(ctx, "bimj,bjk*->kbm", sinter_real(1), &x.view, &y.view, sinter_real(0),
                           &c.view));
        number *got = fetch(&c);
        for (int e = 0; e < K * BATCH * M; ++e) {
            const int k = e / (BATCH * M), batch = e / M % BATCH, m = e % M;
            number sum = 0;
            for (int i = 0; i < OWN; ++i)
                for (int j = 0; j < J; ++j)
                    sum += of_a[((batch * OWN + i) * M + m) * J + j] *
                           conj(b[(batch * J + j) * K + k]);
            cr_assert(cabs(got[e] - sum) <= (is_double(dtype) ? 1e-11 : 2e-5) * cabs(sum),
                      "%s, element %d: %g, not %g", sinter_dtype_name(dtype), e, creal(got[e]),
                      creal(sum));
        }
        free(got);
        discard(&x);
        discard(&y);
        discard(&c);
    }
    free(of_a);
}
