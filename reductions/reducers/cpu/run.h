/* Runs a reducer's plan on the CPU. */
#ifndef SINTER_REDUCTIONS_REDUCERS_CPU_RUN_H
#define SINTER_REDUCTIONS_REDUCERS_CPU_RUN_H

#include "reductions/cpu/team.h"
#include "reductions/reducers/plan.h"

/* The calling thread must be in IEEE mode. */
void cpu_reducer(const cpu_team *team, const reducer_plan *plan);

#endif
