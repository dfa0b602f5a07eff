/* Rows of real scalars, eight at once, so that no branch depends on the length of one. Loads
   overshoot their row, into lanes that are then ignored. They need no gather instruction, which
   many processors have made slow. */
#include "host/cpu/multigrid/row_sums.h"

#ifdef __x86_64__

#include "host/cpu/sparse/bands.h"

enum { GROUP = BAND_ROWS, LONGEST_ROW = 256, MOST_ENTRIES = GROUP * LONGEST_ROW };

/* out[k] takes element k of each of the eight rows, which begin at those places in the array. */
VECTOR_CODE void load_across(const float *array, const int32_t *begins, __m256 out[4]) {
    __m256 rows[4];
    for (int r = 0; r < 4; ++r)
        rows[r] = _mm256_loadu2_m128(array + begins[r + 4], array + begins[r]);
    const __m256 low = _mm256_unpacklo_ps(rows[0], rows[1]),
                 next_low = _mm256_unpacklo_ps(rows[2], rows[3]);
    const __m256 high = _mm256_unpackhi_ps(rows[0], rows[1]),
                 next_high = _mm256_unpackhi_ps(rows[2], rows[3]);
    out[0] = _mm256_shuffle_ps(low, next_low, 0x44);
    out[1] = _mm256_shuffle_ps(low, next_low, 0xee);
    out[2] = _mm256_shuffle_ps(high, next_high, 0x44);
    out[3] = _mm256_shuffle_ps(high, next_high, 0xee);
}

VECTOR_CODE __m256 merge_lanes(__m256 *sums, int lanes) {
    for (int half = lanes / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; ++lane)
            sums[lane] = _mm256_add_ps(sums[lane], sums[lane + half]);
    return sums[0];
}

/* The lane of a row's entry first + k, where `first` is a multiple of four. */
VECTOR_CODE int lane_of(int first, int k, int lanes) {
    return ((lanes > 4 ? first : 0) + k) & (lanes - 1);
}

/* `xs` has x for each entry, from entry `origin` on. */
VECTOR_CODE __m256 sum_group(const float *values, const float *xs, int32_t origin,
                             const int32_t *offsets, int lanes) {
    const __m256i lengths = row_lengths(offsets);
    int32_t begins[GROUP];
    for (int r = 0; r < GROUP; ++r)
        begins[r] = offsets[r] - origin;
    __m256 sums[CYCLE_MOST_LANES];
    for (int lane = 0; lane < lanes; ++lane)
        sums[lane] = _mm256_setzero_ps();
    for (int first = 0; _mm256_movemask_epi8(_mm256_cmpgt_epi32(lengths, _mm256_set1_epi32(first)));
         first += 4) {
        __m256 a[4], x[4];
        load_across(values + origin + first, begins, a);
        load_across(xs + first, begins, x);
        for (int k = 0; k < 4; ++k) {
            __m256 *sum = &sums[lane_of(first, k, lanes)];
            const __m256i exists = _mm256_cmpgt_epi32(lengths, _mm256_set1_epi32(first + k));
            *sum = _mm256_blendv_ps(*sum, _mm256_fmadd_ps(a[k], x[k], *sum),
                                    _mm256_castsi256_ps(exists));
        }
    }
    return merge_lanes(sums, lanes);
}

/* It also asks for the entries' values, and for the next columns, so that memory is never idle. */
VECTOR_CODE void look_up(const float *x, const int32_t *columns, const float *values, int32_t count,
                         float *xs) {
    for (int32_t line = 0; line < count; line += LINE) {
        __builtin_prefetch(values + line);
        __builtin_prefetch(columns + line + AHEAD);
        for (int32_t at = line; at < line + LINE; at += 4)
            _mm_storeu_ps(xs + at, _mm_setr_ps(x[columns[at]], x[columns[at + 1]],
                                               x[columns[at + 2]], x[columns[at + 3]]));
    }
}

VECTOR_CODE bool begins_band(const int32_t *offsets, const int32_t *columns) {
    return is_banded(offsets, columns, offsets[1] - offsets[0]);
}

/* The rows' k-th entries meet consecutive elements of x, which one load brings. */
VECTOR_CODE __m256 sum_band(const float *values, const int32_t *columns, int length, const float *x,
                            int lanes) {
    int32_t begins[GROUP];
    for (int r = 0; r < GROUP; ++r)
        begins[r] = r * length;
    __m256 sums[CYCLE_MOST_LANES];
    for (int lane = 0; lane < lanes; ++lane)
        sums[lane] = _mm256_setzero_ps();
    for (int first = 0; first < length; first += 4) {
        __m256 a[4];
        load_across(values + first, begins, a);
        for (int k = 0; k < 4 && first + k < length; ++k) {
            __m256 *sum = &sums[lane_of(first, k, lanes)];
            *sum = _mm256_fmadd_ps(a[k], _mm256_loadu_ps(x + columns[first + k]), *sum);
            if (k % 2 == 0) {
                __builtin_prefetch(values + (first + k) * GROUP + AHEAD);
                __builtin_prefetch(columns + (first + k) * GROUP + AHEAD);
            }
        }
    }
    return merge_lanes(sums, lanes);
}

