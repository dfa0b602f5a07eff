#include "host/cpu/sparse/row_groups.h"

#ifdef __x86_64__

#include "host/cpu/sparse/bands.h"
#include "reductions/counts.h"

#include <cpuid.h>
#include <stdatomic.h>

/* A group is taken in square blocks: LANES entries of each of its LANES rows. */
enum { LANES = BAND_ROWS };

#define VECTOR_STEP static inline __attribute__((always_inline)) SINTER_TARGET_AVX512
#define UNROLLED _Pragma("GCC unroll 8")

/* AVX512-FP16 came with Sapphire Rapids. AMD's gathers are slow, and so are those of Intel's
   earlier cores since their fix for Downfall. */
bool gather_is_quick(void) {
    enum { UNKNOWN, SLOW, QUICK, EXTENDED_FEATURES = 7, FP16_BIT = 23 };
    static atomic_int known; /* asking takes microseconds in a virtual machine */
    int speed = atomic_load_explicit(&known, memory_order_relaxed);
    if (speed == UNKNOWN) {
        unsigned eax, ebx, ecx, edx = 0;
        __get_cpuid_count(EXTENDED_FEATURES, 0, &eax, &ebx, &ecx, &edx);
        speed = edx >> FP16_BIT & 1 ? QUICK : SLOW;
        atomic_store_explicit(&known, speed, memory_order_relaxed);
    }
    return speed == QUICK;
}

VECTOR_STEP void transpose(__m512d block[LANES]) {
    enum { EVEN_PAIRS = 0x88, ODD_PAIRS = 0xdd };
    __m512d twos[LANES], fours[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        twos[i] = _mm512_unpacklo_pd(block[i], block[i + 1]);
        twos[i + 1] = _mm512_unpackhi_pd(block[i], block[i + 1]);
    }
    UNROLLED for (int i = 0; i < LANES / 2; ++i) {
        const int at = i / 2 * 4 + i % 2;
        fours[at] = _mm512_shuffle_f64x2(twos[at], twos[at + 2], EVEN_PAIRS);
        fours[at + 2] = _mm512_shuffle_f64x2(twos[at], twos[at + 2], ODD_PAIRS);
    }
    UNROLLED for (int i = 0; i < LANES / 2; ++i) {
        block[i] = _mm512_shuffle_f64x2(fours[i], fours[i + 4], EVEN_PAIRS);
        block[i + 4] = _mm512_shuffle_f64x2(fours[i], fours[i + 4], ODD_PAIRS);
    }
}

VECTOR_STEP bool any_above(__m256i lengths, int limit) {
    return _mm256_cmpgt_epi32_mask(lengths, _mm256_set1_epi32(limit)) != 0;
}

/* The rows' k-th entries meet consecutive elements of x, which one load brings. */
VECTOR_STEP __m512d banded_sums(const int32_t *columns, const double *values, int64_t length,
                                const double *x) {
    __m512d sums = _mm512_setzero_pd();
    for (int64_t left = length; left > 0; left -= LANES, columns += LANES, values += LANES) {
        const __mmask8 present = left < LANES ? (__mmask8)((1U << left) - 1) : 0xff;
        const int64_t ahead = (LANES - 1) * (length - left) + ENTRIES_AHEAD;
        __m512d block[LANES];
        UNROLLED for (int row = 0; row < LANES; ++row) {
            block[row] = _mm512_maskz_loadu_pd(present, values + row * length);
        }
        transpose(block);
        UNROLLED for (int k = 0; k < LANES; ++k) {
            if (k == left)
                break;
            __builtin_prefetch(values + ahead + k * LANES);
            if (k % 2 == 0)
                __builtin_prefetch(columns + ahead + k * LANES);
            sums = _mm512_add_pd(sums, _mm512_mul_pd(block[k], _mm512_loadu_pd(x + columns[k])));
        }
    }
    return sums;
}

/* Takes banded groups from `row` on, and returns the row at which they end. */
VECTOR_STEP int64_t multiply_band_of(const csr_multiply_plan *plan, int64_t row, int64_t end,
                                     int length) {
    const int32_t *offsets = plan->matrix.offsets, *columns = plan->matrix.columns;
    const double *values = plan->matrix.values, *x = plan->x;
    double *y = plan->y;
    for (; row + LANES <= end && is_banded(offsets + row, columns, length); row += LANES)
        _mm512_storeu_pd(y + row,
                         banded_sums(columns + offsets[row], values + offsets[row], length, x));
    return row;
}

