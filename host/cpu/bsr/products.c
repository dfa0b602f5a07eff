/* The values of products and adjoints. A product goes row by row, after Gustavson. */
#include "device/bsr/formulas/products.h"
#include "host/cpu/bsr/bsr.h"

SINTER_INLINE void add_block_product(const bsr_product_plan *plan, product_shape shape,
                                     const wide *left, int32_t partner, int32_t entry) {
    for (int line = 0; line < shape.height; ++line)
        for (int c = 0; c < shape.width; ++c) {
            const int64_t at = product_line_at(plan, shape, entry, line) + c;
            wide sum = wide_load(shape.is_complex, plan->product.values, at);
            for (int k = 0; k < shape.depth; ++k)
                sum = wide_mad(shape.is_complex, left[line * shape.depth + k],
                               product_right(plan, shape, partner, k, c), sum);
            wide_store(shape.is_complex, plan->product.values, at, sum);
        }
}

/* entry_of[column] is scratch. */
SINTER_INLINE void multiply_row(const bsr_product_plan *plan, product_shape shape, int32_t row,
                                int32_t *entry_of) {
    const index_range entries = pattern_row(&plan->product.pattern, row);
    const index_range terms = product_terms(plan, row);
    const int64_t end = product_line_at(plan, shape, entries.end, 0);
    if (plan->inner.first == 0)
        for (int64_t at = product_line_at(plan, shape, entries.first, 0); at < end; ++at)
            wide_store(shape.is_complex, plan->product.values, at, wide_of(0));
    if (range_length(terms) == 0)
        return;
    for (int32_t entry = entries.first; entry < entries.end; ++entry)
        entry_of[plan->product.pattern.columns[entry]] = entry;
    double factors[BSR_MAX_BLOCK];
    for (int line = 0; line < shape.height; ++line)
        factors[line] = scaling_of_row(&plan->scaling, (int64_t)row * shape.height + line);
    for (int32_t term = terms.first; term < terms.end; ++term) {
        const index_range partners =
            pattern_row(&plan->right.pattern, plan->left.pattern.columns[term]);
        wide left[BSR_MAX_BLOCK * BSR_MAX_BLOCK];
        for (int line = 0; line < shape.height; ++line)
            for (int k = 0; k < shape.depth; ++k)
                left[line * shape.depth + k] =
                    product_left(plan, shape, term, line, k, factors[line]);
        for (int32_t partner = partners.first; partner < partners.end; ++partner)
            add_block_product(plan, shape, left, partner,
                              entry_of[plan->right.pattern.columns[partner]]);
    }
}

SINTER_INLINE void multiply_rows(bsr_product_plan plan, product_shape shape, bool right_is_single,
                                 int64_t share, int64_t shares) {
    plan.right.is_single = right_is_single;
    const int32_t rows = range_length(plan.rows);
    const int64_t end = share_start(rows, share + 1, shares);
    for (int64_t row = share_start(rows, share, shares); row < end; ++row)
        multiply_row(&plan, shape, plan.rows.first + (int32_t)row,
                     plan.scratch.words + share * plan.scratch.part_words);
}

/* Real scalars and solids get code of their own: height, depth, width, and whether the right matrix
   is in single precision. */
// clang-format off
#define USUAL_PRODUCTS(X)              \
    X(1, 1, 1, true) X(1, 1, 1, false) \
    X(3, 3, 6, true) X(6, 3, 6, false) \
    X(6, 6, 6, true) X(6, 6, 6, false)
// clang-format on

SINTER_INLINE void product_share(const void *job, int64_t share, int64_t shares) {
    const bsr_product_plan *plan = job;
    const product_shape shape = {plan->product.is_complex, plan->left.height, plan->left.width,
                                 plan->right.width};
#define TRY_PRODUCT(h, d, w, single)                                                            \
    if (!shape.is_complex && shape.height == (h) && shape.depth == (d) && shape.width == (w) && \
        plan->right.is_single == (single)) {                                                    \
        multiply_rows(*plan, (product_shape){false, h, d, w}, single, share, shares);           \
        return;                                                                                 \
    }
    USUAL_PRODUCTS(TRY_PRODUCT)
    multiply_rows(*plan, shape, plan->right.is_single, share, shares);
}
SPARSE_WORK(product_share)

void cpu_bsr_product(const cpu_team *team, const bsr_product_plan *plan) {
    const bsr_matrix *left = &plan->left;
    team_run(team, plan->scratch.parts, bytes_of_walk(&left->pattern, left->height * left->width),
             product_share_for(team), plan);
}

static void adjoint_share(const void *job, int64_t share, int64_t shares) {
    const bsr_adjoint_plan plan = *(const bsr_adjoint_plan *)job;
    const int32_t rows = plan.adjoint.pattern.rows;
    const int64_t end = share_start(rows, share + 1, shares);
    for (int64_t row = share_start(rows, share, shares); row < end; ++row)
        for (int line = 0; line < plan.adjoint.height; ++line)
            adjoint_line(&plan, plan.adjoint.is_complex, (int32_t)row, line, (row_share){0, 1});
}

void cpu_bsr_adjoint(const cpu_team *team, const bsr_adjoint_plan *plan) {
    const bsr_matrix *to = &plan->adjoint;
    team_run(team, to->pattern.rows, bytes_of_walk(&to->pattern, to->height * to->width),
             adjoint_share, plan);
}
