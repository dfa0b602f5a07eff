/* The functor contract itself. */
#include "tests/support/placed.h"

#include <inttypes.h>

/* A functor at every limit of the contract, with what no built-in one has: minima, array state, and
   writes within sites. Its data is small integers, so all arithmetic is exact. */
// clang-format off
SINTER_FUNCTOR(widest, sites(site), scalars(a, b, c, d, e, f, g, h),
    reads(v0, v1, v2, v3, v4, v5, v6, v7, v8, v9), updates(y), writes(prefix),
    sums(count), complex_sums(v9y), minima(least), maxima(most), sums(odd, ends), minima(least_end),
    state(element running, int position, real by_parity[2]),
    pre(site->running = make(0, 0); site->position = 0; site->by_parity[0] = site->by_parity[1] = 0;),
    op(y = mad(a, v0, mad(b, v1, mad(c, v2, mad(d, v3, y))));
       y = mad(e, v4, mad(f, v5, mad(g, v6, mad(h, add(v7, v8), y))));
       prefix = site->running = add(site->running, y);
       if (site->position++ % 2) site->by_parity[1] += re(y); else site->by_parity[0] += re(y);
       add_cdot(v9y, v9, y);
       keep_min(least, re(y));
       if (re(v0) > 0) keep_max(most, re(y));),
    post(add_value(count, 1);
         add_value(odd, site->by_parity[1]);
         add_product(ends, re(site->running), 3);
         keep_min(least_end, re(site->running));))
// clang-format on

enum { Y = 10, PREFIX = 11 };
enum { COUNT, DOT_RE, DOT_IM, LEAST, MOST, ODD, ENDS, LEAST_END };

/* Scalar s is s + 1. */
static void expect(number *const v[SINTER_MAX_VECTORS], int64_t length, int64_t site,
                   double *results) {
    results[LEAST] = results[LEAST_END] = INFINITY;
    results[MOST] = -INFINITY;
    for (int64_t i = 0; i < length; ++i) {
        for (int s = 0; s < SINTER_MAX_SCALARS; ++s)
            v[Y][i] += (s + 1) * v[s][i];
        const number y = v[Y][i] += 8 * v[8][i];
        const number running = v[PREFIX][i] = y + (i % site ? v[PREFIX][i - 1] : 0);
        results[DOT_RE] += creal(conj(v[9][i]) * y);
        results[DOT_IM] += cimag(conj(v[9][i]) * y);
        results[LEAST] = fmin(results[LEAST], creal(y));
        results[MOST] = creal(v[0][i]) > 0 ? fmax(results[MOST], creal(y)) : results[MOST];
        results[ODD] += i % site % 2 ? creal(y) : 0;
        if (i % site == site - 1) {
            results[COUNT] += 1;
            results[ENDS] += 3 * creal(running);
            results[LEAST_END] = fmin(results[LEAST_END], creal(running));
        }
    }
}

static void assert_contract(sinter_context *ctx, sinter_dtype dtype, int64_t site,
                            arrangement where) {
    const int64_t length = where.view.shape[0];
    random_source random = {(uint64_t)length};
    number *values[SINTER_MAX_VECTORS];
    placed data[SINTER_MAX_VECTORS];
    const sinter_tensor *vectors[SINTER_MAX_VECTORS];
    for (int v = 0; v < SINTER_MAX_VECTORS; ++v) {
        values[v] = random_numbers(&random, dtype, 0, length);
        for (int64_t i = 0; i < length; ++i)
            values[v][i] =
                make_number(round(50 * creal(values[v][i])), round(50 * cimag(values[v][i])));
        data[v] = place(ctx, dtype, where, v == PREFIX ? NULL : values[v]);
        vectors[v] = &data[v].view;
    }
    sinter_scalar scalars[SINTER_MAX_SCALARS];
    for (int s = 0; s < SINTER_MAX_SCALARS; ++s)
        scalars[s] = sinter_real(s + 1);

    double got[SINTER_MAX_RESULTS] = {-1}, expected[SINTER_MAX_RESULTS] = {0};
    OK(sinter_functor_run(ctx, &widest_functor, site, scalars, vectors, got));

    expect(values, length, site, expected);
    for (int r = 0; r < SINTER_MAX_RESULTS; ++r)
        REQUIRE(got[r] == expected[r], "%s, site %" PRId64 ": result %d is %g, not %g",
                sinter_dtype_name(dtype), site, r, got[r], expected[r]);
    for (int v = 0; v < SINTER_MAX_VECTORS; ++v) {
        number *after = fetch(&data[v]);
        for (int64_t i = 0; i < length; ++i)
            REQUIRE(after[i] == values[v][i], "%s, site %" PRId64 ": vector %d, element %" PRId64,
                    sinter_dtype_name(dtype), site, v, i);
        free(after);
        free(values[v]);
        discard(&data[v]);
    }
}

BACKEND_TEST(contract, holds_at_every_limit) {
    static const int64_t sites[] = {1, 2, 3, 8, 12, 301};
    const sinter_signature *signature = &widest_functor.signature;
    cr_assert(signature->vectors == 12 && signature->scalars == 8 && signature->results == 8);
    FOR_EACH_FLOAT_TYPE(dtype) {
        for (size_t s = 0; s < COUNT_OF(sites); ++s) {
            const int64_t length = (9000 / sites[s] + 1) * sites[s];
            assert_contract(ctx, dtype, sites[s], dense(length));
            assert_contract(ctx, dtype, sites[s], spaced(length, 1, 1));
            assert_contract(ctx, dtype, sites[s], spaced(length, -2, 0));
        }
    }
}
