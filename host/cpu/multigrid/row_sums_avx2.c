/* Real rows with AVX2. Loads overshoot their row, into lanes that are then ignored. They need no
   gather instruction, which many processors have made slow. */
#include "host/cpu/multigrid/row_sums.h"

#include <sinter/functor/loop.h>

#ifdef __x86_64__

#include <immintrin.h>

#define VECTOR_CODE SINTER_INLINE SINTER_TARGET_AVX2

enum { LINE = 16, AHEAD = 512 }; /* words in a cache line, and before a prefetch */

/* ---- Scalars: eight rows at once, so that no branch depends on the length of one ---- */

enum { GROUP = 8, LONGEST_ROW = 256, MOST_ENTRIES = GROUP * LONGEST_ROW };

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

/* `xs` has x for each entry, from entry `origin` on. */
VECTOR_CODE __m256 sum_group(const float *values, const float *xs, int32_t origin,
                             const int32_t *offsets, int lanes) {
    const __m256i lengths = _mm256_sub_epi32(_mm256_loadu_si256((const __m256i *)(offsets + 1)),
                                             _mm256_loadu_si256((const __m256i *)offsets));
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
            __m256 *sum = &sums[((lanes > 4 ? first : 0) + k) & (lanes - 1)];
            const __m256i exists = _mm256_cmpgt_epi32(lengths, _mm256_set1_epi32(first + k));
            *sum = _mm256_blendv_ps(*sum, _mm256_fmadd_ps(a[k], x[k], *sum),
                                    _mm256_castsi256_ps(exists));
        }
    }
    for (int half = lanes / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; ++lane)
            sums[lane] = _mm256_add_ps(sums[lane], sums[lane + half]);
    return sums[0];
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

VECTOR_CODE int32_t sum_scalars(const cycle_step_plan *plan, int lanes, index_range nodes,
                                float *out) {
    const bsr_pattern pattern = plan->a.pattern;
    const int32_t *offsets = pattern.offsets, overshoot = pattern.longest + 4;
    float xs[MOST_ENTRIES + LONGEST_ROW + 2 * LINE];
    int32_t first = nodes.first;
    for (;;) {
        const int32_t origin = offsets[first];
        int32_t end = first;
        while (end + GROUP <= nodes.end && offsets[end + GROUP] - origin <= MOST_ENTRIES &&
               offsets[end + GROUP] + overshoot + LINE <= pattern.entries)
            end += GROUP;
        if (end == first)
            return first - nodes.first;
        look_up(plan->x, pattern.columns + origin, (const float *)plan->a.values + origin,
                offsets[end] - origin + overshoot, xs);
        for (; first < end; first += GROUP)
            _mm256_storeu_ps(out + (first - nodes.first),
                             sum_group(plan->a.values, xs, origin, offsets + first, lanes));
    }
}

/* ---- Blocks: a line of a block at once ---- */

VECTOR_CODE void sum_node(const cycle_step_plan *plan, int height, int width, index_range entries,
                          float *out) {
    const __m256i in_block =
        _mm256_cmpgt_epi32(_mm256_set1_epi32(width), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const int lanes = lanes_of_row(plan, entries);
    const float *values = plan->a.values, *x = plan->x;
    float sums[CYCLE_MOST_LANES][BSR_MAX_BLOCK];
    for (int lane = 0; lane < lanes; ++lane) {
        __m256 parts[BSR_MAX_BLOCK];
        for (int line = 0; line < height; ++line)
            parts[line] = _mm256_setzero_ps();
        for (int64_t entry = entries.first + lane; entry < entries.end; entry += lanes) {
            const __m256 own =
                _mm256_maskload_ps(x + (int64_t)plan->a.pattern.columns[entry] * width, in_block);
            for (int line = 0; line < height; ++line)
                parts[line] = _mm256_fmadd_ps(
                    _mm256_loadu_ps(values + (entry * height + line) * width), own, parts[line]);
        }
        _mm256_storeu_ps(sums[lane], _mm256_setzero_ps());
        for (int line = 0; line < height; ++line) {
            float sum = parts[line][0];
            for (int c = 1; c < width; ++c)
                sum += parts[line][c];
            sums[lane][line] = sum;
        }
    }
    for (int half = lanes / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; ++lane)
            _mm256_storeu_ps(sums[lane], _mm256_add_ps(_mm256_loadu_ps(sums[lane]),
                                                       _mm256_loadu_ps(sums[lane + half])));
    for (int line = 0; line < height; ++line)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a row has at least one lane
        out[line] = sums[0][line];
}

/* The lanes read a row out of order, which the processor's own prefetch cannot follow. */
VECTOR_CODE int32_t sum_blocks(const cycle_step_plan *plan, int height, int width,
                               index_range nodes, float *out) {
    const bsr_pattern *pattern = &plan->a.pattern;
    const int64_t block = height * width, last = pattern->entries * block - AHEAD;
    int32_t node = nodes.first;
    for (; node < nodes.end && pattern->offsets[node + 1] * block < last; ++node, out += height) {
        const index_range entries = pattern_row(pattern, node);
        for (int64_t at = entries.first * block; at < entries.end * block; at += LINE)
            __builtin_prefetch((const float *)plan->a.values + at + AHEAD);
        sum_node(plan, height, width, entries, out);
    }
    return node - nodes.first;
}

SINTER_TARGET_AVX2 int32_t sum_rows_avx2(const cycle_step_plan *plan, index_range nodes,
                                         float *out) {
    const bsr_matrix *a = &plan->a;
    const int lanes = plan->lanes, shape = 10 * a->height + a->width;
    if (shape != 11)
        return shape == 33   ? sum_blocks(plan, 3, 3, nodes, out)
               : shape == 36 ? sum_blocks(plan, 3, 6, nodes, out)
               : shape == 63 ? sum_blocks(plan, 6, 3, nodes, out)
               : shape == 66 ? sum_blocks(plan, 6, 6, nodes, out)
                             : sum_blocks(plan, a->height, a->width, nodes, out);
    if (a->pattern.longest > LONGEST_ROW || a->pattern.longest > CYCLE_LONG_SHARE * lanes)
        return 0;
    return lanes == 1   ? sum_scalars(plan, 1, nodes, out)
           : lanes == 2 ? sum_scalars(plan, 2, nodes, out)
           : lanes == 4 ? sum_scalars(plan, 4, nodes, out)
                        : sum_scalars(plan, lanes, nodes, out);
}

#else

int32_t sum_rows_avx2(const cycle_step_plan *plan, index_range nodes, float *out) {
    (void)plan, (void)nodes, (void)out;
    return 0;
}

#endif
