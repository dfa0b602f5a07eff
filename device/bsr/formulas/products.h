/* The terms of a product, and the entries of an adjoint. */
#ifndef SINTER_DEVICE_BSR_FORMULAS_PRODUCTS_H
#define SINTER_DEVICE_BSR_FORMULAS_PRODUCTS_H

#include "device/bsr/formulas/values.h"

/* A left block is height by depth, and a right one depth by width. Callers make constants of what
   they can. */
typedef struct product_shape {
    bool is_complex;
    int height, depth, width;
} product_shape;

/* The entries of a left row that the plan takes. */
SINTER_INLINE index_range product_terms(const bsr_product_plan *plan, int32_t row) {
    const bsr_pattern *left = &plan->left.pattern;
    index_range terms = pattern_row(left, row);
    if (plan->inner.first > 0)
        terms.first = pattern_search(left, terms, plan->inner.first);
    if (plan->inner.end < left->cols)
        terms.end = pattern_search(left, terms, plan->inner.end);
    return terms;
}

/* Where a line, which is a row within a block, begins among the product's values. */
SINTER_INLINE int64_t product_line_at(const bsr_product_plan *plan, product_shape shape,
                                      int32_t entry, int line) {
    return ((int64_t)(entry - plan->product.first_entry) * shape.height + line) * shape.width;
}

/* Element (line, k) of the left block `term`. `factor` is the scaling of its row. */
SINTER_INLINE wide product_left(const bsr_product_plan *plan, product_shape shape, int32_t term,
                                int line, int k, double factor) {
    const bsr_matrix *left = &plan->left;
    const wide value = load_any(shape.is_complex, left->is_single, left->values,
                                ((int64_t)term * shape.height + line) * shape.depth + k);
    const int64_t column = (int64_t)left->pattern.columns[term] * shape.depth + k;
    return wide_times(wide_times(value, factor), scaling_of_column(&plan->scaling, column));
}

SINTER_INLINE wide product_right(const bsr_product_plan *plan, product_shape shape, int32_t entry,
                                 int k, int column) {
    const bsr_matrix *right = &plan->right;
    return load_any(shape.is_complex, right->is_single, right->values,
                    ((int64_t)(entry - right->first_entry) * shape.depth + k) * shape.width +
                        column);
}

/* Line `line` of each block in a row of the adjoint. */
SINTER_INLINE void adjoint_line(const bsr_adjoint_plan *plan, bool is_complex, int32_t row,
                                int line, row_share share) {
    const bsr_matrix *from = &plan->source, *to = &plan->adjoint;
    const index_range entries = pattern_row(&to->pattern, row);
    FOR_OWN_ENTRIES (entry, entries, share) {
        const index_range others = pattern_row(&from->pattern, to->pattern.columns[entry]);
        const int64_t mirror = others.first + place_of(from->pattern.columns + others.first,
                                                       range_length(others), row);
        for (int k = 0; k < to->width; ++k) {
            const narrow value =
                narrow_load(is_complex, from->values, (mirror * to->width + k) * to->height + line);
            narrow_store(is_complex, to->values,
                         ((int64_t)entry * to->height + line) * to->width + k,
                         narrow_conjugate(value));
        }
    }
}

#endif
