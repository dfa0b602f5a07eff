/* Worked values that only a global reduction gives. */
#include "tests/mpi/library/launch.h"

#include <math.h>

/* Split number `code` of `length` elements: its digits say where each rank's part ends. Returns
   whether they rise, as they must. */
static bool numbered_split(int code, int length, part *own) {
    for (int rank = 0, first = 0; rank < launch.ranks; ++rank, code /= length + 1) {
        const int end = rank + 1 < launch.ranks ? code % (length + 1) : length;
        if (end < first)
            return false;
        if (rank == launch.rank)
            *own = (part){first, end - first};
        first = end;
    }
    return true;
}

enum { LENGTH = 4 };

/* Calls `check` on this rank's part of `values`, for every way to split them. */
static void on_every_split(sinter_context *ctx, const double values[LENGTH],
                           void (*check)(sinter_context *, const sinter_tensor *)) {
    placed whole = place_doubles(ctx, LENGTH, values);
    for (int code = 0; code < pow(LENGTH + 1, launch.ranks - 1); ++code) {
        part own = {0, 0};
        if (!numbered_split(code, LENGTH, &own))
            continue;
        describe("holding %" PRId64 " from element %" PRId64, own.count, own.first);
        double *first = own.count ? (double *)whole.view.data + own.first : NULL;
        const sinter_tensor x = sinter_vector(first, SINTER_F64, own.count);
        check(ctx, &x);
    }
    discard(&whole);
}

static void require_two(sinter_context *ctx, const sinter_tensor *x) {
    placed ones = place_doubles(ctx, x->shape[0], (double[LENGTH]){1, 1, 1, 1});
    double dot = 0, block = 0, sum = 0;
    OK(sinter_dot(ctx, x, &ones.view, &dot));
    OK(sinter_block_dot(ctx, 1, 1, x, &ones.view, &block));
    OK(sinter_sum(ctx, x, &sum));
    REQUIRE(dot == 2 && block == 2 && sum == 2, "dot %g, block dot %g, sum %g", dot, block, sum);
    discard(&ones);
}

RANK_CASE(error_terms_cross_ranks) {
    on_every_split(ctx, (double[]){1e16, 1, -1e16, 1}, require_two);
}

static void require_first_of_ties(sinter_context *ctx, const sinter_tensor *x) {
    double least = 0, most = 0;
    int64_t least_at = -1, most_at = -1;
    OK(sinter_max_loc(ctx, x, &most, &most_at));
    OK(sinter_min_loc(ctx, x, &least, &least_at));
    REQUIRE(most == 7 && most_at == 1, "maximum %g at %" PRId64, most, most_at);
    REQUIRE(least == 0 && signbit(least) && least_at == 0, "minimum %g at %" PRId64, least,
            least_at);
}

RANK_CASE(ties_give_the_first_global_index) {
    on_every_split(ctx, (double[]){-0.0, 7, 0, 7}, require_first_of_ties);
}

static void require_first_nan(sinter_context *ctx, const sinter_tensor *x) {
    double most = 0, size = 0;
    int64_t index = -1;
    OK(sinter_max_loc(ctx, x, &most, &index));
    OK(sinter_max_abs(ctx, x, &size));
    REQUIRE(isnan(most) && index == 1 && isnan(size), "%g at %" PRId64 ", %g", most, index, size);
}

RANK_CASE(nan_beats_every_ranks_maximum) {
    on_every_split(ctx, (double[]){9, NAN, INFINITY, NAN}, require_first_nan);
}

static void require_norm(sinter_context *ctx, const sinter_tensor *x, double expected) {
    double norm = 0;
    OK(sinter_norm2(ctx, x, &norm));
    REQUIRE(norm == expected, "norm2 is %a, not %a", norm, expected);
}

static void require_huge_norm(sinter_context *ctx, const sinter_tensor *x) {
    require_norm(ctx, x, 0x5p1000);
}

static void require_tiny_norm(sinter_context *ctx, const sinter_tensor *x) {
    require_norm(ctx, x, 0x5p-1000);
}

RANK_CASE(norm2_neither_overflows_nor_underflows) {
    on_every_split(ctx, (double[]){0x3p1000, 1, 0x1p-1000, -0x4p1000}, require_huge_norm);
    on_every_split(ctx, (double[]){0, 0x3p-1000, 0, 0x4p-1000}, require_tiny_norm);
}

/* Rank k has k sites, each with N(r) / N(x) = k^2, so a mean of the ranks' means would differ. */
RANK_CASE(the_heavy_quark_mean_counts_all_ranks_sites) {
    static const double means[MOST_RANKS] = {0, 1, 3, 6};
    const double k = launch.rank;
    placed x = place_doubles(ctx, 2 * launch.rank, (double[]){1, 1, 1, 1, 1, 1}),
           r = place_doubles(ctx, 2 * launch.rank, (double[]){k, k, k, k, k, k});
    double result[3];
    OK(sinter_heavy_quark_residual(ctx, 2, &x.view, &r.view, result));
    REQUIRE(result[0] == launch.ranks * (launch.ranks - 1) && result[2] == means[launch.ranks - 1],
            "N(x) is %g, and the mean %g", result[0], result[2]);
    discard(&x);
    discard(&r);
}

RANK_CASE(only_extremes_mind_if_all_ranks_are_empty) {
    const sinter_tensor nothing = sinter_vector(NULL, SINTER_F64, 0);
    double norm = 1, product = 0, value;
    int64_t index = 0;
    OK(sinter_norm2(ctx, &nothing, &norm));
    OK(sinter_product(ctx, &nothing, &product));
    OK(sinter_last_nonzero(ctx, &nothing, &index));
    REQUIRE(norm == 0 && product == 1 && index == -1, "%g, %g, %" PRId64, norm, product, index);
    REFUSED(sinter_min(ctx, &nothing, &value), "sinter_min");
    REFUSED(sinter_max_loc(ctx, &nothing, &value, &index), "sinter_max_loc");
}
