/* Runs a plan on the CPU, in the order of order.h. */
#ifndef SINTER_REDUCTIONS_CPU_ENGINE_H
#define SINTER_REDUCTIONS_CPU_ENGINE_H

#include "reductions/cpu/team.h"

void cpu_reduce(const cpu_team *team, const reduce_plan *plan);

#endif
