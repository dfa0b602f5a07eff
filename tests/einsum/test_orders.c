/* Which order a plan takes. */
#include "tests/einsum/sample.h"

#include <math.h>
#include <string.h>

static double operations_of(const sample *s, int64_t limit, const int *order) {
    sinter_einsum_plan *plan = sample_plan(s, limit, order);
    const double operations = plan ? einsum_info_of(plan).operations : INFINITY;
    sinter_einsum_destroy(plan);
    return operations;
}

/* Each number below the product of C(n, 2), for n from count down, stands for one order. */
static bool order_numbered(int number, int count, int *order) {
    int left[SINTER_EINSUM_MAX_INPUTS];
    for (int t = 0; t < count; ++t)
        left[t] = t;
    for (int n = count; n > 1; --n) {
        int a = number % (n * (n - 1) / 2), b = 1;
        number /= n * (n - 1) / 2;
        while (a >= b)
            a -= b++;
        *order++ = left[a];
        *order++ = left[b];
        left[a] = 2 * count - n;
        left[b] = left[n - 1];
    }
    return number == 0;
}

Test(cpu_orders, are_the_best_of_all_under_any_limit) {
    sinter_context *ctx = open_backend("cpu:1");
    static const sample_types mixes[] = {{SINTER_C128, SINTER_C128, SINTER_C128, 0},
                                         {SINTER_C128, SINTER_C128, SINTER_F64, 5},
                                         {SINTER_F16, SINTER_F16, SINTER_F16, 0}};
    random_source random = {6};
    int constrained = 0;
    for (int round = 0; round < 60; ++round) {
        char spec[SPEC_BYTES];
        random_spec(&random, 4 + round % 2, 7, spec);
        sample *s = mixed_sample_open(ctx, &random, mixes[round % 3], spec,
                                      "a=3 b=9 c=4 d=7 e=12 f=5", true);
        const double unlimited = operations_of(s, -1, NULL);
        for (int64_t limit = 512; limit < 1 << 16; limit *= 3) {
            double least = INFINITY;
            int order[2 * SINTER_EINSUM_MAX_INPUTS];
            for (int number = 0; order_numbered(number, s->count, order); ++number)
                least = fmin(least, operations_of(s, limit, order));
            REQUIRE(operations_of(s, limit, NULL) == least, "%s within %d", spec, (int)limit);
            constrained += least > unlimited && least < INFINITY;
        }
        sample_close(s);
    }
    cr_assert(constrained > 0, "no limit changed an order");
    sinter_context_destroy(ctx);
}

/* The textbook's table for a chain of matrices, which shares nothing with the library. */
static double cheapest_chain(const int *extents, int count) {
    double least[SINTER_EINSUM_MAX_INPUTS][SINTER_EINSUM_MAX_INPUTS] = {{0}};
    for (int length = 1; length < count; ++length)
        for (int first = 0, last = length; last < count; ++first, ++last) {
            least[first][last] = INFINITY;
            for (int cut = first; cut < last; ++cut)
                least[first][last] = fmin(
                    least[first][last], least[first][cut] + least[cut + 1][last] +
                                            extents[first] * extents[cut + 1] * extents[last + 1]);
        }
    return least[0][count - 1];
}

Test(cpu_orders, of_matrix_chains_cost_what_the_textbook_says) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFG";
    sinter_context *ctx = open_backend("cpu:1");
    random_source random = {7};
    for (int count = 2; count <= SINTER_EINSUM_MAX_INPUTS; ++count) {
        char spec[SPEC_BYTES], text[SPEC_BYTES], *spec_end = spec, *text_end = text;
        int extents[MOST_TENSORS];
        for (int t = 0; t <= count; ++t) {
            extents[t] = 10 + (int)random_below(&random, 20);
            text_end += sprintf(text_end, "%c=%d ", letters[t], extents[t]);
            spec_end += t < count ? sprintf(spec_end, "%s%.2s", t ? "," : "", letters + t)
                                  : sprintf(spec_end, "->a%c", letters[t]);
        }
        sample *s = sample_open(ctx, &random, SINTER_F32, spec, text, true);
        const double ratio = operations_of(s, -1, NULL) / cheapest_chain(extents, count);
        REQUIRE(ratio >= 1 && ratio <= (count <= 10 ? 1 : 1.5), "%d cost %g times", count, ratio);
        sample_close(s);
    }
    sinter_context_destroy(ctx);
}

/* Summing over i first needs room. Two inputs can do without, and then report the longer way. */
BACKEND_TEST(orders, report_the_work_that_a_tight_limit_leaves) {
    const double i = 100, j = 128, k = 90, l = 2;
    const char *extents = "i=100 j=128 k=90 l=2";
    random_source random = {12};
    sample *two = sample_open(ctx, &random, SINTER_F64, "ij,jk->k", extents, true),
           *three = sample_open(ctx, &random, SINTER_F64, "ij,jk,kl->l", extents, true);
    cr_assert_eq(operations_of(two, -1, NULL), i * j + j * k);
    cr_assert_eq(operations_of(two, 0, NULL), i * j * k);
    for (int64_t limit = 0; limit <= 4096; limit += 256) {
        const double operations = operations_of(three, limit, NULL);
        cr_assert_eq(operations, limit < 2048 ? INFINITY : i * j + j * k + k * l, "within %d",
                     (int)limit);
    }
    sample_close(two);
    sample_close(three);
}

BACKEND_TEST(orders, can_be_given_and_read_back) {
    random_source random = {8};
    sample *s = sample_open(ctx, &random, SINTER_F64, "ij,jk,kl,l->i", "i=5 j=6 k=7 l=8", true);
    const int wasteful[] = {0, 1, 4, 2, 3, 5};
    sinter_einsum_plan *given = sample_plan(s, -1, wasteful), *found = sample_plan(s, -1, NULL);
    const sinter_einsum_info info = einsum_info_of(given);
    cr_assert(info.pairs == 3 && memcmp(info.order, wasteful, sizeof wasteful) == 0);
    cr_assert(info.operations == 5 * 6 * 7 + 5 * 7 * 8 + 5 * 8);
    cr_assert(operations_of(s, -1, einsum_info_of(found).order) == 7 * 8 + 6 * 7 + 5 * 6);
    OK(sinter_einsum_run(ctx, given, sinter_real(1), s->inputs, sinter_real(0), s->output));
    sample_check(s, 1, 0);
    sample_close(s); /* the context frees the plans */
}
