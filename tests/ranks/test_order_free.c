/* On ranks, no sum or extreme depends on the order or the grouping of its terms. One rank shows
   that, since its lanes, blocks and threads group the terms as ranks would. */
#include "reductions/share.h"
#include "tests/reduce/trial.h"
#include "tests/reference/long_sum.h"
#include "tests/reference/slices.h"
#include "tests/reference/twins.h"
#include "tests/support/lone_rank.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static sinter_context *open_lone_rank(const char *device) {
    sinter_ranks ranks = SINTER_RANKS_INIT;
    set_lone_gather(&ranks);
    sinter_context *rank = NULL;
    OK(sinter_context_create_rank(device, &ranks, &rank));
    return rank;
}

/* The back end under test, and CPUs with each instruction set and other counts of threads. */
enum { RANKS = 4 };

static void open_ranks(const sinter_context *ctx, sinter_context *ranks[RANKS]) {
    ranks[0] = open_lone_rank(sinter_context_device(ctx));
    ranks[1] = open_lone_rank("cpu:1");
    setenv("SINTER_NO_AVX512", "1", 1);
    ranks[2] = open_lone_rank("cpu:3");
    setenv("SINTER_PORTABLE", "1", 1);
    ranks[3] = open_lone_rank("cpu:7");
}

#define ORDER_FREE_TEST(name)                       \
    static void name(sinter_context *ranks[RANKS]); \
    BACKEND_TEST(order_free, name) {                \
        sinter_context *ranks[RANKS];               \
        open_ranks(ctx, ranks);                     \
        name(ranks);                                \
        for (int r = 0; r < RANKS; ++r)             \
            sinter_context_destroy(ranks[r]);       \
    }                                               \
    static void name(sinter_context *ranks[RANKS])

static bool have_same_bits(double a, double b) {
    return hash_bytes(0, &a, sizeof a) == hash_bytes(0, &b, sizeof b);
}

static void shuffle(random_source *random, double *values, int64_t count) {
    for (int64_t i = count - 1; i > 0; --i) {
        const int64_t other = random_below(random, i + 1);
        const double moved = values[other];
        values[other] = values[i];
        values[i] = moved;
    }
}

static arrangement some_arrangement(random_source *random, int64_t count) {
    return random_below(random, 2) ? dense(count)
                                   : spaced(count, random_below(random, 2) ? 1 : -2, 1);
}

/* Shuffles the terms for each rank, and adds them as a sum, a dot and a block dot. */
static double sum_in_many_orders(sinter_context *ranks[RANKS], random_source *random, double *terms,
                                 int64_t count) {
    double *ones = must_allocate(count, sizeof *ones), first = 0;
    for (int64_t i = 0; i < count; ++i)
        ones[i] = 1;
    for (int r = 0; r < RANKS; ++r) {
        shuffle(random, terms, count);
        placed x = place_raw(ranks[r], SINTER_F64, some_arrangement(random, count), terms);
        placed y = place_doubles(ranks[r], count, ones);
        double got[3];
        OK(sinter_sum(ranks[r], &x.view, &got[0]));
        OK(sinter_dot(ranks[r], &x.view, &y.view, &got[1]));
        OK(sinter_block_dot(ranks[r], 1, 1, &x.view, &y.view, &got[2]));
        first = r == 0 ? got[0] : first;
        for (int call = 0; call < 3; ++call)
            REQUIRE(have_same_bits(got[call], first),
                    "%" PRId64 " terms: call %d on rank %d gives %a, but the first %a", count, call,
                    r, got[call], first);
        discard(&x);
        discard(&y);
    }
    free(ones);
    return first;
}

static void require_within_bound(double got, const double *terms, int64_t count) {
    long_sum exact = {{0}};
    double largest = 0;
    for (int64_t i = 0; i < count; ++i) {
        long_sum_add(&exact, terms[i]);
        largest = fmax(largest, fabs(terms[i]));
    }
    const double bound = ldexp(largest, -100) * (double)count;
    REQUIRE(long_sum_nearest(exact, -bound) <= got && got <= long_sum_nearest(exact, bound),
            "%" PRId64 " terms up to %a sum to %a, not %a", count, largest,
            long_sum_nearest(exact, 0), got);
}

