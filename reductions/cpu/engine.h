/* Runs a plan on the CPU, in the order of order.h. */
#ifndef SINTER_REDUCTIONS_CPU_ENGINE_H
#define SINTER_REDUCTIONS_CPU_ENGINE_H

#include "reductions/plan.h"

typedef struct cpu_team {
    int threads;
    sinter_simd simd;
} cpu_team;

void cpu_reduce(const cpu_team *team, const reduce_plan *plan);

#endif
