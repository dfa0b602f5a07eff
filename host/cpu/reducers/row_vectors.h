/* How the loops over rows read one: as whole vectors, and then a last one that ends with the row.
 */
#ifndef HOST_CPU_REDUCERS_ROW_VECTORS_H
#define HOST_CPU_REDUCERS_ROW_VECTORS_H

#include "host/cpu/reducers/row_loops.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Every processor that has AVX2 has F16C. */
#define ROW_TARGET __attribute__((target("avx2,f16c")))
#define ROW_INLINE SINTER_INLINE ROW_TARGET

enum { CACHE_LINE = 64, PREFETCH_DISTANCE = 4096 };

typedef struct row_cut {
    int whole_bytes, tail_bytes; /* the tail has 1 to VECTOR_BYTES */
    __m256i tail_mask;           /* its bytes in the last vector */
} row_cut;

ROW_INLINE row_cut cut_row(int bytes) {
    const int tail = (bytes - 1) % VECTOR_BYTES + 1;
    const __m256i bytes_after =
        _mm256_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
                        21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
    return (row_cut){bytes - tail, tail,
                     _mm256_cmpgt_epi8(_mm256_set1_epi8((char)tail), bytes_after)};
}

/* gcc would repeat a plain load for each use, which is slow across a cache line. */
ROW_INLINE __m256i vector_at(const char *bytes) {
    return _mm256_lddqu_si256((const __m256i *)bytes);
}

ROW_INLINE __m256i last_vector(const char *row, const row_cut *cut) {
    return vector_at(row + (cut->whole_bytes + cut->tail_bytes - VECTOR_BYTES));
}

/* Keeps memory busy while a row ends, which the processor's own prefetcher does not. */
ROW_INLINE void prefetch_beyond(const char *bytes) {
    __builtin_prefetch(bytes + PREFETCH_DISTANCE);
}

ROW_INLINE __m256i repeated(int width, uint64_t bits) {
    return width == 1   ? _mm256_set1_epi8((char)bits)
           : width == 2 ? _mm256_set1_epi16((short)bits)
           : width == 4 ? _mm256_set1_epi32((int)bits)
                        : _mm256_set1_epi64x((long long)bits);
}

#endif
#endif
