#include "reductions/cpu/lanes.h"

#include <sinter/functor/loop.h>

SINTER_INLINE void merge_fixed(sinter_combine kind, int per_lane, int64_t count,
                               double *restrict lane_hi, double *restrict lane_lo,
                               const double *restrict hi, const double *restrict lo) {
    SINTER_NO_UNROLL /* unrolled first, it would not be vectorized */
        for (int64_t lane = 0; lane < count; ++lane) {
        sinter_pair sum = {lane_hi[lane], lane_lo[lane]};
        SINTER_UNROLL
        for (int k = 0; k < per_lane; ++k) {
            const sinter_pair term = {hi[lane * per_lane + k], lo[lane * per_lane + k]};
            sum = sinter_merge(kind, sum, term);
        }
        lane_hi[lane] = sum.hi;
        lane_lo[lane] = sum.lo;
    }
}

/* Short strips spread the prefetches, which stall the core when many come at once. */
enum { STRIP_LANES = 8, CACHE_LINE = 64 };

SINTER_INLINE void prefetch_for_strip(const tiles_ahead *ahead, int64_t lane) {
    enum { FOR_READING = 0, INTO_L2 = 2, STRIP_BYTES = STRIP_LANES * ORDER_PACK_BYTES };
    const int64_t offset = lane * ORDER_PACK_BYTES;
    for (int v = 0; v < ahead->next.count; ++v)
        for (int line = 0; line < STRIP_BYTES; line += CACHE_LINE)
            __builtin_prefetch(ahead->next.start[v] + offset + line);
    for (int v = 0; v < ahead->later.count; ++v)
        for (int line = 0; line < STRIP_BYTES; line += CACHE_LINE)
            __builtin_prefetch(ahead->later.start[v] + offset + line, FOR_READING, INTO_L2);
}

SINTER_INLINE void merge_and_prefetch(sinter_combine kind, int per_lane, int64_t count,
                                      lane_sums *lanes, const double *hi, const double *lo,
                                      const tiles_ahead *ahead) {
    int64_t lane = 0;
    for (; lane + STRIP_LANES <= count; lane += STRIP_LANES) {
        prefetch_for_strip(ahead, lane);
        merge_fixed(kind, per_lane, STRIP_LANES, lanes->hi + lane, lanes->lo + lane,
                    hi + lane * per_lane, lo + lane * per_lane);
    }
    merge_fixed(kind, per_lane, count - lane, lanes->hi + lane, lanes->lo + lane,
                hi + lane * per_lane, lo + lane * per_lane);
}

/* The unrolled loop turns `kind` and `per_lane` into constants, so that each variant vectorizes. */
#define DEFINE_MERGE(name, target)                                                                \
    static target void name(lane_sums *lanes, sinter_combine kind, int count, int per_lane,       \
                            const double *hi, const double *lo, const tiles_ahead *ahead) {       \
        SINTER_UNROLL                                                                             \
        for (int variant = 0; variant < 9; ++variant)                                             \
            if ((int)kind == variant / 3 && per_lane == 1 << variant % 3)                         \
                merge_and_prefetch((sinter_combine)(variant / 3), 1 << variant % 3, count, lanes, \
                                   hi, lo, ahead);                                                \
    }
DEFINE_MERGE(merge_baseline, )
DEFINE_MERGE(merge_avx2, SINTER_TARGET_AVX2)
DEFINE_MERGE(merge_avx512, SINTER_TARGET_AVX512)

static const tiles_ahead nothing = {0};

/* Each of the first `count` lanes merges `per_lane` consecutive terms. */
static void merge_terms(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count,
                        int per_lane, const double *hi, const double *lo,
                        const tiles_ahead *ahead) {
    (simd == SINTER_SIMD_AVX512 ? merge_avx512
     : simd == SINTER_SIMD_AVX2 ? merge_avx2
                                : merge_baseline)(lanes, kind, count, per_lane, hi, lo, ahead);
}

void lanes_merge_chunk(sinter_simd simd, lane_sums *sums, const sinter_signature *signature,
                       int per_lane, const sinter_chunk *chunk, const tiles_ahead *ahead) {
    const int sites = (int)chunk->sites, lanes = (sites + per_lane - 1) / per_lane;
    for (int r = 0; chunk->used_mask >> r; ++r) {
        if (!(chunk->used_mask >> r & 1))
            continue;
        const sinter_combine kind = sinter_kind_of(*signature, r);
        for (int site = sites; site < lanes * per_lane; ++site) {
            chunk->hi[r][site] = sinter_identity(kind).hi;
            chunk->lo[r][site] = sinter_identity(kind).lo;
        }
        merge_terms(simd, &sums[r], kind, lanes, per_lane, chunk->hi[r], chunk->lo[r], ahead);
        ahead = &nothing;
    }
}

void lanes_clear(lane_sums *lanes, sinter_combine kind, int count) {
    const sinter_pair identity = sinter_identity(kind);
    for (int lane = 0; lane < count; ++lane) {
        lanes->hi[lane] = identity.hi;
        lanes->lo[lane] = identity.lo;
    }
}

sinter_pair lanes_total(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int count) {
    if (count == 0)
        return sinter_identity(kind);
    for (int half = ORDER_LANES / 2; half > 0; half /= 2) {
        if (count <= half)
            continue;
        merge_terms(simd, lanes, kind, count - half, 1, lanes->hi + half, lanes->lo + half,
                    &nothing);
        count = half;
    }
    return (sinter_pair){lanes->hi[0], lanes->lo[0]};
}

sinter_pair lanes_combine_blocks(sinter_simd simd, sinter_combine kind, int lanes, int blocks,
                                 const sinter_pair *totals) {
    const int count = blocks < lanes ? blocks : lanes;
    lane_sums sums;
    for (int lane = 0; lane < count; ++lane) {
        sinter_pair sum = totals[lane];
        for (int block = lane + lanes; block < blocks; block += lanes)
            sum = sinter_merge(kind, sum, totals[block]);
        sums.hi[lane] = sum.hi;
        sums.lo[lane] = sum.lo;
    }
    return lanes_total(simd, &sums, kind, count);
}
