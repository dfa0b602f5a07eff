/* Integers are added along each row, in any order. So are floats, if that is certain to be exact.
   All other floats are added in the order of order.h, with a SIMD lane for each row of a group. */
#include "host/cpu/reducers/row_vectors.h"

#ifdef __x86_64__

/* ---- Integers ---- */

/* Four 64-bit sums of unsigned elements. */
ROW_INLINE __m256i widened(int width, __m256i elements) {
    if (width == 1)
        return _mm256_sad_epu8(elements, _mm256_setzero_si256());
    if (width == 2)
        elements =
            _mm256_add_epi32(elements & repeated(4, UINT16_MAX), _mm256_srli_epi32(elements, 16));
    return width == 8 ? elements
                      : _mm256_add_epi64(elements & repeated(8, UINT32_MAX),
                                         _mm256_srli_epi64(elements, 32));
}

/* Adds the sign bit's weight to each element, so that signed ones need no extending. */
ROW_INLINE void sum_integers(int width, uint64_t sign, row_batch rows, uint64_t *sums) {
    const __m256i signs = repeated(width, sign);
    const row_cut cut = cut_row(rows.length * width);
    for (int r = 0; r < rows.count; ++r) {
        const char *row = rows.first + r * rows.step;
        __m256i sum = widened(width, (last_vector(row, &cut) ^ signs) & cut.tail_mask);
        for (int at = 0; at < cut.whole_bytes; at += VECTOR_BYTES) {
            prefetch_beyond(row + at);
            sum = _mm256_add_epi64(sum, widened(width, vector_at(row + at) ^ signs));
        }
        const __m128i two =
            _mm_add_epi64(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
        sums[r] = (uint64_t)two[0] + (uint64_t)two[1] - (uint64_t)rows.length * sign;
    }
}

ROW_TARGET void sum_integer_rows(const reducer_method *method, row_batch rows, uint64_t *sums) {
    if (method->variant.width == 1)
        sum_integers(1, method->sign, rows, sums);
    else if (method->variant.width == 2)
        sum_integers(2, method->sign, rows, sums);
    else if (method->variant.width == 4)
        sum_integers(4, method->sign, rows, sums);
    else
        sum_integers(8, 0, rows, sums);
}

/* ---- Floats ---- */

/* A floating type is named by its fraction's bits. */
ROW_INLINE int width_of(int type) {
    return type == F64_FRACTION_BITS ? 8 : type == F32_FRACTION_BITS ? 4 : 2;
}

ROW_INLINE __m256 floats_of_halves(int type, __m128i halves) {
    return type == F16_FRACTION_BITS ? _mm256_cvtph_ps(halves)
                                     : (__m256)_mm256_slli_epi32(_mm256_cvtepu16_epi32(halves), 16);
}

/* A plain sum in doubles, and what bounds its digits from above and from below. */
typedef struct plain_sum {
    __m256d low, high;
    __m256 size;   /* the sum of the magnitudes */
    __m256i least; /* the bits of the least nonzero magnitude, less one */
} plain_sum;

ROW_INLINE void add_floats(plain_sum *sum, __m256 floats) {
    const __m256i magnitudes = (__m256i)floats & repeated(4, INT32_MAX);
    sum->low += _mm256_cvtps_pd(_mm256_castps256_ps128(floats));
    sum->high += _mm256_cvtps_pd(_mm256_extractf128_ps(floats, 1));
    sum->size += (__m256)magnitudes;
    sum->least = _mm256_min_epu32(sum->least, _mm256_sub_epi32(magnitudes, repeated(4, 1)));
}

ROW_INLINE void add_vector(int type, plain_sum *sum, __m256i elements) {
    if (type == F32_FRACTION_BITS) {
        add_floats(sum, (__m256)elements);
    } else {
        add_floats(sum, floats_of_halves(type, _mm256_castsi256_si128(elements)));
        add_floats(sum, floats_of_halves(type, _mm256_extracti128_si256(elements, 1)));
    }
}

/* Every element is a multiple of the last place of the least one. While the sum of the magnitudes
   stays below 2^53 such places, no addition in any order rounds, and so every order gives this sum.
   `size` is itself a rounded sum of at most LONGEST_ROW terms, hence the margin. */
ROW_INLINE bool sum_exactly(int type, const char *row, const row_cut *cut, double *total) {
    const double places = 0.99 * 0x1p53 / (double)(INT64_C(1) << type);
    plain_sum sum = {.least = repeated(4, UINT32_MAX)};
    add_vector(type, &sum, last_vector(row, cut) & cut->tail_mask);
    for (int at = 0; at < cut->whole_bytes; at += VECTOR_BYTES) {
        prefetch_beyond(row + at);
        add_vector(type, &sum, vector_at(row + at));
    }
    const __m256d four = sum.low + sum.high;
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
    *total = two[0] + two[1];
    __m128 size = _mm256_castps256_ps128(sum.size) + _mm256_extractf128_ps(sum.size, 1);
    size += _mm_movehl_ps(size, size);
    __m128i least =
        _mm_min_epu32(_mm256_castsi256_si128(sum.least), _mm256_extracti128_si256(sum.least, 1));
    least = _mm_min_epu32(least, _mm_alignr_epi8(least, least, 8));
    least = _mm_min_epu32(least, _mm_alignr_epi8(least, least, 4));
    const __m128 binade = (__m128)(_mm_add_epi32(least, _mm_set1_epi32(1)) &
                                   _mm_set1_epi32((int)infinity_bits(4, F32_FRACTION_BITS)));
    return size[0] + size[1] <= places * binade[0];
}

/* A sinter_pair for each row of a group. */
typedef struct pairs {
    __m256d hi, lo;
} pairs;

/* sinter_merge. */
ROW_INLINE pairs merged(pairs a, pairs b) {
    const __m256d sum = a.hi + b.hi, b_kept = sum - a.hi;
    const __m256d error = (a.hi - (sum - b_kept)) + (b.hi - b_kept);
    return (pairs){sum, a.lo + (error + b.lo)};
}

ROW_INLINE pairs plus(pairs sum, __m256d terms) {
    return merged(sum, (pairs){terms, _mm256_set1_pd(-0.0)});
}

/* sinter_rounded. */
ROW_INLINE __m256d rounded(pairs sum) {
    const __m256d size = (__m256d)((__m256i)sum.lo & repeated(8, INT64_MAX));
    return _mm256_blendv_pd(sum.hi, sum.hi + sum.lo, (__m256d)((size != 0) & (size < HUGE_VAL)));
}

ROW_INLINE pairs tree(pairs *lanes, int count) {
    for (int half = count / 2; half > 0; half /= 2)
        for (int i = 0; i < half; ++i)
            lanes[i] = merged(lanes[i], lanes[i + half]);
    return lanes[0];
}

typedef struct row_group {
    const char *rows[ROW_GROUP];
    const char *ahead; /* what to prefetch, at the pace of all the rows together */
} row_group;

ROW_INLINE __m256d one_of_each(int type, const row_group *group, int i) {
    const int width = width_of(type);
    return _mm256_setr_pd(
        load_real(width, type, group->rows[0], i), load_real(width, type, group->rows[1], i),
        load_real(width, type, group->rows[2], i), load_real(width, type, group->rows[3], i));
}

/* Elements i and i + 1 of rows r and r + 2. */
ROW_INLINE __m256d two_of_two(int type, const row_group *group, int r, int i) {
    const char *a = group->rows[r] + i * width_of(type),
               *b = group->rows[r + 2] + i * width_of(type);
    if (type == F64_FRACTION_BITS)
        return _mm256_loadu2_m128d((const double *)b, (const double *)a);
    if (type == F32_FRACTION_BITS)
        return _mm256_cvtps_pd((__m128)_mm_unpacklo_epi64(_mm_loadu_si64(a), _mm_loadu_si64(b)));
    const __m128i halves = _mm_unpacklo_epi32(_mm_loadu_si32(a), _mm_loadu_si32(b));
    return _mm256_cvtps_pd(_mm256_castps256_ps128(floats_of_halves(type, halves)));
}

ROW_INLINE pairs plus_two(int type, pairs sum, const row_group *group, int i) {
    const __m256d even = two_of_two(type, group, 0, i), odd = two_of_two(type, group, 1, i);
    return plus(plus(sum, _mm256_unpacklo_pd(even, odd)), _mm256_unpackhi_pd(even, odd));
}

/* Gives each lane its pack of the tile that starts at element `first` and has `count`. */
ROW_INLINE void take_tile(int type, row_group *group, int first, int count, pairs *lanes) {
    const int pack = ORDER_PACK_BYTES / width_of(type), end = first + count;
    int i = first;
    for (; i + pack <= end; i += pack, ++lanes) {
        __builtin_prefetch(group->ahead);
        group->ahead += ROW_GROUP * ORDER_PACK_BYTES;
        SINTER_UNROLL
        for (int e = 0; e < pack; e += 2)
            *lanes = plus_two(type, *lanes, group, i + e);
    }
    SINTER_NO_UNROLL
    for (; i < end; ++i)
        *lanes = plus(*lanes, one_of_each(type, group, i));
}

ROW_INLINE pairs sum_part(int type, const reducer_order *order, row_group *group, int part) {
    const int tile = order->lanes * ORDER_PACK_BYTES / width_of(type), length = (int)order->length;
    pairs lanes[ORDER_LANES];
    for (int i = 0; i < order->lanes; ++i)
        lanes[i] = (pairs){{0}, {0}};
    for (int first = part * tile; first < length; first += order->parts * tile)
        take_tile(type, group, first, (int)least_of(tile, length - first), lanes);
    return tree(lanes, order->lanes);
}

ROW_INLINE void sum_in_order(int type, const reducer_order *order, row_group *group,
                             double *totals) {
    pairs collected[ORDER_LANES];
    const int lanes = order->parts > 1 ? order->part_lanes : 1;
    for (int part = 0; part < order->parts; ++part) {
        const pairs sum = sum_part(type, order, group, part);
        collected[part & (lanes - 1)] =
            part < lanes ? sum : merged(collected[part & (lanes - 1)], sum);
    }
    _mm256_storeu_pd(totals, rounded(tree(collected, lanes)));
}

ROW_INLINE void sum_reals(int type, const reducer_order *order, row_batch rows, double *totals) {
    const row_cut cut = cut_row(rows.length * width_of(type));
    for (int first = 0; first < rows.count; first += ROW_GROUP) {
        row_group group; /* a last group that is short repeats its last row */
        for (int r = 0; r < ROW_GROUP; ++r)
            group.rows[r] = rows.first + least_of(first + r, rows.count - 1) * rows.step;
        group.ahead = group.rows[ROW_GROUP - 1] + rows.step + PREFETCH_DISTANCE;
        bool is_exact = type != F64_FRACTION_BITS;
        SINTER_NO_UNROLL
        for (int r = 0; r < ROW_GROUP && is_exact; ++r)
            is_exact = sum_exactly(type, group.rows[r], &cut, &totals[first + r]);
        if (!is_exact)
            sum_in_order(type, order, &group, &totals[first]);
    }
}

ROW_TARGET void sum_real_rows(const reducer_method *method, const reducer_order *order,
                              row_batch rows, uint64_t *sums) {
    double totals[BATCH_ROWS];
    if (method->fraction_bits == F64_FRACTION_BITS)
        sum_reals(F64_FRACTION_BITS, order, rows, totals);
    else if (method->fraction_bits == F32_FRACTION_BITS)
        sum_reals(F32_FRACTION_BITS, order, rows, totals);
    else if (method->fraction_bits == F16_FRACTION_BITS)
        sum_reals(F16_FRACTION_BITS, order, rows, totals);
    else
        sum_reals(BF16_FRACTION_BITS, order, rows, totals);
    const int result_type = method->result_fraction_bits;
    for (int r = 0; r < rows.count; ++r)
        sums[r] = rounded_bits(totals[r], result_type);
}

#endif
