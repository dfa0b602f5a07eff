/* No level may saturate a 16-bit sum, so AVX2 widens its bytes and never uses vpmaddubsw. */
#include "host/cpu/quantized/panels.h"

#include "reductions/counts.h"

#include <sinter/functor/loop.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

SINTER_INLINE int16_t widened(char byte, int flip) {
    return (int16_t)(((uint8_t)byte ^ flip) - flip);
}

SINTER_INLINE void widen_row(const char *restrict from, int64_t step, int64_t depth, int flip,
                             int16_t *restrict to) {
    static const int places[PANEL_GROUP] = {0, 2, 1, 3};
    int64_t k = 0;
    for (; k + PANEL_GROUP <= depth; k += PANEL_GROUP) {
        SINTER_UNROLL
        for (int i = 0; i < PANEL_GROUP; ++i)
            to[k + places[i]] = widened(from[(k + i) * step], flip);
    }
    for (int i = 0; i < PANEL_GROUP && k < depth; ++i)
        to[k + places[i]] = (int16_t)(k + i < depth ? widened(from[(k + i) * step], flip) : 0);
}

static void pack_halves(const qgemm_plan *plan, const char *from, int64_t depth, slab_row *to) {
    const int flip = plan->a.is_signed ? 0x80 : 0;
    if (plan->a.depth_stride == 1)
        widen_row(from, 1, depth, flip, to->halves);
    else
        widen_row(from, plan->a.depth_stride, depth, flip, to->halves);
}

static void multiply_baseline(const panel_product *p) {
    const int flip = p->b_is_signed ? 0x80 : 0;
    for (int64_t row = 0; row < p->rows; ++row) {
        uint32_t *restrict sums = p->sums[row] + p->column;
        if (!p->adds)
            memset(sums, 0, PANEL_COLUMNS * sizeof *sums);
        for (int64_t group = 0; group < p->groups; ++group) {
            const int16_t *a = p->a[row].halves + group * PANEL_GROUP;
            const char *restrict b = p->b + group * GROUP_BYTES;
            for (int n = 0; n < PANEL_COLUMNS; ++n, b += PANEL_GROUP)
                sums[n] += (uint32_t)(a[0] * widened(b[0], flip) + a[2] * widened(b[1], flip) +
                                      a[1] * widened(b[2], flip) + a[3] * widened(b[3], flip));
        }
    }
}

#ifdef __x86_64__

/* Runs `kernel` on MOST rows at a time, with the count of rows and b's sign as constants. */
#define FOR_ROWS(MOST, kernel, p, ...)                         \
    for (int64_t row = 0; row < (p)->rows; row += (MOST)) {    \
        const int64_t count = least_of(MOST, (p)->rows - row); \
        SINTER_UNROLL                                          \
        for (int rows = 1; rows <= (MOST); ++rows) {           \
            if (rows == count && (p)->b_is_signed)             \
                kernel(rows, true, p, row, __VA_ARGS__);       \
            else if (rows == count)                            \
                kernel(rows, false, p, row, __VA_ARGS__);      \
        }                                                      \
    }

SINTER_INLINE int32_t word_at(const void *bytes, int64_t index) {
    return (int32_t)load_bits(4, bytes, index);
}

enum { AVX2_ROWS = 4, AVX2_VECTORS = 2, AVX2_LANES = 8 }; /* 8 sums and 4 of b in 16 registers */

SINTER_TARGET_AVX2 SINTER_INLINE void rows_avx2(int rows, bool b_is_signed, const panel_product *p,
                                                int64_t row, int column) {
    __m256i sums[AVX2_ROWS][AVX2_VECTORS];
    uint32_t(*to)[STRETCH_COLUMNS] = p->sums + row;
    const slab_row *a = p->a + row;
    const int64_t first = p->column + column;
    SINTER_UNROLL
    for (int i = 0; i < rows * AVX2_VECTORS; ++i)
        sums[i / 2][i % 2] = p->adds ? _mm256_loadu_si256((__m256i *)&to[i / 2][first] + i % 2)
                                     : _mm256_setzero_si256();
    const char *b = p->b + column * PANEL_GROUP;
    for (int64_t group = 0; group < p->groups; ++group, b += GROUP_BYTES) {
        SINTER_UNROLL
        for (int is_odd = 0; is_odd < 2; ++is_odd) {
            __m256i halves[AVX2_VECTORS];
            SINTER_UNROLL
            for (int v = 0; v < AVX2_VECTORS; ++v) {
                const __m256i bytes = _mm256_loadu_si256((const __m256i *)b + v);
                const __m256i high = is_odd ? bytes : _mm256_slli_epi16(bytes, 8);
                halves[v] = b_is_signed ? _mm256_srai_epi16(high, 8) : _mm256_srli_epi16(high, 8);
            }
            SINTER_UNROLL
            for (int r = 0; r < rows; ++r) {
                const __m256i pair = _mm256_set1_epi32(word_at(a[r].halves, 2 * group + is_odd));
                SINTER_UNROLL
                for (int v = 0; v < AVX2_VECTORS; ++v) {
                    sums[r][v] = _mm256_add_epi32(sums[r][v], _mm256_madd_epi16(pair, halves[v]));
                    __asm__("" : "+x"(sums[r][v])); /* or gcc regroups the sums, and spills */
                }
            }
        }
    }
    SINTER_UNROLL
    for (int i = 0; i < rows * AVX2_VECTORS; ++i)
        _mm256_storeu_si256((__m256i *)&to[i / 2][first] + i % 2, sums[i / 2][i % 2]);
}

