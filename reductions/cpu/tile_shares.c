#include "reductions/cpu/tile_shares.h"

#include "reductions/counts.h"
#include "reductions/cpu/levels.h"

#include <string.h>

_Static_assert(sizeof(part_shares) <= REDUCE_SCRATCH_BYTES, "the scratch memory holds them");
_Static_assert(2 * TILE_SITES <= MOST_SLICES, "a tile's pairs make a short sum");

/* Short strips spread the prefetches, which stall the core when many come at once. */
enum { STRIP_TERMS = 16, CACHE_LINE = 64 };

typedef struct tile_terms {
    double *hi, *lo;
    int count; /* whole strips */
    const tile_starts *next;
} tile_terms;

static const tile_starts nothing = {0};

/* The part of the next tiles that corresponds to the strip that begins at term `first`. */
SINTER_INLINE void prefetch_for_strip(const tile_starts *next, int lines, int first) {
    for (int v = 0; v < next->count; ++v)
        for (int line = 0; line < lines; ++line)
            __builtin_prefetch(next->start[v] + (first / STRIP_TERMS * lines + line) * CACHE_LINE);
}

SINTER_INLINE int lines_for_a_strip(const tile_terms *tile) {
    return tile->next->count > 0 ? TILE_BYTES / CACHE_LINE * STRIP_TERMS / tile->count : 0;
}

/* Finds the bins of `sum` for its top. They are right if every hi fits the top, and every lo the
   bin below, which is nearly always so. */
SINTER_INLINE void cut_pairs(const tile_terms *tile, short_sum *sum, bool *all_fit) {
    enum { LANES = 8 };
    const double *hi = tile->hi, *lo = tile->lo;
    const double upper = bin_cutter(sum->top, 0), middle = bin_cutter(sum->top, 1),
                 lower = bin_cutter(sum->top, 2);
    const int lines = lines_for_a_strip(tile);
    uint64_t uppers[LANES] = {0}, middles[LANES] = {0}, lowers[LANES] = {0}, changed[LANES] = {0};
    for (int first = 0; first < tile->count; first += STRIP_TERMS) {
        prefetch_for_strip(tile->next, lines, first);
        SINTER_NO_UNROLL /* unrolled first, it would not be vectorized */
            for (int64_t lane = 0; lane < LANES; ++lane) {
            SINTER_UNROLL
            for (int64_t at = 0; at < STRIP_TERMS; at += LANES) {
                double value = hi[first + at + lane], error = lo[first + at + lane];
                const uint64_t value_slice = cut_slice(upper, &value);
                const uint64_t error_slice = cut_slice(middle, &error);
                changed[lane] |= value_slice ^ sinter_f64_bits(upper);
                changed[lane] |= error_slice ^ sinter_f64_bits(middle);
                uppers[lane] += value_slice;
                middles[lane] += cut_slice(middle, &value) + error_slice;
                lowers[lane] += cut_slice(lower, &value) + cut_slice(lower, &error);
            }
        }
    }
    const uint64_t count = (uint64_t)tile->count;
    uint64_t totals[KEPT_BINS] = {-count * sinter_f64_bits(upper),
                                  -(2 * count) * sinter_f64_bits(middle),
                                  -(2 * count) * sinter_f64_bits(lower)};
    uint64_t changed_bits = 0;
    SINTER_NO_UNROLL
    for (int lane = 0; lane < LANES; ++lane) {
        totals[0] += uppers[lane];
        totals[1] += middles[lane];
        totals[2] += lowers[lane];
        changed_bits |= changed[lane];
    }
    for (int depth = 0; depth < KEPT_BINS; ++depth)
        sum->bins[depth] = (int64_t)totals[depth];
    *all_fit = !slice_misfit(changed_bits);
}
AT_EACH_SIMD_LEVEL(cut_pairs, (const tile_terms *tile, short_sum *sum, bool *all_fit),
                   (tile, sum, all_fit))

SINTER_INLINE void find_extreme(sinter_combine kind, const double *values, int count,
                                uint64_t *standing) {
    uint64_t best = *standing;
    for (int i = 0; i < count; ++i) {
        const uint64_t candidate = standing_of(kind, values[i]);
        best = candidate < best ? candidate : best;
    }
    *standing = best;
}
AT_EACH_SIMD_LEVEL(find_extreme,
                   (sinter_combine kind, const double *values, int count, uint64_t *standing),
                   (kind, values, count, standing))

