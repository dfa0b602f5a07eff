/* Copies, on all threads. */
#ifndef HOST_CPU_COPY_H
#define HOST_CPU_COPY_H

#include "device/common/control.h"
#include "device/slice/plan.h"
#include "device/sparse/indexed.h"
#include "reductions/cpu/team.h"

void cpu_copy_indirect(const cpu_team *team, const indirect_copy *copy);
void cpu_copy_indexed(const cpu_team *team, const indexed_copy *copy);

/* For a plan of COPY_DIRECT or COPY_CONVERTING. */
void cpu_copy(const cpu_team *team, const copy_plan *plan);

#endif
