#include "reductions/cpu/lanes.h"

#include "reductions/cpu/loop.h"

SINTER_ALWAYS_INLINE void merge_fixed(sinter_combine kind, int per_lane, int64_t count,
                                      double *restrict lane_hi, double *restrict lane_lo,
                                      const double *restrict hi, const double *restrict lo) {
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

/* Turns `kind` and `per_lane` into constants, so that each of the loops vectorizes. */
SINTER_ALWAYS_INLINE void merge_any(sinter_combine kind, int per_lane, int count, double *lane_hi,
                                    double *lane_lo, const double *hi, const double *lo) {
    SINTER_UNROLL
    for (int variant = 0; variant < 9; ++variant) {
        const sinter_combine fixed_kind = (sinter_combine)(variant / 3);
        const int fixed_per_lane = 1 << variant % 3;
        if (kind == fixed_kind && per_lane == fixed_per_lane)
            merge_fixed(fixed_kind, fixed_per_lane, count, lane_hi, lane_lo, hi, lo);
    }
}

SINTER_TARGET_AVX2 static void merge_avx2(sinter_combine kind, int per_lane, int count,
                                          double *lane_hi, double *lane_lo, const double *hi,
                                          const double *lo) {
    merge_any(kind, per_lane, count, lane_hi, lane_lo, hi, lo);
}

SINTER_TARGET_AVX512 static void merge_avx512(sinter_combine kind, int per_lane, int count,
                                          double *lane_hi, double *lane_lo, const double *hi,
                                          const double *lo) {
    merge_any(kind, per_lane, count, lane_hi, lane_lo, hi, lo);
}

void lanes_merge_terms(sinter_simd simd, lane_sums *lanes, sinter_combine kind, int first,
                       int count, int per_lane, const double *hi, const double *lo) {
    if (simd == SINTER_SIMD_AVX512)
        merge_avx512(kind, per_lane, count, lanes->hi + first, lanes->lo + first, hi, lo);
    else if (simd == SINTER_SIMD_AVX2)
        merge_avx2(kind, per_lane, count, lanes->hi + first, lanes->lo + first, hi, lo);
    else
        merge_any(kind, per_lane, count, lanes->hi + first, lanes->lo + first, hi, lo);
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
        lanes_merge_terms(simd, lanes, kind, 0, count - half, 1, lanes->hi + half,
                          lanes->lo + half);
        count = half;
    }
    return (sinter_pair){lanes->hi[0], lanes->lo[0]};
}
