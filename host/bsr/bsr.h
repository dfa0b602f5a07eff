/* Making patterns and block matrices in the context's memory. Each result goes on a shelf. Whatever
   makes a pattern waits for its size. */
#ifndef HOST_BSR_BSR_H
#define HOST_BSR_BSR_H

#include "device/bsr/formulas/plan.h"
#include "host/bsr/shelf.h"

/* Less than INT32_MAX, so that a lane's step past the last entry cannot overflow. */
#define BSR_MAX_ENTRIES (INT32_MAX - 4096)

static inline size_t number_bytes(bool is_complex, bool is_single) {
    return (is_complex ? 2 : 1) * (is_single ? sizeof(float) : sizeof(double));
}

static inline int64_t bsr_rows(const bsr_matrix *matrix) {
    return (int64_t)matrix->pattern.rows * matrix->height;
}

static inline int64_t bsr_numbers(const bsr_matrix *matrix) {
    return (int64_t)matrix->pattern.entries * matrix->height * matrix->width;
}

sinter_status bsr_take_values(shelf *memory, bsr_matrix *matrix);

/* `counts` has room for items + 1 offsets, which take their place. */
sinter_status scan_counts(sinter_context *ctx, int32_t *counts, int32_t items, scan_totals *totals);

/* Starts a pattern, whose offsets are then to be given the rows' lengths. */
sinter_status pattern_begin(shelf *memory, int32_t rows, int32_t cols, bsr_pattern *pattern);
/* Sums those, and takes room for the columns. With over `most` entries, `columns` stays NULL. */
sinter_status pattern_reserve(shelf *memory, int64_t most, bsr_pattern *pattern);

/* `most` is as above. See pattern_product_plan for the rest. */
sinter_status pattern_multiply(shelf *memory, const bsr_pattern *left, const bsr_pattern *right,
                               int64_t most, bool is_intermediate, bsr_pattern *product);
sinter_status pattern_transpose(shelf *memory, const bsr_pattern *source, bsr_pattern *transpose);

/* It sees to the plan's scratch. Never waits. */
sinter_status bsr_multiply(sinter_context *ctx, bsr_product_plan plan);

#endif