/* The entries past a group's last that its sums may load. */
VECTOR_CODE int32_t overshoot_of(const bsr_pattern *pattern) {
    return pattern->longest + 4;
}

/* These two sum some leading groups of `nodes`, and count their rows. */
VECTOR_CODE int32_t sum_banded_groups(const cycle_step_plan *plan, int lanes, int length,
                                      index_range nodes, float *out) {
    const int32_t *offsets = plan->a.pattern.offsets + nodes.first,
                  *columns = plan->a.pattern.columns;
    const float *values = plan->a.values, *x = plan->x;
    int32_t row = 0;
    for (; row < range_length(nodes) && is_banded(offsets + row, columns, length); row += GROUP)
        _mm256_storeu_ps(out + row,
                         sum_band(values + offsets[row], columns + offsets[row], length, x, lanes));
    return row;
}

VECTOR_CODE int32_t sum_other_groups(const cycle_step_plan *plan, int lanes, index_range nodes,
                                     float *out) {
    const int32_t *offsets = plan->a.pattern.offsets + nodes.first,
                  *columns = plan->a.pattern.columns;
    const float *values = plan->a.values;
    const int32_t origin = offsets[0];
    int32_t rows = GROUP;
    while (rows < range_length(nodes) && offsets[rows + GROUP] - origin <= MOST_ENTRIES &&
           !begins_band(offsets + rows, columns))
        rows += GROUP;
    float xs[MOST_ENTRIES + LONGEST_ROW + 2 * LINE];
    look_up(plan->x, columns + origin, values + origin,
            offsets[rows] - origin + overshoot_of(&plan->a.pattern), xs);
    for (int32_t row = 0; row < rows; row += GROUP)
        _mm256_storeu_ps(out + row, sum_group(values, xs, origin, offsets + row, lanes));
    return rows;
}

/* For the shortest rows, finding the addresses would cost as much as the sums. */
VECTOR_CODE int32_t sum_any_band(const cycle_step_plan *plan, int lanes, index_range nodes,
                                 float *out) {
    const int length = range_length(pattern_row(&plan->a.pattern, nodes.first));
#define UNROLLED_FOR(known) \
    case known:             \
        return sum_banded_groups(plan, 1, known, nodes, out)
    switch (lanes == 1 ? length : 0) {
        UNROLLED_FOR(3);
        UNROLLED_FOR(4);
        UNROLLED_FOR(5);
        UNROLLED_FOR(6);
        UNROLLED_FOR(7);
        UNROLLED_FOR(8);
    default:
        return sum_banded_groups(plan, lanes, length, nodes, out);
    }
}

/* It takes the whole groups whose loads stay within the matrix. */
VECTOR_CODE int32_t sum_scalars(const cycle_step_plan *plan, int lanes, index_range nodes,
                                float *out) {
    const bsr_pattern *pattern = &plan->a.pattern;
    const int32_t last_entry = pattern->entries - overshoot_of(pattern) - LINE;
    index_range left = {nodes.first, nodes.end - range_length(nodes) % GROUP};
    while (left.end > left.first && pattern->offsets[left.end] > last_entry)
        left.end -= GROUP;
    while (left.first < left.end) {
        float *sums = out + (left.first - nodes.first);
        const int32_t banded = sum_any_band(plan, lanes, left, sums);
        left.first += banded ? banded : sum_other_groups(plan, lanes, left, sums);
    }
    return left.end - nodes.first;
}

SINTER_TARGET_AVX2 int32_t sum_scalars_avx2(const cycle_step_plan *plan, index_range nodes,
                                            float *out) {
    const int lanes = plan->lanes, longest = plan->a.pattern.longest;
    if (longest > LONGEST_ROW || longest > CYCLE_LONG_SHARE * lanes)
        return 0;
    return lanes == 1   ? sum_scalars(plan, 1, nodes, out)
           : lanes == 2 ? sum_scalars(plan, 2, nodes, out)
           : lanes == 4 ? sum_scalars(plan, 4, nodes, out)
                        : sum_scalars(plan, lanes, nodes, out);
}

#else

int32_t sum_scalars_avx2(const cycle_step_plan *plan, index_range nodes, float *out) {
    (void)plan, (void)nodes, (void)out;
    return 0;
}

#endif
