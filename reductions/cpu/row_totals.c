#include "reductions/cpu/row_totals.h"

#include "reductions/counts.h"
#include "reductions/cpu/levels.h"

#include <string.h>

enum { LAST_QUADS = SINTER_TERMS_PADDING / ROW_QUAD }; /* which are folded without a loop */

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define DEFINE_SUM(Real)                                                                          \
    SINTER_INLINE Real Real##_sum(Real *quads, int count) { \
        int left = (count + SINTER_TERMS_PADDING - 1) / SINTER_TERMS_PADDING * LAST_QUADS;              \
        while (left > LAST_QUADS) {                                                               \
            const int half = 1 << (31 - __builtin_clz((unsigned)left - 1));                       \
            SINTER_INDEPENDENT for (int64_t q = 0; q < left - half; ++q)                          \
                quads[q] += quads[q + half];                                                      \
            left = half;                                                                          \
        }                                                                                         \
        Real last[LAST_QUADS];                                                                    \
        memcpy(last, quads, sizeof last);                                                         \
        SINTER_UNROLL for (int level = 1; level <= 4; ++level)                                    \
            SINTER_UNROLL for (int q = 0; q < LAST_QUADS >> level; ++q)                           \
                last[q] += last[q + (LAST_QUADS >> level)];                                       \
        return last[0];                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
_Static_assert(LAST_QUADS == 1 << 4, "four levels fold the last quads");
DEFINE_SUM(sinter_f32)
DEFINE_SUM(sinter_f64)

SINTER_INLINE void find_sum(int real_bytes, void *quads, int count, double *sum) {
    *sum =
        real_bytes == sizeof(float) ? sinter_f32_sum(quads, count) : sinter_f64_sum(quads, count);
}

AT_EACH_SIMD_LEVEL(find_sum, (int real_bytes, void *quads, int count, double *sum),
                   (real_bytes, quads, count, sum))

static double real_at(int real_bytes, const void *reals, int64_t i) {
    return real_bytes == sizeof(float) ? ((const float *)reals)[i] : ((const double *)reals)[i];
}

double segment_total(sinter_simd simd, sinter_combine kind, int real_bytes, void *terms,
                     int count) {
    if (kind != SINTER_SUM)
        return real_at(real_bytes, terms, 0);
    double sum = 0;
    if (count > 0)
        find_sum_at[simd](real_bytes, terms, count, &sum);
    return sum;
}

double merge_segments(sinter_combine kind, int real_bytes, const void *totals, int64_t segments) {
    double lanes[ROW_MERGE_LANES];
    int left = (int)least_of(segments, ROW_MERGE_LANES);
    lanes[0] = sinter_identity(kind).hi;
    for (int64_t s = 0; s < segments; ++s) {
        const double total = real_at(real_bytes, totals, s);
        double *lane = &lanes[s % ROW_MERGE_LANES];
        *lane = s < ROW_MERGE_LANES ? total : row_merge(kind, *lane, total);
    }
    for (int half = ROW_MERGE_LANES / 2; half > 0; half /= 2)
        for (; left > half; --left)
            lanes[left - 1 - half] = row_merge(kind, lanes[left - 1 - half], lanes[left - 1]);
    return lanes[0];
}