/* Below 2^highest. A third lie within a few units of a power of two, where slices round up. */
static double random_term(random_source *random, int highest, int spread) {
    const uint64_t bits = random_bits(random);
    const double fraction =
        bits % 3 ? (double)(bits >> 11) * 0x1p-53 : 1 - (double)(1 + (bits >> 62)) * 0x1p-53;
    const double size = bits % 11 ? fraction : 0.5;
    return ldexp(bits & 8 ? size : -size, highest - (int)random_below(random, spread));
}

/* The large terms cancel, so that the result shows the last bits that are kept. */
static double *cancelling_terms(random_source *random, int64_t count, int highest, int spread) {
    double *terms = must_allocate(count, sizeof *terms);
    for (int64_t i = 0; i < count; ++i)
        terms[i] = i % 2 && fabs(terms[i - 1]) > ldexp(1, highest - spread / 2 - 1)
                       ? -terms[i - 1]
                       : random_term(random, highest, spread);
    return terms;
}

ORDER_FREE_TEST(sums_keep_their_bits_and_their_bound_at_every_exponent) {
    static const int spreads[] = {1, 3, 60, 130, 250, 2100};
    random_source random = {1};
    uint64_t hash = 0;
    for (int highest = DBL_MAX_EXP; highest > DBL_MIN_EXP - DBL_MANT_DIG; highest -= 3) {
        const int64_t count = 1 + random_below(&random, random_below(&random, 6) ? 40 : 5000);
        double *terms = cancelling_terms(&random, count, highest,
                                         spreads[random_below(&random, COUNT_OF(spreads))]);
        const double sum = sum_in_many_orders(ranks, &random, terms, count);
        require_within_bound(sum, terms, count);
        hash = hash_bytes(hash, &sum, sizeof sum);
        free(terms);
    }
    cr_assert_eq(hash, UINT64_C(0xcbec0e592f31b49a), "the sums changed: %#" PRIx64, hash);
}

/* Most threads and blocks see none of the few large terms, and so keep lower bins than the rest. */
ORDER_FREE_TEST(long_sums_keep_their_bits_around_a_few_large_terms) {
    enum { COUNT = 600001 };
    random_source random = {2};
    for (int gap = 40; gap <= 160; gap += 40) {
        double *terms = cancelling_terms(&random, COUNT, 0, 100);
        terms[1] = -(terms[0] = ldexp(1, gap));
        require_within_bound(sum_in_many_orders(ranks, &random, terms, COUNT), terms, COUNT);
        free(terms);
    }
}

