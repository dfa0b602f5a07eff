/* A copy between two vectors, on all threads. */
#ifndef HOST_CPU_COPY_H
#define HOST_CPU_COPY_H

#include "device/common/control.h"
#include "reductions/cpu/team.h"

void cpu_copy_indirect(const cpu_team *team, const indirect_copy *copy);

#endif
