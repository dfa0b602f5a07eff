/* Runs a row functor on the CPU. */
#ifndef SINTER_REDUCTIONS_CPU_ROWS_H
#define SINTER_REDUCTIONS_CPU_ROWS_H

#include "reductions/row_plan.h"
#include "reductions/threads/team.h"

/* What the plan's `scratch` must hold. */
int64_t cpu_rows_scratch_bytes(const row_plan *plan, int threads);

void cpu_rows(const cpu_team *team, const row_plan *plan);

#endif
