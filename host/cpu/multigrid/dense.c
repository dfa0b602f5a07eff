/* The coarsest level, which is too small to share among threads. */
#include "device/multigrid/formulas/dense.h"
#include "host/cpu/multigrid/multigrid.h"

SINTER_INLINE void invert(const void *job, int64_t share, int64_t shares) {
    (void)share, (void)shares;
    const dense_inverse_plan plan = *(const dense_inverse_plan *)job;
    const int rows = dense_rows(&plan);
    elimination step = {.is_done = {false}};
    for (int j = 0; j < rows; ++j)
        for (int i = 0; i < rows; ++i)
            dense_fill(&plan, i, j);
    for (int round = 0; round < rows; ++round) {
        uint32_t best = 0;
        for (int i = 0; i < rows; ++i) {
            const uint32_t offer = pivot_offer(&plan, &step, i);
            best = offer > best ? offer : best;
        }
        const int k = (int)(best % COARSEST_ROWS);
        for (int i = 0; i < rows; ++i)
            keep_pivot_lines(&plan, &step, k, i);
        const pivot_factors factors = factors_of_pivot(&plan, step.row[k]);
        for (int j = 0; j < rows; ++j)
            for (int i = 0; i < rows; ++i)
                eliminate(&plan, &step, k, factors, i, j);
    }
}
SPARSE_WORK(invert)

void cpu_dense_inverse(const cpu_team *team, const dense_inverse_plan *plan) {
    invert_for(team)(plan, 0, 1);
}

SINTER_INLINE void solve(const void *job, int64_t share, int64_t shares) {
    (void)share, (void)shares;
    const dense_solve_plan *plan = job;
    for (int row = 0; row < plan->rows; ++row) {
        wide parts[DENSE_PARTS];
        for (int part = 0; part < DENSE_PARTS; ++part)
            parts[part] = dense_part(plan, row, part);
        dense_finish_row(plan, row, parts);
    }
}
SPARSE_WORK(solve)

void cpu_dense_solve(const cpu_team *team, const dense_solve_plan *plan) {
    if (!plan->skip || !*plan->skip)
        solve_for(team)(plan, 0, 1);
}
