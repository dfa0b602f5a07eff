/* ILU with no fill. One thread factors the rows in their own order, and in place. */
#include "device/factor/formulas/ilu.h"
#include "host/cpu/factor/factor.h"

static void split_share(const void *job, int64_t share, int64_t shares) {
    const ilu_split_plan *plan = job;
    const int64_t end = share_start(plan->pattern.rows, share + 1, shares);
    factor_findings own = {0};
    for (int64_t row = share_start(plan->pattern.rows, share, shares); row < end; ++row)
        ilu_split_row(plan, (int32_t)row, (row_share){0, 1}, &own);
    report_findings(plan->findings, &own);
}

void cpu_ilu_split(const cpu_team *team, const ilu_split_plan *plan) {
    team_run(team, plan->pattern.rows, bytes_of_walk(&plan->pattern, 1), split_share, plan);
}

SINTER_INLINE void factor_rows(const ilu_factor_plan *plan, int type) {
    for (int32_t index = 0; index < plan->a.pattern.rows; ++index) {
        const index_range entries = pattern_row(&plan->a.pattern, index);
        ilu_row row = {type,
                       index,
                       {0, 1},
                       entries,
                       plan->a.pattern.columns + entries.first,
                       (char *)plan->values + (int64_t)entries.first * type_bytes(type),
                       .pivot = (char *)plan->inverse_pivots + (int64_t)index * type_bytes(type)};
        ilu_begin_row(plan, &row);
        ilu_eliminate(plan, &row);
        ilu_end_row(plan, &row, plan->findings);
    }
}

SINTER_INLINE void factor(const void *job, int64_t share, int64_t shares) {
    const ilu_factor_plan plan = *(const ilu_factor_plan *)job; /* so that no store can change it */
    (void)share, (void)shares;
    WITH_CONSTANT_TYPE(plan.type, factor_rows, &plan);
}
SPARSE_WORK(factor)

void cpu_ilu_factor(const cpu_team *team, const ilu_factor_plan *plan) {
    factor_for(team)(plan, 0, 1);
}
