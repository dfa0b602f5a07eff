/* The CPU's reducers. */
#ifndef HOST_CPU_REDUCERS_REDUCERS_H
#define HOST_CPU_REDUCERS_REDUCERS_H

#include "device/reducers/formulas/plan.h"
#include "reductions/threads/team.h"

REDUCERS_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

#endif