static const struct worked_sum {
    double terms[5], sum;
} worked_sums[] = {
    {{DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX},
    {{DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX, 0x1p910}, 0x1p910},
    {{-DBL_MAX, -DBL_MAX}, -INFINITY},
    {{DBL_MAX, 0x1p970}, INFINITY},
    {{DBL_MAX, 0x1p970, -0x1p920}, DBL_MAX},
    {{1, 0x1p-53}, 1},
    {{1, 0x1p-53, 0x1p-100}, 1 + 0x1p-52},
    {{-1, -0x1p-52, -0x1p-53}, -1 - 0x1p-51},
    {{-1, -0x1p-52, -0x1p-53, 0x1p-100}, -1 - 0x1p-52},
    {{0x1p-1074, 0x1p-1074, 0x1p-1074}, 0x3p-1074},
    {{DBL_MIN, -0x1p-1074}, DBL_MIN - 0x1p-1074},
    {{-0.0, -0.0, -0.0, -0.0, -0.0}, 0},
    {{INFINITY, -DBL_MAX, -DBL_MAX, INFINITY}, INFINITY},
    {{-INFINITY, 1}, -INFINITY},
    {{INFINITY, -INFINITY, 1}, NAN},
    {{-NAN, INFINITY}, NAN},
};

ORDER_FREE_TEST(sums_round_to_nearest_and_take_infinities_and_nan) {
    random_source random = {3};
    for (size_t w = 0; w < COUNT_OF(worked_sums); ++w)
        for (int64_t count = COUNT_OF(worked_sums->terms); count < 100000; count *= 21) {
            double *terms = must_allocate(count, sizeof *terms);
            memcpy(terms, worked_sums[w].terms, sizeof worked_sums[w].terms);
            const double sum = sum_in_many_orders(ranks, &random, terms, count);
            REQUIRE(have_same_bits(sum, worked_sums[w].sum), "sum %zu among %" PRId64 " is %a", w,
                    count, sum);
            free(terms);
        }
}

ORDER_FREE_TEST(a_sum_over_one_rank_is_its_value) {
    double values[] = {DBL_MAX, -DBL_MAX, 0x1p-1074, -0.1, 0x1p17, -0x1p17, -INFINITY, NAN},
           sums[COUNT_OF(values)];
    memcpy(sums, values, sizeof sums);
    OK(sinter_sum_over_ranks(ranks[0], COUNT_OF(sums), sums));
    for (size_t v = 0; v < COUNT_OF(values); ++v)
        REQUIRE(have_same_bits(sums[v], values[v]), "%a became %a", values[v], sums[v]);
}

/* Every slice of this term is as large as can be, and a GPU's threads get all that they can hold.
 */
ORDER_FREE_TEST(no_count_of_terms_overflows) {
    const double term = -0x1p17;
    const int64_t count = is_gpu(ranks[0]) ? INT64_C(1) << 33 : 1 << 22;
    placed x = place_doubles(ranks[0], 1, &term);
    sinter_tensor repeated = x.view;
    repeated.shape[0] = count;
    repeated.strides[0] = 0;
    double sum;
    OK(sinter_sum(ranks[0], &repeated, &sum));
    cr_assert_eq(sum, term * (double)count, "the sum is %a", sum);
    repeated.shape[0] = INT64_C(1) << 40;
    if (is_gpu(ranks[0]))
        REFUSED(sinter_sum(ranks[0], &repeated, &sum), "this rank has 1099511627776 terms");
    discard(&x);
}

/* No memory holds so many, so a share is merged with itself. */
Test(cpu_order_free, a_share_has_room_for_2_to_the_52_terms) {
    static const double terms[] = {-0x1p17, 0x1.ffffffffffffdp16, 0x1.8p-35, -0.1, 0x1p-1074};
    for (size_t t = 0; t < COUNT_OF(terms); ++t) {
        rank_share share = share_of_value(SINTER_SUM, terms[t]);
        for (int doublings = 1; doublings <= 52; ++doublings) {
            share = shares_merged(SINTER_SUM, share, share);
            REQUIRE(share_result(SINTER_SUM, share) == ldexp(terms[t], doublings), "2^%d times %a",
                    doublings, terms[t]);
        }
    }
}

// clang-format off
SINTER_FUNCTOR(survey_sites, types(F64), sites(site), reads(x), sums(s), minima(least), maxima(most),
    op(add_value(s, x); keep_min(least, x); keep_max(most, x);))
// clang-format on

static void survey(sinter_context *rank, random_source *random, int64_t site, const double *values,
                   int64_t count, double results[3]) {
    placed x = place_raw(rank, SINTER_F64, some_arrangement(random, count), values);
    OK(survey_sites(rank, site, &x.view, results));
    discard(&x);
}

/* Each site's hi is 0, and its lo holds the whole term. */
ORDER_FREE_TEST(a_site_that_cancels_keeps_its_error_term) {
    enum { SITES = 3000 };
    random_source random = {4};
    double values[SITES][3], results[3];
    for (int highest = -1000; highest < 1000; highest += 190) {
        double *terms = cancelling_terms(&random, SITES, highest, 130);
        const double expected = sum_in_many_orders(ranks, &random, terms, SITES);
        for (int s = 0; s < SITES; ++s)
            memcpy(values[s], (double[]){0x1p1020, terms[s], -0x1p1020}, sizeof values[s]);
        for (int r = 0; r < RANKS; ++r) {
            survey(ranks[r], &random, 3, *values, 3 * SITES, results);
            REQUIRE(have_same_bits(results[0], expected), "%a, not %a", results[0], expected);
        }
        free(terms);
    }
}

ORDER_FREE_TEST(extremes_tell_the_zeros_apart_and_keep_nan) {
    static const struct {
        double most_values, one_value, least, most;
    } cases[] = {{0, -0.0, -0.0, 0},
                 {-0.0, 0, -0.0, 0},
                 {-3, -0x1p-1074, -3, -0x1p-1074},
                 {INFINITY, DBL_MAX, DBL_MAX, INFINITY},
                 {-INFINITY, -INFINITY, -INFINITY, -INFINITY},
                 {INFINITY, -NAN, NAN, NAN},
                 {-INFINITY, NAN, NAN, NAN}};
    enum { MOST_VALUES = 20000 };
    random_source random = {5};
    double values[MOST_VALUES], results[3];
    for (size_t c = 0; c < COUNT_OF(cases); ++c)
        for (int64_t count = 2; count <= MOST_VALUES; count *= 10)
            for (int r = 0; r < RANKS; ++r) {
                for (int64_t i = 0; i < count; ++i)
                    values[i] = cases[c].most_values;
                values[random_below(&random, count)] = cases[c].one_value;
                survey(ranks[r], &random, 1, values, count, results);
                REQUIRE(have_same_bits(results[1], cases[c].least) &&
                            have_same_bits(results[2], cases[c].most),
                        "case %zu among %" PRId64 ": %a and %a", c, count, results[1], results[2]);
            }
}

/* Its real and imaginary parts must have the bits that the same terms give as doubles. */
static void require_sum_of_type(sinter_context *ranks[RANKS], random_source *random,
                                sinter_dtype dtype, int64_t count) {
    const int parts = is_complex_type(dtype) ? 2 : 1;
    const sinter_dtype real = dtype == SINTER_C64 ? SINTER_F32 : parts == 2 ? SINTER_F64 : dtype;
    const size_t bytes = sinter_dtype_size(real);
    char *elements = must_allocate(count * parts, bytes);
    double expected[2] = {0}, got[2] = {0};
    for (int part = 0; part < parts; ++part) {
        double *terms = cancelling_terms(random, count, dtype == SINTER_F16 ? 15 : 120, 250);
        for (int64_t i = 0; i < count; ++i) {
            char *element = elements + (size_t)(i * parts + part) * bytes;
            store_float(real, terms[i], element);
            terms[i] = load_float(real, element);
        }
        expected[part] = sum_in_many_orders(ranks, random, terms, count);
        require_within_bound(expected[part], terms, count);
        free(terms);
    }
    for (int64_t stride = 1; stride <= 2; ++stride) {
        placed x = place_raw(ranks[0], dtype, spaced(count, stride, 0), elements);
        OK(sinter_sum(ranks[0], &x.view, got));
        REQUIRE(got[0] == expected[0] && got[1] == expected[1], "%" PRId64 " of %s: %a, not %a",
                count, sinter_dtype_name(dtype), got[0], expected[0]);
        discard(&x);
    }
    free(elements);
}

ORDER_FREE_TEST(sums_take_every_floating_type) {
    random_source random = {6};
    for (sinter_dtype dtype = SINTER_F16; dtype <= SINTER_C128; ++dtype)
        for (int64_t count = 3; count < 30000; count *= 19)
            require_sum_of_type(ranks, &random, dtype, count);
}

static uint64_t hash_of(sinter_context *rank, trial run) {
    trial_run(rank, &run);
    const uint64_t hash = trial_hash(&run, 0);
    trial_free(&run);
    return hash;
}

static uint64_t hash_on_all(sinter_context *ranks[RANKS], const functor_row *row,
                            sinter_dtype dtype) {
    trial run = {row, dtype, .length = 6006, .site = takes_site(row) ? 6 : 1, .cancels = true};
    const uint64_t expected = hash_of(ranks[1], run);
    for (int r = 2; r < RANKS; ++r)
        REQUIRE(hash_of(ranks[r], run) == expected, "%s on rank %d", trial_name(&run), r);
    for (run.layout = DENSE; run.layout < TRIAL_LAYOUTS; ++run.layout) {
        run.on_device = run.layout % 2;
        REQUIRE(hash_of(ranks[0], run) == expected, "%s", trial_name(&run));
    }
    return expected;
}

/* tests/mpi holds these results against the oracle. */
ORDER_FREE_TEST(every_functor_has_the_same_bits_in_every_layout) {
    uint64_t hash = 0;
    FOR_EACH_FUNCTOR(row) {
        FOR_EACH_FLOAT_TYPE(dtype) {
            const uint64_t own = row->results > 0 ? hash_on_all(ranks, row, dtype) : 0;
            hash = hash_bytes(hash, &own, sizeof own);
        }
    }
    cr_assert_eq(hash, UINT64_C(0xcb440a79a52cc563), "results changed: %#" PRIx64, hash);
}

ORDER_FREE_TEST(a_users_functor_has_the_bits_of_its_built_in_twin) {
    static const char *const names[] = {"axpy_sqnorm", "heavy_quark_residual"};
    for (size_t n = 0; n < COUNT_OF(names); ++n) {
        const functor_row twin = twin_of(names[n]);
        cr_assert_eq(hash_on_all(ranks, &twin, SINTER_F64),
                     hash_on_all(ranks, functor_named(names[n]), SINTER_F64), "%s", names[n]);
    }
}

typedef struct block_case {
    int nx, ny;
    int64_t length, stride;
    int shift;
} block_case;

enum { MOST_VECTORS = 20, MOST_SUMS = 2 * 5 * 6 };

/* The second half of y nearly cancels the first in every dot with an x. */
static number *block_vector(random_source *random, sinter_dtype dtype, int64_t length, bool is_y) {
    number *values = random_numbers(random, dtype, 50, length);
    for (int64_t i = 0; i < length / 2; ++i)
        if (cabs(values[i]) > 0x1p-45)
            values[length - 1 - i] = is_y ? -values[i] : values[i];
    return values;
}

static void require_bits_of_dots(sinter_context *ranks[RANKS], random_source *random,
                                 const block_case *c, sinter_dtype dtype) {
    placed own[MOST_VECTORS], rivals[MOST_VECTORS];
    sinter_tensor views[MOST_VECTORS];
    for (int v = 0; v < c->nx + c->ny; ++v) {
        number *values = block_vector(random, dtype, c->length, v >= c->nx);
        own[v] = place(ranks[0], dtype, spaced(c->length, c->stride, c->shift), values);
        rivals[v] = place(ranks[1], dtype, dense(c->length), values);
        views[v] = own[v].view;
        free(values);
    }
    double dots[MOST_SUMS], cdots[MOST_SUMS], expected[2];
    OK(sinter_block_dot(ranks[0], c->nx, c->ny, views, views + c->nx, dots));
    OK(sinter_block_cdot(ranks[0], c->nx, c->ny, views, views + c->nx, cdots));
    for (int pair = 0; pair < c->nx * c->ny; ++pair) {
        OK(sinter_cdot(ranks[1], &rivals[pair / c->ny].view, &rivals[c->nx + pair % c->ny].view,
                       expected));
        REQUIRE(dots[pair] == expected[0] && cdots[2 * pair] == expected[0] &&
                    cdots[2 * pair + 1] == expected[1],
                "%s, pair %d of %d x %d", sinter_dtype_name(dtype), pair, c->nx, c->ny);
    }
    for (int v = 0; v < c->nx + c->ny; ++v) {
        discard(&own[v]);
        discard(&rivals[v]);
    }
}

ORDER_FREE_TEST(block_dots_have_the_bits_of_dots) {
    static const block_case blocks[] = {{1, 1, 3, 1, 0},    {16, 1, 5001, 1, 0},
                                        {1, 19, 901, 1, 0}, {4, 4, 40003, 1, 0},
                                        {5, 6, 2500, 1, 1}, {2, 3, 2500, -2, 0}};
    random_source random = {7};
    for (size_t b = 0; b < COUNT_OF(blocks); ++b)
        FOR_EACH_FLOAT_TYPE(dtype) {
            require_bits_of_dots(ranks, &random, &blocks[b], dtype);
        }
}
