/* The values of products and adjoints. A product goes row by row, after Gustavson. */
#include "device/bsr/formulas/products.h"
#include "host/cpu/bsr/bsr.h"
#include "host/cpu/bsr/runs.h"

/* ---- Real scalars, whose sums wait in an array with a place for each column ---- */

typedef struct product_run {
    int length;
    int32_t columns[RUN_CAPACITY];
    double lefts[RUN_CAPACITY], rights[RUN_CAPACITY];
} product_run;

SINTER_INLINE void add_run(product_run *run, double *sums) {
    int at = 0;
    for (; at + RUN_AHEAD <= run->length; at += RUN_AHEAD) {
        double *ahead[RUN_AHEAD];
        for (int i = 0; i < RUN_AHEAD; ++i)
            ahead[i] = sums + run->columns[at + i];
        for (int i = 0; i < RUN_AHEAD; ++i)
            *ahead[i] = fma(run->lefts[at + i], run->rights[at + i], *ahead[i]);
    }
    for (; at < run->length; ++at)
        sums[run->columns[at]] = fma(run->lefts[at], run->rights[at], sums[run->columns[at]]);
    run->length = 0;
}

SINTER_INLINE void extend_run(const bsr_product_plan *plan, product_run *run, double left,
                              index_range partners) {
    int32_t done = 0;
    do {
        const int32_t at = run->length + done, from = partners.first + done;
        memcpy(run->columns + at, plan->right.pattern.columns + from, RUN_STRIDE * sizeof(int32_t));
        SINTER_NO_UNROLL /* or it would not vectorize */
            for (int64_t i = 0; i < RUN_STRIDE; ++i) {
            run->lefts[at + i] = left;
            run->rights[at + i] = load_any(false, plan->right.is_single, plan->right.values,
                                           from - plan->right.first_entry + i)
                                      .re;
        }
    } while ((done += RUN_STRIDE) < range_length(partners));
    run->length += range_length(partners);
}

/* The row may lie outside the values that are at hand, which a prefetch takes no harm from. */
SINTER_INLINE void prefetch_later_partners(const bsr_product_plan *plan, int32_t term) {
    const bsr_matrix *right = &plan->right;
    const int32_t start = start_of_later_row(&plan->left.pattern, &right->pattern, term);
    const size_t number = right->is_single ? sizeof(float) : sizeof(double);
    const char *values =
        (const char *)right->values + (int64_t)(start - right->first_entry) * (int64_t)number;
    __builtin_prefetch(right->pattern.columns + start);
    __builtin_prefetch(values);
    __builtin_prefetch(values + RUN_STRIDE * number);
}

SINTER_INLINE void multiply_scalar_row(const bsr_product_plan *plan, int32_t row, double *sums) {
    const product_shape shape = {false, 1, 1, 1};
    const index_range entries = pattern_row(&plan->product.pattern, row),
                      terms = product_terms(plan, row);
    const int32_t *columns = plan->product.pattern.columns + entries.first;
    const int32_t right_end = plan->right.pattern.offsets[plan->inner.end];
    double *values =
        (double *)plan->product.values + product_line_at(plan, shape, entries.first, 0);
    if (plan->inner.first > 0 && range_length(terms) == 0)
        return;
    for (int32_t i = 0; i < range_length(entries) && plan->inner.first > 0; ++i)
        sums[columns[i]] = values[i];
    const double factor = scaling_of_row(&plan->scaling, row);
    product_run run;
    run.length = 0;
    for (int32_t term = terms.first; term < terms.end; ++term) {
        const index_range partners =
            pattern_row(&plan->right.pattern, plan->left.pattern.columns[term]);
        const double left = product_left(plan, shape, term, 0, 0, factor).re;
        prefetch_later_partners(plan, term);
        const bool joins = run_can_take(partners, right_end);
        if (joins)
            extend_run(plan, &run, left, partners);
        if (!joins || run_is_full(run.length))
            add_run(&run, sums);
        for (int32_t partner = partners.first; !joins && partner < partners.end; ++partner) {
            double *sum = &sums[plan->right.pattern.columns[partner]];
            *sum = fma(left, product_right(plan, shape, partner, 0, 0).re, *sum);
        }
    }
    add_run(&run, sums);
    for (int32_t i = 0; i < range_length(entries); ++i) {
        values[i] = sums[columns[i]];
        sums[columns[i]] = 0;
    }
}

