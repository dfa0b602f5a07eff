/* Rows of real blocks, a line of a block at once. Loads overshoot their line, into lanes that are
   then ignored. */
#include "host/cpu/multigrid/row_sums.h"

#ifdef __x86_64__

#include <immintrin.h>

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

SINTER_TARGET_AVX2 int32_t sum_blocks_avx2(const cycle_step_plan *plan, index_range nodes,
                                           float *out) {
    const int height = plan->a.height, width = plan->a.width, shape = 10 * height + width;
    return shape == 33   ? sum_blocks(plan, 3, 3, nodes, out)
           : shape == 36 ? sum_blocks(plan, 3, 6, nodes, out)
           : shape == 63 ? sum_blocks(plan, 6, 3, nodes, out)
           : shape == 66 ? sum_blocks(plan, 6, 6, nodes, out)
                         : sum_blocks(plan, height, width, nodes, out);
}

#else

int32_t sum_blocks_avx2(const cycle_step_plan *plan, index_range nodes, float *out) {
    (void)plan, (void)nodes, (void)out;
    return 0;
}

#endif
