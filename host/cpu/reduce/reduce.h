/* The CPU's block calls. cpu_reduce is the engine's own, in reductions/cpu. */
#ifndef HOST_CPU_REDUCE_REDUCE_H
#define HOST_CPU_REDUCE_REDUCE_H

#include "device/reduce/formulas/plan.h"
#include "reductions/threads/team.h"

// NOLINTNEXTLINE(readability-redundant-declaration): of cpu_reduce
REDUCE_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

#endif
