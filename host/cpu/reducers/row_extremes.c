/* A first pass along a row finds its greatest key. A second finds the first element that has it, if
   the index is wanted, or the key does not tell the element's bits. */
#include "host/cpu/reducers/row_vectors.h"

#ifdef __x86_64__

enum { STRETCH_BYTES = 2 * CACHE_LINE }; /* what the first pass takes at a time */

/* The keys of F32 and F64 are floats, and all others are signed integers. Both zeros have equal
   keys, and NaN is looked for separately. */
typedef struct keying {
    int width;
    bool is_float;
    __m256i toggled;  /* the bits that turn an unsigned order into a signed one, or reverse it */
    __m256i infinity; /* of a 16-bit float */
} keying;

ROW_INLINE __m256i half_magnitudes(__m256i elements) {
    return elements & repeated(2, INT16_MAX);
}

ROW_INLINE __m256i keys_of(keying type, __m256i elements) {
    const __m256i toggled = elements ^ type.toggled;
    return type.is_float && type.width == 2 ? _mm256_sign_epi16(half_magnitudes(elements), toggled)
                                            : toggled;
}

/* All ones where either has NaN. */
ROW_INLINE __m256i nans_in(keying type, __m256i a, __m256i b) {
    if (!type.is_float)
        return _mm256_setzero_si256();
    if (type.width == 2)
        return _mm256_cmpgt_epi16(_mm256_max_epi16(half_magnitudes(a), half_magnitudes(b)),
                                  type.infinity);
    return type.width == 4 ? (__m256i)_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_UNORD_Q)
                           : (__m256i)_mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_UNORD_Q);
}

ROW_INLINE __m256i greater(keying type, __m256i a, __m256i b) {
    if (type.width <= 2)
        return type.width == 1 ? _mm256_max_epi8(a, b) : _mm256_max_epi16(a, b);
    if (type.width == 4)
        return type.is_float ? (__m256i)_mm256_max_ps((__m256)a, (__m256)b)
                             : _mm256_max_epi32(a, b);
    return (__m256i)(type.is_float ? _mm256_max_pd((__m256d)a, (__m256d)b)
                                   : _mm256_blendv_pd((__m256d)a, (__m256d)b,
                                                      (__m256d)_mm256_cmpgt_epi64(b, a)));
}

ROW_INLINE __m256i equal(keying type, __m256i a, __m256i b) {
    if (type.width <= 2)
        return type.width == 1 ? _mm256_cmpeq_epi8(a, b) : _mm256_cmpeq_epi16(a, b);
    if (type.width == 4)
        return type.is_float ? (__m256i)_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_EQ_OQ)
                             : _mm256_cmpeq_epi32(a, b);
    return type.is_float ? (__m256i)_mm256_cmp_pd((__m256d)a, (__m256d)b, _CMP_EQ_OQ)
                         : _mm256_cmpeq_epi64(a, b);
}

/* The greatest of the keys, in every lane. */
ROW_INLINE __m256i greatest(keying type, __m256i keys) {
    keys = greater(type, keys, _mm256_permute2x128_si256(keys, keys, 1));
    keys = greater(type, keys, _mm256_alignr_epi8(keys, keys, 8));
    if (type.width <= 4)
        keys = greater(type, keys, _mm256_alignr_epi8(keys, keys, 4));
    if (type.width <= 2)
        keys = greater(type, keys, _mm256_alignr_epi8(keys, keys, 2));
    return type.width == 1 ? greater(type, keys, _mm256_alignr_epi8(keys, keys, 1)) : keys;
}

typedef struct summit {
    __m256i keys, nans;
    __m256i left; /* for each lane, the bytes that the row had left when its key last rose */
} summit;

ROW_INLINE __m256i greater_in_line(keying type, const char *line, __m256i *nans) {
    const __m256i a = vector_at(line), b = vector_at(line + VECTOR_BYTES);
    prefetch_beyond(line);
    *nans |= nans_in(type, a, b);
    return greater(type, keys_of(type, a), keys_of(type, b));
}

/* Only lanes of 32 bits or more have room to count. */
ROW_INLINE void rise(keying type, bool counts, summit *top, __m256i keys, __m256i left) {
    const __m256i risen = greater(type, top->keys, keys);
    if (counts)
        top->left = (__m256i)_mm256_blendv_ps((__m256)left, (__m256)top->left,
                                              (__m256)equal(type, risen, top->keys));
    top->keys = risen;
}