SINTER_TARGET_AVX2 static void multiply_avx2(const panel_product *p) {
    for (int column = 0; column < PANEL_COLUMNS; column += AVX2_VECTORS * AVX2_LANES)
        FOR_ROWS(AVX2_ROWS, rows_avx2, p, column)
}

TARGET_VNNI static void pack_bytes(const qgemm_plan *plan, const char *from, int64_t depth,
                                   slab_row *to) {
    const uint8_t flip = plan->a.is_signed == plan->b.is_signed ? 0x80 : 0;
    const int64_t step = plan->a.depth_stride;
    for (int64_t k = 0; k < depth && step == 1; k += 64) {
        const __mmask64 inside = ~UINT64_C(0) >> (64 - least_of(64, depth - k));
        _mm512_storeu_si512(to->bytes + k,
                            _mm512_xor_si512(_mm512_maskz_loadu_epi8(inside, from + k),
                                             _mm512_set1_epi8((char)flip)));
    }
    for (int64_t k = 0; k < depth && step != 1; ++k)
        to->bytes[k] = (uint8_t)from[k * step] ^ flip;
    for (int64_t k = depth; k % PANEL_GROUP; ++k)
        to->bytes[k] = 0;
}

enum { VNNI_ROWS = 6, VNNI_VECTORS = 4 }; /* 24 sums and 4 of b in 32 registers */

/* gcc 12 copies the sums around the intrinsic for this. */
#define ADD_DOTS(sums, unsigned_bytes, signed_bytes) \
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(unsigned_bytes), "v"(signed_bytes))

TARGET_VNNI SINTER_INLINE void rows_vnni(int rows, bool b_is_signed, const panel_product *p,
                                         int64_t row, int64_t first) {
    __m512i sums[VNNI_ROWS][VNNI_VECTORS];
    uint32_t(*to)[STRETCH_COLUMNS] = p->sums + row;
    const slab_row *a = p->a + row;
    SINTER_UNROLL
    for (int r = 0; r < rows; ++r) {
        SINTER_UNROLL
        for (int v = 0; v < VNNI_VECTORS; ++v)
            sums[r][v] =
                p->adds ? _mm512_loadu_si512((__m512i *)&to[r][first] + v) : _mm512_setzero_si512();
    }
    /* A panel's row of c has a cache line for each byte of an element. */
    for (int r = 0; r < rows && p->results; ++r)
        for (int line = 0; line < p->result_bytes; ++line)
            __builtin_prefetch(p->results[row + r] + first * p->result_bytes + line * PANEL_COLUMNS,
                               0, 2);
    const char *b = p->b;
    for (int64_t group = 0; group < p->groups; ++group, b += GROUP_BYTES) {
        __m512i bytes[VNNI_VECTORS];
        SINTER_UNROLL
        for (int v = 0; v < VNNI_VECTORS; ++v)
            bytes[v] = _mm512_loadu_si512((const __m512i *)b + v);
        SINTER_UNROLL
        for (int r = 0; r < rows; ++r) {
            const __m512i four = _mm512_set1_epi32(word_at(a[r].bytes, group));
            SINTER_UNROLL
            for (int v = 0; v < VNNI_VECTORS; ++v)
                ADD_DOTS(sums[r][v], b_is_signed ? four : bytes[v], b_is_signed ? bytes[v] : four);
        }
    }
    SINTER_UNROLL
    for (int r = 0; r < rows; ++r) {
        SINTER_UNROLL
        for (int v = 0; v < VNNI_VECTORS; ++v)
            _mm512_storeu_si512((__m512i *)&to[r][first] + v, sums[r][v]);
    }
}

TARGET_VNNI static void multiply_vnni(const panel_product *p) {
    FOR_ROWS(VNNI_ROWS, rows_vnni, p, p->column)
}

#endif

const panel_loops *panel_loops_for(sinter_simd level) {
    static const panel_loops table[SINTER_SIMD_LEVELS] = {
        {pack_halves, multiply_baseline, false},
#ifdef __x86_64__
        {pack_halves, multiply_avx2, false},
        {pack_bytes, multiply_vnni, true},
#endif
    };
    return &table[level];
}
