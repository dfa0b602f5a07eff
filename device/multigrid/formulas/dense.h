/* The coarsest level: its inverse, by Gauss-Jordan elimination in place, and the product with that.
   Each step takes the largest pivot that is left on the diagonal, so a singular matrix shows its
   null space last. Such a pivot is replaced by 1, which pins one unknown. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_DENSE_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_DENSE_H

#include "device/multigrid/formulas/cycle.h"

/* What a step keeps aside while it overwrites the matrix. */
typedef struct elimination {
    wide row[COARSEST_ROWS], column[COARSEST_ROWS];
    bool is_done[COARSEST_ROWS];
} elimination;

SINTER_INLINE int dense_rows(const dense_inverse_plan *plan) {
    return plan->exact.pattern.rows * plan->exact.height;
}

SINTER_INLINE wide dense_load(const dense_inverse_plan *plan, int i, int j) {
    return wide_load(plan->exact.is_complex, plan->inverse, j * dense_rows(plan) + i);
}

SINTER_INLINE void dense_store(const dense_inverse_plan *plan, int i, int j, wide value) {
    wide_store(plan->exact.is_complex, plan->inverse, j * dense_rows(plan) + i, value);
}

SINTER_INLINE void dense_fill(const dense_inverse_plan *plan, int i, int j) {
    const bsr_matrix *a = &plan->exact;
    const int block = a->height;
    const int32_t entry = pattern_find(&a->pattern, i / block, j / block);
    const wide value = entry < 0 ? wide_of(0)
                                 : load_any(a->is_complex, a->is_single, a->values,
                                            (entry * block + i % block) * block + j % block);
    dense_store(plan, i, j,
                wide_times(wide_times(value, scaling_of_row(&plan->scaling, i)),
                           scaling_of_column(&plan->scaling, j)));
}

/* The row with the largest of these gives the next pivot, and its low bits are the row. */
SINTER_INLINE uint32_t pivot_offer(const dense_inverse_plan *plan, const elimination *step, int i) {
    const uint32_t size = rough_bits(wide_modulus(plan->exact.is_complex, dense_load(plan, i, i)));
    return step->is_done[i] ? 0 : (size / COARSEST_ROWS + 1) * COARSEST_ROWS + (uint32_t)i;
}

SINTER_INLINE void keep_pivot_lines(const dense_inverse_plan *plan, elimination *step, int k,
                                    int i) {
    step->row[i] = dense_load(plan, k, i);
    step->column[i] = dense_load(plan, i, k);
    if (i == k)
        step->is_done[k] = true;
}

/* The rows that are done hold the inverse so far. With the pivot's modulus there, that is definite.
 */
typedef struct pivot_factors {
    wide plain, done;
} pivot_factors;

SINTER_INLINE pivot_factors factors_of_pivot(const dense_inverse_plan *plan, wide pivot) {
    const bool is_complex = plan->exact.is_complex;
    const double size = wide_modulus(is_complex, pivot);
    pivot_factors factors = {wide_of(1), wide_of(1)};
    if (size < plan->least_pivot)
        return factors;
    factors.plain = wide_divide(is_complex, wide_of(1), pivot);
    factors.done = plan->is_definite ? wide_of(1 / size) : factors.plain;
    return factors;
}

SINTER_INLINE void eliminate(const dense_inverse_plan *plan, const elimination *step, int k,
                             pivot_factors factors, int i, int j) {
    const bool is_complex = plan->exact.is_complex;
    const wide factor = step->is_done[i] && step->is_done[j] ? factors.done : factors.plain;
    const wide left = i == k ? wide_of(1) : wide_neg(step->column[i]);
    const wide right = j == k ? factor : wide_mul(is_complex, factor, step->row[j]);
    dense_store(
        plan, i, j,
        wide_mad(is_complex, left, right, i == k || j == k ? wide_of(0) : dense_load(plan, i, j)));
}

/* A row of the product is summed in this many interleaved parts, which are then added in order. */
enum { DENSE_PARTS = 8 };

SINTER_INLINE wide dense_part(const dense_solve_plan *plan, int row, int part) {
    wide sum = wide_of(0);
    for (int j = part; j < plan->rows; j += DENSE_PARTS)
        sum = wide_mad(plan->is_complex,
                       wide_load(plan->is_complex, plan->inverse, j * plan->rows + row),
                       load_widened(plan->is_complex, plan->b, j), sum);
    return sum;
}

SINTER_INLINE void dense_finish_row(const dense_solve_plan *plan, int row, const wide *parts) {
    wide sum = parts[0];
    for (int part = 1; part < DENSE_PARTS; ++part)
        sum = wide_add(sum, parts[part]);
    if (!plan->port.units) {
        narrow_store(plan->is_complex, plan->y, row, narrowed(sum));
        return;
    }
    leave_row(&plan->port, plan->is_complex, row, narrowed(sum));
    if (row == 0)
        close_port(plan->port.units);
}

#endif
