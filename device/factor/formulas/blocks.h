/* Block Jacobi: Gauss-Jordan elimination on each diagonal block, and the product with the result.
 */
#ifndef SINTER_DEVICE_FACTOR_FORMULAS_BLOCKS_H
#define SINTER_DEVICE_FACTOR_FORMULAS_BLOCKS_H

#include "device/factor/formulas/numbers.h"

/* A block on its way to its inverse, in the place of that. */
typedef struct diagonal_block {
    int type, size;
    int64_t first_row;
    void *values;
} diagonal_block;

SINTER_INLINE wide block_load(const diagonal_block *block, int i, int j) {
    return typed_load(block->type, block->values, j * block->size + i);
}

SINTER_INLINE void block_store(const diagonal_block *block, int i, int j, wide value) {
    typed_store(block->type, block->values, j * block->size + i, value);
}

SINTER_INLINE void block_swap(const diagonal_block *block, int i, int j, int other_i, int other_j) {
    const wide value = block_load(block, i, j);
    block_store(block, i, j, block_load(block, other_i, other_j));
    block_store(block, other_i, other_j, value);
}

/* Returns the scale that it has given the row. */
SINTER_INLINE double block_gather_row(const csr_view *a, const diagonal_block *block, int i) {
    const int64_t first = csr_index(a, a->offsets, block->first_row + i),
                  end = csr_index(a, a->offsets, block->first_row + i + 1);
    double largest = 0;
    for (int64_t entry = first; entry < end; ++entry)
        largest = fmax(largest, wide_size(csr_load(a, a->values, entry)));
    const double scale = scale_for_largest(largest);
    for (int j = 0; j < block->size; ++j)
        block_store(block, i, j, wide_of(0));
    for (int64_t entry = first; entry < end; ++entry) {
        const int64_t j = csr_index(a, a->columns, entry) - block->first_row;
        if (j >= 0 && j < block->size)
            block_store(block, i, (int)j,
                        wide_add(block_load(block, i, (int)j),
                                 wide_times(csr_load(a, a->values, entry), scale)));
    }
    return scale;
}

/* Of the rows from `first` on, the one with the largest entry in column j. */
SINTER_INLINE int block_largest_in(const diagonal_block *block, int first, int j) {
    int best = first;
    for (int i = first + 1; i < block->size; ++i)
        best =
            wide_size(block_load(block, i, j)) > wide_size(block_load(block, best, j)) ? i : best;
    return best;
}

/* The inverse gathers in the rows and columns up to k, as a sum with a term for each pivot. Those
   terms take `for_the_inverse` in the place of 1 / pivot. */
SINTER_INLINE void block_eliminate(const diagonal_block *block, int k, wide inverse,
                                   wide for_the_inverse) {
    const bool is_complex = type_is_complex(block->type);
    for (int j = 0; j < block->size; ++j) {
        if (j == k)
            continue;
        const wide above = block_load(block, k, j), plain = wide_mul(is_complex, above, inverse),
                   done = j < k ? wide_mul(is_complex, above, for_the_inverse) : plain;
        for (int i = 0; i < block->size; ++i)
            block_store(block, i, j,
                        i == k ? done
                               : wide_mad(is_complex, wide_neg(block_load(block, i, k)),
                                          i < k ? done : plain, block_load(block, i, j)));
    }
    for (int i = 0; i < block->size; ++i)
        block_store(block, i, k,
                    i == k ? for_the_inverse
                           : wide_mul(is_complex, wide_neg(block_load(block, i, k)),
                                      i < k ? for_the_inverse : inverse));
}

/* A definite inverse takes its pivots on the diagonal, and counts each by its magnitude. A pivot
   that fails gives way to the scale of its row. */
SINTER_INLINE void invert_block(const block_inverse_plan *plan, int64_t index,
                                factor_findings *own) {
    const int type = plan->matrix.type, size = plan->block;
    const diagonal_block block = {type, size, index * size,
                                  (char *)plan->inverses + index * size * size * type_bytes(type)};
    double scales[MAX_JACOBI_BLOCK], noise[MAX_JACOBI_BLOCK];
    int swapped_with[MAX_JACOBI_BLOCK];
    for (int i = 0; i < size; ++i)
        scales[i] = block_gather_row(&plan->matrix, &block, i);
    for (int j = 0; j < size; ++j)
        noise[j] = 4 * size * type_epsilon(type) *
                   wide_size(block_load(&block, block_largest_in(&block, 0, j), j));
    for (int k = 0; k < size; ++k) {
        swapped_with[k] = plan->is_definite ? k : block_largest_in(&block, k, k);
        for (int j = 0; j < size; ++j)
            block_swap(&block, k, j, swapped_with[k], j);
        wide pivot = block_load(&block, k, k);
        if (!(wide_size(pivot) > noise[k])) {
            pivot = wide_of(1);
            note_failed_pivot(own, block.first_row + k);
        }
        const wide inverse =
            wide_divide(type_is_complex(type) && !plan->is_definite, wide_of(1), pivot);
        block_eliminate(&block, k, inverse,
                        plan->is_definite ? wide_of(fabs(inverse.re)) : inverse);
    }
    for (int k = size - 1; k >= 0; --k)
        for (int i = 0; i < size; ++i)
            block_swap(&block, i, k, i, swapped_with[k]);
    for (int j = 0; j < size; ++j) {
        const double divisor =
            plan->divisors ? typed_load(type, plan->divisors, block.first_row + j).re : 1;
        for (int i = 0; i < size; ++i)
            block_store(&block, i, j,
                        wide_times(block_load(&block, i, j), scales[j] * plan->gain / divisor));
    }
}

/* Row i of the block that starts at `first_row`. `type` is the plan's, as a constant. */
SINTER_INLINE void block_solve_row(const block_solve_plan *plan, int type, int64_t first_row,
                                   int i) {
    wide sum = wide_of(0);
    for (int j = 0; j < plan->block; ++j)
        sum = wide_mad(type_is_complex(type),
                       typed_load(type, plan->inverses, (first_row + j) * plan->block + i),
                       typed_load(type, plan->x.data, (first_row + j) * plan->x.stride), sum);
    typed_store(type, plan->y.data, (first_row + i) * plan->y.stride, sum);
}

#endif
