#include "reductions/cpu/row_totals.h"

#include "reductions/counts.h"
#include "reductions/cpu/levels.h"

#include <string.h>

enum { LAST_QUADS = ROW_TERMS_PADDING / ROW_QUAD }; /* which are folded without a loop */

/* The extremes compare bits as integers, since those loops vectorize and NaN needs no test of its
   own. Signed integers order the positive numbers, and unsigned ones the negative numbers. */
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define DEFINE_TOTALS(Real, Signed, Unsigned)                                                     \
    SINTER_INLINE Real Real##_sum(Real *restrict terms, int count, Real *restrict quads) { \
        int left = (count + ROW_TERMS_PADDING - 1) / ROW_TERMS_PADDING * LAST_QUADS;              \
        for (int i = count; i < left * ROW_QUAD; ++i)                                             \
            terms[i] = 0;                                                                         \
        for (int64_t q = 0; q < left; ++q)                                                        \
            quads[q] = (terms[4 * q] + terms[4 * q + 1]) + (terms[4 * q + 2] + terms[4 * q + 3]); \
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
    }                                                                                             \
                                                                                                  \
    SINTER_INLINE Real Real##_extreme(sinter_combine kind, const Real *terms, int count) { \
        const Signed first = (Signed)Real##_bits(terms[0]);                                       \
        Signed most_positive = first, least = first;                                              \
        Unsigned most_negative = (Unsigned)first;                                                 \
        for (int i = 0; i < count; ++i) {                                                         \
            const Signed bits = (Signed)Real##_bits(terms[i]);                                    \
            most_positive = bits > most_positive ? bits : most_positive;                          \
            most_negative = (Unsigned)bits > most_negative ? (Unsigned)bits : most_negative;      \
            least = bits < least ? bits : least;                                                  \
        }                                                                                         \
        const Real high = Real##_of_bits((Unsigned)most_positive), low = Real##_of_bits(most_negative); \
        if (high != high || low != low)                                                           \
            return (Real)NAN;                                                                     \
        /* Where all have one sign, `least` is the one that is nearest to 0. */                   \
        const Real ends = (Real)row_merge(kind, high, low);                                       \
        return (Real)row_merge(kind, ends, Real##_of_bits((Unsigned)least));                      \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
_Static_assert(LAST_QUADS == 1 << 4, "four levels fold the last quads");
DEFINE_TOTALS(sinter_f32, int32_t, uint32_t)
DEFINE_TOTALS(sinter_f64, int64_t, uint64_t)

SINTER_INLINE void find_total(sinter_combine kind, int real_bytes, void *terms, int count,
                              void *quads, double *total) {
    if (real_bytes == sizeof(float))
        *total = kind == SINTER_SUM ? sinter_f32_sum(terms, count, quads)
                                    : sinter_f32_extreme(kind, terms, count);
    else
        *total = kind == SINTER_SUM ? sinter_f64_sum(terms, count, quads)
                                    : sinter_f64_extreme(kind, terms, count);
}

AT_EACH_SIMD_LEVEL(find_total,
                   (sinter_combine kind, int real_bytes, void *terms, int count, void *quads,
                    double *total),
                   (kind, real_bytes, terms, count, quads, total))

double segment_total(sinter_simd simd, sinter_combine kind, int real_bytes, void *terms, int count,
                     void *quads) {
    double total = sinter_identity(kind).hi;
    if (count > 0)
        find_total_at[simd](kind, real_bytes, terms, count, quads, &total);
    return total;
}

double merge_segments(sinter_combine kind, int real_bytes, const void *totals, int64_t segments) {
    double lanes[ROW_MERGE_LANES];
    int left = (int)least_of(segments, ROW_MERGE_LANES);
    lanes[0] = sinter_identity(kind).hi;
    for (int64_t s = 0; s < segments; ++s) {
        const double total =
            real_bytes == sizeof(float) ? ((const float *)totals)[s] : ((const double *)totals)[s];
        double *lane = &lanes[s % ROW_MERGE_LANES];
        *lane = s < ROW_MERGE_LANES ? total : row_merge(kind, *lane, total);
    }
    for (int half = ROW_MERGE_LANES / 2; half > 0; half /= 2)
        for (; left > half; --left)
            lanes[left - 1 - half] = row_merge(kind, lanes[left - 1 - half], lanes[left - 1]);
    return lanes[0];
}