static int top_for_all(sinter_simd simd, const double *values, int count) {
    uint64_t least = UINT64_MAX, greatest = UINT64_MAX;
    find_extreme_at[simd](SINTER_MINIMUM, values, count, &least);
    find_extreme_at[simd](SINTER_MAXIMUM, values, count, &greatest);
    return tops_merged(top_for(value_of_standing(SINTER_MINIMUM, least)),
                       top_for(value_of_standing(SINTER_MAXIMUM, greatest)));
}

/* Raises the top to what the terms need, and cuts each lo as if it were a hi. */
static short_sum cut_any_pairs(sinter_simd simd, const tile_terms *tile, int least_top) {
    static const double zeros[TILE_SITES];
    for (int i = 0; i < tile->count; ++i)
        tile->lo[i] = term_of_lo(tile->lo[i]);
    short_sum sum = short_sum_of_nothing();
    short_sum_raise(&sum, tops_merged(least_top, top_for_all(simd, tile->lo, tile->count)));
    short_sum_raise(&sum, top_for_all(simd, tile->hi, tile->count));
    for (int half = 0; half < 2 && top_is_finite(sum.top); ++half) {
        double *values = half == 0 ? tile->hi : tile->lo;
        for (int i = 0; i < tile->count && term_scale(sum.top) != 1; ++i)
            values[i] *= term_scale(sum.top);
        short_sum part = sum;
        bool all_fit;
        cut_pairs_at[simd](&(tile_terms){values, (double *)zeros, tile->count, &nothing}, &part,
                           &all_fit);
        for (int depth = 0; depth < KEPT_BINS; ++depth)
            sum.bins[depth] += part.bins[depth];
    }
    return sum;
}

static void add_tile(sinter_simd simd, binned_sum *total, const tile_terms *tile) {
    /* Two terms tell most tiles' top, which saves a pass over the first. */
    short_sum sum = {
        .top = tops_merged(total->top,
                           tops_merged(top_for(tile->hi[0]), top_for(tile->hi[tile->count / 2])))};
    bool all_fit = false;
    if (sum.top < HIGHEST_TOP)
        cut_pairs_at[simd](tile, &sum, &all_fit);
    const binned_sum part = binned_sum_of_short(all_fit ? sum : cut_any_pairs(simd, tile, sum.top));
    *total = binned_sums_merged(total, &part);
}

static void keep_extreme(sinter_simd simd, sinter_combine kind, uint64_t *standing,
                         const tile_terms *tile) {
    enum { LONG_STRIP_TERMS = 8 * STRIP_TERMS };
    const int lines = lines_for_a_strip(tile);
    for (int first = 0; first < tile->count; first += LONG_STRIP_TERMS) {
        const int count = (int)least_of(LONG_STRIP_TERMS, tile->count - first);
        for (int strip = first; strip < first + count; strip += STRIP_TERMS)
            prefetch_for_strip(tile->next, lines, strip);
        find_extreme_at[simd](kind, tile->hi + first, count, standing);
    }
}

void shares_merge_chunk(sinter_simd simd, rank_share *shares, const sinter_signature *signature,
                        const sinter_chunk *chunk, const tile_starts *next) {
    const int count = (int)divide_up(chunk->sites, STRIP_TERMS) * STRIP_TERMS;
    for (int r = 0; chunk->used_mask >> r; ++r) {
        if (!(chunk->used_mask >> r & 1))
            continue;
        const sinter_combine kind = sinter_kind_of(*signature, r);
        const tile_terms tile = {chunk->hi[r], chunk->lo[r], count, next};
        for (int64_t site = chunk->sites; site < count; ++site) {
            tile.hi[site] = sinter_identity(kind).hi;
            tile.lo[site] = sinter_identity(kind).lo;
        }
        if (kind == SINTER_SUM)
            add_tile(simd, &shares[r].sum, &tile);
        else
            keep_extreme(simd, kind, &shares[r].standing, &tile);
        next = &nothing;
    }
}

void part_shares_store(part_shares *all, int64_t part, int64_t parts, const rank_share *shares,
                       int count) {
    if (part == 0)
        all->parts = parts;
    memcpy(all->of[part], shares, (size_t)count * sizeof *shares);
}

rank_share part_shares_merged(const part_shares *all, sinter_combine kind, int index) {
    rank_share total = all->of[0][index];
    for (int64_t part = 1; part < all->parts; ++part)
        total = shares_merged(kind, total, all->of[part][index]);
    return total;
}