/* ---- Blocks, whose sums stay in the product ---- */

/* As many columns of a line as one vector holds. */
SINTER_INLINE void add_real_columns(product_shape shape, const wide *left,
                                    const double *restrict right, double *restrict sums,
                                    int count) {
    SINTER_NO_UNROLL /* or it would not vectorize */
        for (int c = 0; c < count; ++c) {
        double sum = sums[c];
        for (int k = 0; k < shape.depth; ++k)
            sum = fma(left[k].re, right[k * shape.width + c], sum);
        sums[c] = sum;
    }
}

SINTER_INLINE void add_block_product(const bsr_product_plan *plan, product_shape shape,
                                     const wide *left, int32_t partner, int32_t entry) {
    double right[2 * BSR_MAX_BLOCK * BSR_MAX_BLOCK];
    for (int at = 0; at < shape.depth * shape.width; ++at)
        wide_store(shape.is_complex, right, at, product_right(plan, shape, partner, 0, at));
    for (int line = 0; line < shape.height; ++line) {
        const int64_t at = product_line_at(plan, shape, entry, line);
        if (!shape.is_complex && shape.width == 6) {
            add_real_columns(shape, left + line * shape.depth, right,
                             (double *)plan->product.values + at, 4);
            add_real_columns(shape, left + line * shape.depth, right + 4,
                             (double *)plan->product.values + at + 4, 2);
            continue;
        }
        for (int c = 0; c < shape.width; ++c) {
            wide sum = wide_load(shape.is_complex, plan->product.values, at + c);
            for (int k = 0; k < shape.depth; ++k)
                sum = wide_mad(shape.is_complex, left[line * shape.depth + k],
                               wide_load(shape.is_complex, right, k * shape.width + c), sum);
            wide_store(shape.is_complex, plan->product.values, at + c, sum);
        }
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
    const bool is_scalar = !shape.is_complex && shape.height * shape.depth * shape.width == 1;
    void *scratch = plan.scratch.words + share * plan.scratch.part_words;
    if (is_scalar)
        memset(scratch, 0, (size_t)plan.right.pattern.cols * sizeof(double));
    for (int64_t row = share_start(rows, share, shares); row < end; ++row)
        if (is_scalar)
            multiply_scalar_row(&plan, plan.rows.first + (int32_t)row, scratch);
        else
            multiply_row(&plan, shape, plan.rows.first + (int32_t)row, scratch);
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

/* The mirror images lie far apart, so a row's are asked for while an earlier row is made. */
SINTER_INLINE void prefetch_mirrors(const bsr_adjoint_plan *plan, int64_t row) {
    const bsr_matrix *from = &plan->source;
    const int64_t floats = (int64_t)from->height * from->width * (from->is_complex ? 2 : 1);
    const index_range entries = pattern_row(&plan->adjoint.pattern, row);
    for (int32_t entry = entries.first; entry < entries.end; ++entry) {
        const int32_t first = from->pattern.offsets[plan->adjoint.pattern.columns[entry]];
        __builtin_prefetch(from->pattern.columns + first);
        __builtin_prefetch((const float *)from->values + first * floats);
    }
}

static void adjoint_share(const void *job, int64_t share, int64_t shares) {
    const bsr_adjoint_plan plan = *(const bsr_adjoint_plan *)job;
    const int32_t rows = plan.adjoint.pattern.rows;
    const int64_t end = share_start(rows, share + 1, shares);
    for (int64_t row = share_start(rows, share, shares); row < end; ++row) {
        if (row + 1 < end)
            prefetch_mirrors(&plan, row + 1);
        for (int line = 0; line < plan.adjoint.height; ++line)
            adjoint_line(&plan, plan.adjoint.is_complex, (int32_t)row, line, (row_share){0, 1});
    }
}

void cpu_bsr_adjoint(const cpu_team *team, const bsr_adjoint_plan *plan) {
    const bsr_matrix *to = &plan->adjoint;
    team_run(team, to->pattern.rows, bytes_of_walk(&to->pattern, to->height * to->width),
             adjoint_share, plan);
}
