/* Block Jacobi. The threads share out the blocks. */
#include "device/factor/formulas/blocks.h"
#include "host/cpu/factor/factor.h"

SINTER_INLINE void invert_share(const void *job, int64_t share, int64_t shares) {
    const block_inverse_plan *plan = job;
    const int64_t blocks = plan->matrix.rows / plan->block,
                  end = share_start(blocks, share + 1, shares);
    factor_findings own = {0};
    for (int64_t index = share_start(blocks, share, shares); index < end; ++index)
        invert_block(plan, index, &own);
    report_findings(plan->findings, &own);
}
SPARSE_WORK(invert_share)

void cpu_block_inverse(const cpu_team *team, const block_inverse_plan *plan) {
    const double steps =
        (double)plan->matrix.entries + (double)plan->matrix.rows * plan->block * plan->block;
    team_run(team, plan->matrix.rows / plan->block, steps * sizeof(double), invert_share_for(team),
             plan);
}

SINTER_INLINE void solve_blocks(const block_solve_plan *plan, int64_t first, int64_t end,
                                int type) {
    for (int64_t index = first; index < end; ++index)
        for (int i = 0; i < plan->block; ++i)
            block_solve_row(plan, type, index * plan->block, i);
}

SINTER_INLINE void solve_share(const void *job, int64_t share, int64_t shares) {
    const block_solve_plan plan =
        *(const block_solve_plan *)job; /* so that no store can change it */
    const int64_t blocks = plan.rows / plan.block;
    WITH_CONSTANT_TYPE(plan.type, solve_blocks, &plan, share_start(blocks, share, shares),
                       share_start(blocks, share + 1, shares));
}
SPARSE_WORK(solve_share)

void cpu_block_solve(const cpu_team *team, const block_solve_plan *plan) {
    if (!plan->skip || !*plan->skip)
        team_run(team, plan->rows / plan->block,
                 (double)plan->rows * (plan->block + 2) * type_bytes(plan->type),
                 solve_share_for(team), plan);
}
