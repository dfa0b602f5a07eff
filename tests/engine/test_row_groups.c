/* The CPU's product on a range of a matrix's rows, and its groups of rows with and without
   gathers, of which a processor takes only one way. */
#include "host/cpu/sparse/row_groups.h"
#include "host/cpu/sparse/sparse.h"
#include "tests/engine/row_runs.h"
#include "tests/support/placed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ROW = 37 };

static csr_multiply_plan plan_from_first_row(product *p) {
    memset(p->y, GUARD_BYTE, sizeof p->y);
    return (csr_multiply_plan){
        .matrix = {p->offsets + FIRST_ROW, p->columns, p->values, ROWS - FIRST_ROW, ROWS,
                   p->offsets[ROWS] - p->offsets[FIRST_ROW], .type = SINTER_TYPE_F64},
        .x = p->x + MARGIN,
        .y = p->y + FIRST_ROW,
        .x_stride = 1,
        .y_stride = 1};
}

static double row_sum(const csr_multiply_plan *plan, int64_t row) {
    const int32_t *offsets = plan->matrix.offsets, *columns = plan->matrix.columns;
    const double *values = plan->matrix.values, *x = plan->x;
    double sum = 0;
    for (int32_t k = offsets[row]; k < offsets[row + 1]; ++k)
        sum += values[k] * x[columns[k]];
    return sum;
}

static void assert_sums_from_left_to_right(const csr_multiply_plan *plan) {
    const double *y = plan->y;
    for (int64_t row = -FIRST_ROW; row < plan->matrix.rows; ++row) {
        const double expected = row < 0 ? (double)NAN : row_sum(plan, row);
        REQUIRE(isnan(expected) ? isnan(y[row])
                                : y[row] == expected && !signbit(y[row]) == !signbit(expected),
                "row %d has %a, not %a", (int)row, y[row], expected);
    }
}

Test(cpu_row_groups, a_range_of_rows_may_reach_into_the_margins_of_x) {
    product *p = random_product(LONGEST);
    const csr_multiply_plan plan = plan_from_first_row(p);
    cpu_csr_multiply(&(cpu_team){.threads = 1}, &plan);
    assert_sums_from_left_to_right(&plan);
    free(p);
}

#ifdef __x86_64__
static int64_t rows_taken_singly;

static void take_singly(const void *given, int64_t first, int64_t end) {
    const csr_multiply_plan *plan = given;
    rows_taken_singly += end - first;
    for (int64_t row = first; row < end; ++row)
        ((double *)plan->y)[row] = row_sum(plan, row);
}

Test(cpu_row_groups, keep_each_rows_order) {
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw"))
        cr_skip_test("this processor has no AVX-512");
    product *p = random_product(LONGEST);
    for (int may_gather = 0; may_gather <= 1; ++may_gather) {
        const csr_multiply_plan plan = plan_from_first_row(p);
        rows_taken_singly = 0;
        multiply_row_groups(&plan, 0, plan.matrix.rows, may_gather, take_singly);
        assert_sums_from_left_to_right(&plan);
        cr_assert_lt(rows_taken_singly, may_gather ? ROWS / 2 : ROWS - 100);
    }
    free(p);
}
#endif
