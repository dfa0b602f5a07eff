/* Every functor, type and kind of view against the plain oracle. */
#include "tests/reduce/trial.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static void assert_updates(const trial *run, int64_t i, const number *before, const number *after) {
    number expected[ROW_VECTORS];
    memcpy(expected, before, sizeof expected);
    run->row->update(run->scalars, expected);
    double size = 0;
    for (int v = 0; v < ROW_VECTORS; ++v)
        size += cabs(before[v]);
    for (int v = 0; v < vector_count(run->row); ++v) {
        const double slack = run->row->vectors[v] == 'r'
                                 ? 0
                                 : 4 * epsilon_of(run->dtype) * (size + cabs(expected[v]));
        REQUIRE(cabs(after[v] - expected[v]) <= slack, "%s: vector %d, element %" PRId64,
                trial_name(run), v, i);
    }
}

/* Dot2's bound: one rounding of the result, and a second-order term in the terms' sizes. */
static void assert_results(const trial *run, const exact_sums *sums) {
    for (int r = 0; r < run->row->results; ++r) {
        const double expected = exact_result(sums, r, 1);
        const double slack = (1 + sums->roundings[r]) * DBL_EPSILON / 2 * fabs(expected) +
                             64 * DBL_EPSILON * DBL_EPSILON * sums->magnitude[r];
        REQUIRE(fabs(run->results[r] - expected) <= slack, "%s: result %d is %.17g, not %.17g",
                trial_name(run), r, run->results[r], expected);
    }
}

static void assert_matches_oracle(sinter_context *ctx, trial run) {
    trial_run(ctx, &run);
    exact_sums sums = {.dtype = run.dtype, .site_length = run.site};
    for (int64_t i = 0; i < run.length; ++i) {
        number before[ROW_VECTORS] = {0}, after[ROW_VECTORS] = {0};
        for (int v = 0; v < vector_count(run.row); ++v) {
            before[v] = run.before[v][i];
            after[v] = run.after[v][i];
        }
        assert_updates(&run, i, before, after);
        run.row->add_element(&sums, after, before);
    }
    assert_results(&run, &sums);
    trial_free(&run);
}

BACKEND_TEST(oracle, every_functor_type_and_layout) {
    random_source random = {7};
    int reductions = 0;
    FOR_EACH_FUNCTOR(row) {
        reductions += row->results > 0;
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (int round = 0; round < 2 * TRIAL_LAYOUTS; ++round) {
                const int64_t length = random_below(&random, round < TRIAL_LAYOUTS ? 300 : 7000);
                assert_matches_oracle(ctx, (trial){row, dtype, length, 1,
                                                   (trial_layout)(round % TRIAL_LAYOUTS),
                                                   .on_device = random_below(&random, 2),
                                                   .cancels = random_below(&random, 2)});
            }
            for (int64_t length = 0; length < 2; ++length)
                assert_matches_oracle(
                    ctx, (trial){row, dtype, length, 1, DENSE, .on_device = dtype % 2});
        }
    }
    cr_assert_eq(reductions, 29);
}

BACKEND_TEST(oracle, sites_of_many_lengths) {
    static const int64_t sites[] = {2, 3, 4, 5, 6, 8, 12, 13, 32, 100, 1500};
    random_source random = {8};
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            for (size_t s = 0; s < COUNT_OF(sites) && takes_site(row); ++s)
                for (trial_layout layout = DENSE; layout < TRIAL_LAYOUTS; ++layout) {
                    const int64_t count = 1 + random_below(&random, 9000 / sites[s]);
                    assert_matches_oracle(ctx, (trial){row, dtype, count * sites[s], sites[s],
                                                       layout, .on_device = s % 2});
                }
        }
    }
}

BACKEND_TEST(oracle, long_vectors) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        assert_matches_oracle(
            ctx, (trial){functor_named("axpy_cdot"), dtype, 300007, 1, DENSE, .cancels = true});
    }
    assert_matches_oracle(
        ctx, (trial){functor_named("axpy"), SINTER_C128, 600011, 1, DENSE, .on_device = true});
}