/* The row's first element stands in for whatever precedes the tail. */
ROW_INLINE summit climb(keying type, bool counts, const char *row, const row_cut *cut) {
    const __m256i first = repeated(type.width, load_bits(type.width, row, 0));
    const __m256i tail = _mm256_blendv_epi8(first, last_vector(row, cut), cut->tail_mask);
    __m256i left = repeated(4, (uint64_t)cut->whole_bytes), rest = keys_of(type, tail);
    summit top = {keys_of(type, first), nans_in(type, tail, tail), left};
    int at = 0;
    for (; at + STRETCH_BYTES <= cut->whole_bytes; at += STRETCH_BYTES) {
        const __m256i near = greater_in_line(type, row + at, &top.nans);
        const __m256i far = greater_in_line(type, row + at + CACHE_LINE, &top.nans);
        rise(type, counts, &top, greater(type, near, far), left);
        left = _mm256_sub_epi32(left, repeated(4, STRETCH_BYTES));
    }
    for (; at < cut->whole_bytes; at += VECTOR_BYTES) {
        const __m256i elements = vector_at(row + at);
        prefetch_beyond(row + at);
        rest = greater(type, rest, keys_of(type, elements));
        top.nans |= nans_in(type, elements, elements);
    }
    rise(type, counts, &top, rest, left);
    return top;
}

/* Where the first stretch that has the greatest key begins. */
ROW_INLINE int first_stretch(keying type, const summit *top, __m256i key, const row_cut *cut) {
    const __m256i left = top->left & equal(type, top->keys, key);
    return cut->whole_bytes - _mm256_cvtsi256_si32(greatest((keying){.width = 4}, left));
}

/* A bit for each byte of the elements that have the key, or that are NaN if there is none. */
ROW_INLINE uint64_t hits_in(keying type, __m256i elements, const __m256i *key) {
    return (uint32_t)_mm256_movemask_epi8(key ? equal(type, keys_of(type, elements), *key)
                                              : nans_in(type, elements, elements));
}

/* The row has a hit, and none before byte `at`. */
ROW_INLINE int first_hit(keying type, const char *row, const row_cut *cut, const __m256i *key,
                         int at) {
    for (; at + CACHE_LINE <= cut->whole_bytes; at += CACHE_LINE) {
        const uint64_t hits = hits_in(type, vector_at(row + at), key) |
                              hits_in(type, vector_at(row + at + VECTOR_BYTES), key)
                                  << VECTOR_BYTES;
        if (hits)
            return (at + __builtin_ctzll(hits)) / type.width;
    }
    uint64_t hits = hits_in(type, last_vector(row, cut), key) >> (VECTOR_BYTES - cut->tail_bytes);
    if (at < cut->whole_bytes)
        hits = hits << VECTOR_BYTES | hits_in(type, vector_at(row + at), key);
    return (at + __builtin_ctzll(hits)) / type.width;
}

ROW_INLINE void find_each(const reducer_method *method, int width, bool is_float, uint64_t flip,
                          bool counts, row_batch rows, uint64_t *values, uint64_t *indices) {
    const uint64_t sign = all_ones(width) ^ all_ones(width) >> 1;
    const uint64_t toggled = is_float ? flip & sign : flip ^ sign ^ method->sign;
    const keying type = {width, is_float, repeated(width, toggled),
                         repeated(width, infinity_bits(width, method->fraction_bits))};
    const row_cut cut = cut_row(rows.length * width);
    for (int r = 0; r < rows.count; ++r) {
        const char *row = rows.first + r * rows.step;
        const summit top = climb(type, counts, row, &cut);
        const __m256i keys = greatest(type, top.keys);
        const uint64_t key = (uint64_t)keys[0] & all_ones(width);
        int index = 0;
        if (_mm256_movemask_epi8(top.nans)) {
            index = indices ? first_hit(type, row, &cut, NULL, 0) : 0;
            values[r] = nan_bits(width, method->fraction_bits);
        } else if (indices || (is_float && (key & ~sign) == 0)) {
            index = first_hit(type, row, &cut, &keys,
                              counts ? first_stretch(type, &top, keys, &cut) : 0);
            values[r] = load_bits(width, row, index);
        } else { /* a half's negative key goes back to a sign and a magnitude */
            values[r] = (is_float && width == 2 && key > sign ? 3 * sign - key : key) ^ toggled;
        }
        if (indices)
            indices[r] = (uint64_t)index;
    }
}

/* In a long row, the first pass also counts, so that the second need only search one stretch. */
ROW_INLINE void find_in_type(const reducer_method *method, int width, bool is_float, uint64_t flip,
                             row_batch rows, uint64_t *values, uint64_t *indices) {
    if (width >= 4 && indices && rows.length * width > 2 * STRETCH_BYTES)
        find_each(method, width, is_float, flip, true, rows, values, indices);
    else
        find_each(method, width, is_float, flip, false, rows, values, indices);
}

ROW_TARGET void find_row_extremes(const reducer_method *method, uint64_t flip, row_batch rows,
                                  uint64_t *values, uint64_t *indices) {
#define FIND_IF(fold, bytes, floats)                                              \
    if (method->variant.width == (bytes) && method->variant.is_float == (floats)) \
        find_in_type(method, bytes, floats, flip, rows, values, indices);
    REDUCER_INTEGERS(FIND_IF, FOLD_EXTREME)
    REDUCER_REALS(FIND_IF, FOLD_EXTREME)
}

#endif