/* For the shortest rows, finding the addresses would cost as much as the sums. */
VECTOR_STEP int64_t multiply_band(const csr_multiply_plan *plan, int64_t row, int64_t end,
                                  int length) {
#define UNROLLED_FOR(known) \
    case known:             \
        return multiply_band_of(plan, row, end, known)
    switch (length) {
        UNROLLED_FOR(3);
        UNROLLED_FOR(4);
        UNROLLED_FOR(5);
        UNROLLED_FOR(6);
        UNROLLED_FOR(7);
        UNROLLED_FOR(8);
        UNROLLED_FOR(9);
    default:
        return length > CSR_SHORT_ROW ? row : multiply_band_of(plan, row, end, length);
    }
}

/* Every row costs as much as the longest. */
VECTOR_STEP bool is_worth_gathering(const int32_t *offsets) {
    const int limit = LANES + (offsets[LANES] - offsets[0]) / 4;
    return !any_above(row_lengths(offsets), limit < CSR_SHORT_ROW ? limit : CSR_SHORT_ROW);
}

/* A row that has ended adds zeros, which change no sum that began at +0. */
VECTOR_STEP __m512d gathered_sums(const int32_t *offsets, const int32_t *columns,
                                  const double *values, const double *x) {
    const __m256i lengths = row_lengths(offsets);
    __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m512d sums = _mm512_setzero_pd();
    for (int done = 0; any_above(lengths, done); done += LANES) {
        __m512d block[LANES];
        UNROLLED for (int row = 0; row < LANES; ++row) {
            const int64_t at = (int64_t)offsets[row] + done;
            const __mmask8 present =
                _mm256_cmplt_epi32_mask(places, _mm256_set1_epi32(offsets[row + 1] - offsets[row]));
            __builtin_prefetch(values + at + ENTRIES_AHEAD);
            if (row % 2 == 0)
                __builtin_prefetch(columns + at + ENTRIES_AHEAD);
            const __m512d met = _mm512_mask_i32gather_pd(
                _mm512_setzero_pd(), present, _mm256_maskz_loadu_epi32(present, columns + at), x,
                sizeof *x);
            block[row] = _mm512_mul_pd(_mm512_maskz_loadu_pd(present, values + at), met);
        }
        transpose(block);
        UNROLLED for (int k = 0; k < LANES; ++k) sums = _mm512_add_pd(sums, block[k]);
        places = _mm256_add_epi32(places, _mm256_set1_epi32(LANES));
    }
    return sums;
}

/* The rows before the group's last run of equal lengths, where a band might begin. */
VECTOR_STEP int odd_rows(const int32_t *offsets) {
    const unsigned differ = _mm256_cmpneq_epi32_mask(
        row_lengths(offsets), _mm256_set1_epi32(offsets[LANES] - offsets[LANES - 1]));
    return 31 - __builtin_clz(2 * differ + 1);
}

SINTER_TARGET_AVX512 void multiply_row_groups(const csr_multiply_plan *plan, int64_t first,
                                              int64_t end, bool may_gather, row_loop row_by_row) {
    enum { MOST_ROWS_UNSEEN = 256 };
    const csr_view *a = &plan->matrix;
    int64_t row = first, unseen = 0;
    while (row + LANES <= end) {
        const int32_t *group = (const int32_t *)a->offsets + row;
        const int odd = odd_rows(group);
        int64_t past = odd == 0 ? multiply_band(plan, row, end, group[1] - group[0]) : row;
        if (past == row && may_gather && odd != 1 && is_worth_gathering(group)) {
            _mm512_storeu_pd((double *)plan->y + row,
                             gathered_sums(group, a->columns, a->values, plan->x));
            past += LANES;
        }
        if (past > row) {
            unseen = 0;
        } else { /* each miss doubles the step, so that a search in vain costs little */
            past = least_of(row + (odd > unseen ? odd : unseen), end);
            row_by_row(plan, row, past);
            unseen = least_of(2 * unseen + 1, MOST_ROWS_UNSEEN);
        }
        row = past;
    }
    row_by_row(plan, row, end);
}

#endif
