/* The sums of a multigrid cycle's scalar rows with AVX2, against their order as written down in
   device/multigrid/formulas/cycle.h. */
#include "host/cpu/multigrid/row_sums.h"
#include "tests/engine/row_runs.h"
#include "tests/support/placed.h"

#include <math.h>
#include <stdlib.h>

#ifdef __x86_64__
static float sum_by_lanes(const cycle_step_plan *plan, int32_t row) {
    const int32_t *offsets = plan->a.pattern.offsets, *columns = plan->a.pattern.columns;
    const float *values = plan->a.values, *x = plan->x;
    float sums[CYCLE_MOST_LANES] = {0};
    for (int32_t k = offsets[row]; k < offsets[row + 1]; ++k) {
        float *sum = &sums[(k - offsets[row]) % plan->lanes];
        *sum = fmaf(values[k], x[columns[k]], *sum);
    }
    for (int half = plan->lanes / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; ++lane)
            sums[lane] += sums[lane + half];
    return sums[0];
}

/* To its exact size, so that a sanitizer sees any load past the end. */
static float *narrow_copy(const double *numbers, int64_t count) {
    float *copy = must_allocate(count, sizeof *copy);
    for (int64_t i = 0; i < count; ++i)
        copy[i] = (float)numbers[i];
    return copy;
}

Test(cpu_cycle_rows, keep_the_order_of_their_lanes) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        cr_skip_test("this processor has no AVX2");
    product *p = random_product(CYCLE_LONG_SHARE);
    float *x = narrow_copy(p->x, COUNT_OF(p->x)), sums[ROWS];
    cycle_step_plan plan = {
        .a = {{p->offsets, p->columns, ROWS, ROWS, p->offsets[ROWS], CYCLE_LONG_SHARE},
              narrow_copy(p->values, p->offsets[ROWS]),
              .height = 1,
              .width = 1,
              .is_single = true},
        .x = x + MARGIN};
    for (plan.lanes = 1; plan.lanes <= CYCLE_MOST_LANES; plan.lanes *= 2) {
        const int32_t first = plan.lanes,
                      done = sum_scalars_avx2(&plan, (index_range){first, ROWS}, sums);
        cr_assert_gt(done, ROWS - 100);
        for (int32_t i = 0; i < done; ++i) {
            const float expected = sum_by_lanes(&plan, first + i);
            REQUIRE(isnan(expected) ? isnan(sums[i]) : sums[i] == expected,
                    "row %d has %a with %d lanes, not %a", first + i, (double)sums[i], plan.lanes,
                    (double)expected);
        }
    }
    free(plan.a.values);
    free(x);
    free(p);
}
#endif
