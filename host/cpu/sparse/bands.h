/* Finds bands in a matrix with 32-bit indices: groups of eight rows in which each row has the
   columns of the one before, plus one, as most rows of any stencil do. For x86-64 alone. */
#ifndef HOST_CPU_SPARSE_BANDS_H
#define HOST_CPU_SPARSE_BANDS_H

#include <sinter/functor/loop.h>

#include <immintrin.h>

enum { BAND_ROWS = 8 }; /* also the indices in a vector */

SINTER_INLINE SINTER_TARGET_AVX2 __m256i load_indices(const int32_t *indices) {
    return _mm256_loadu_si256((const __m256i *)indices);
}

SINTER_INLINE SINTER_TARGET_AVX2 __m256i row_lengths(const int32_t *offsets) {
    return _mm256_sub_epi32(load_indices(offsets + 1), load_indices(offsets));
}

/* Bits that are set where one of eight columns is not one less than the column `length` later. */
SINTER_INLINE SINTER_TARGET_AVX2 __m256i breaks_in_band(const int32_t *columns, int length) {
    return _mm256_xor_si256(_mm256_add_epi32(load_indices(columns), _mm256_set1_epi32(1)),
                            load_indices(columns + length));
}

/* Whether the group that begins at `offsets` is a band whose rows have that length. */
SINTER_INLINE SINTER_TARGET_AVX2 bool is_banded(const int32_t *offsets, const int32_t *columns,
                                                int length) {
    __m256i breaks = _mm256_xor_si256(row_lengths(offsets), _mm256_set1_epi32(length));
    if (!_mm256_testz_si256(breaks, breaks))
        return false;
    if (length == 0)
        return true;
    columns += offsets[0];
    if (length == 1) { /* a load of the next row's columns would pass the group's end */
        breaks = _mm256_xor_si256(load_indices(columns),
                                  _mm256_add_epi32(_mm256_set1_epi32(columns[0]),
                                                   _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
    } else {
        const int last = (BAND_ROWS - 1) * length - BAND_ROWS;
        breaks = breaks_in_band(columns + last, length);
        for (int at = 0; at < last; at += BAND_ROWS)
            breaks = _mm256_or_si256(breaks, breaks_in_band(columns + at, length));
    }
    return _mm256_testz_si256(breaks, breaks);
}

#endif
