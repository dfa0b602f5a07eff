/* Built-in and users' functors, against the oracle on the whole vectors. */
#include "tests/mpi/library/launch.h"
#include "tests/reduce/trial.h"
#include "tests/reference/twins.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static exact_sums sums_over_all_ranks(const trial *run, int64_t length) {
    const int vectors = vector_count(run->row);
    number *before[ROW_VECTORS], *after[ROW_VECTORS];
    for (int v = 0; v < vectors; ++v) {
        before[v] = gather_numbers(run->before[v], run->length);
        after[v] = gather_numbers(run->after[v], run->length);
    }
    exact_sums sums = {.dtype = run->dtype, .site_length = run->site};
    for (int64_t i = 0; i < length; ++i) {
        number old_values[ROW_VECTORS] = {0}, values[ROW_VECTORS] = {0};
        for (int v = 0; v < vectors; ++v) {
            old_values[v] = before[v][i];
            values[v] = after[v][i];
        }
        run->row->add_element(&sums, values, old_values);
    }
    for (int v = 0; v < vectors; ++v) {
        free(before[v]);
        free(after[v]);
    }
    return sums;
}

/* Updates are local, so they have the bits of a context without ranks. */
static void require_local_updates(const trial *run) {
    trial local = *run;
    trial_run(launch.alone, &local);
    for (int r = 0; r < run->row->results; ++r)
        local.results[r] = run->results[r];
    REQUIRE(trial_hash(&local, 0) == trial_hash(run, 0), "the updated vectors differ");
    trial_free(&local);
}

/* Ranks differ in their layouts and in where their results go. The bound is that of one rank: it
   has no room for a rounding of each rank's sum. */
static void require_oracle(sinter_context *ctx, const functor_row *row, sinter_dtype dtype,
                           split kind, random_source *random) {
    const int64_t site = takes_site(row) ? 1 + random_below(random, 13) : 1,
                  sites = 1 + random_below(random, random_below(random, 4) ? 200 : 9000 / site),
                  choice = random_below(random, 1000) + launch.rank;
    trial run = {row,
                 dtype,
                 own_part(kind, sites).count * site,
                 site,
                 (trial_layout)(choice % TRIAL_LAYOUTS),
                 .on_device = choice % 3 == 0,
                 .cancels = random_below(random, 2)};
    describe("%s, split %d", trial_name(&run), kind);
    trial_run(ctx, &run);
    require_local_updates(&run);
    const exact_sums sums = sums_over_all_ranks(&run, sites * site);
    for (int r = 0; r < row->results; ++r) {
        const double expected = exact_result(&sums, r, 1);
        const double slack = (1 + sums.roundings[r]) * DBL_EPSILON / 2 * fabs(expected) +
                             64 * DBL_EPSILON * DBL_EPSILON * sums.magnitude[r];
        REQUIRE(fabs(run.results[r] - expected) <= slack, "result %d is %.17g, not %.17g", r,
                run.results[r], expected);
    }
    require_same_on_all(run.results, sizeof run.results, "the results");
    record_bits(run.results, sizeof run.results);
    trial_free(&run);
}

REPRODUCIBLE_CASE(every_functor_matches_the_oracle) {
    random_source random = {1};
    int variant = 0;
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            FOR_EACH_SPLIT(kind) {
                if (is_sampled(variant++, 9))
                    require_oracle(ctx, row, dtype, kind, &random);
            }
        }
    }
}

REPRODUCIBLE_CASE(a_users_functor_with_sites_matches_the_oracle) {
    const functor_row twin = twin_of("heavy_quark_residual");
    random_source random = {2};
    FOR_EACH_SPLIT(kind) {
        require_oracle(ctx, &twin, SINTER_F64, kind, &random);
    }
}

// clang-format off
SINTER_FUNCTOR(survey, types(F64), reads(x), sums(mean), minima(least), maxima(most),
    hidden_sums(all),
    op(add_value(all, x); keep_min(least, x); keep_max(most, -x);),
    finish(mean = all / sites; most = most * 2 + 1;))
// clang-format on

/* x is above 0, so a 0 from an empty rank would win both extremes. */
REPRODUCIBLE_CASE(a_users_finish_hook_sees_the_global_totals_once) {
    enum { LENGTH = 101 };
    double values[LENGTH];
    for (int i = 0; i < LENGTH; ++i)
        values[i] = 5 + (37 * i + 11) % LENGTH; /* 5 to 105, shuffled */
    FOR_EACH_SPLIT(kind) {
        describe("split %d", kind);
        const part own = own_part(kind, LENGTH);
        placed x = place_doubles(ctx, own.count, values + own.first);
        double result[3];
        OK(survey(ctx, &x.view, result));
        REQUIRE(result[0] == 55 && result[1] == 5 && result[2] == -9, "%g, %g, %g", result[0],
                result[1], result[2]);
        record_bits(result, sizeof result);
        discard(&x);
    }
}
