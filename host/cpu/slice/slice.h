/* The CPU's gather, and its copy, whose plan is never COPY_ROWS or COPY_STAGED. */
#ifndef HOST_CPU_SLICE_SLICE_H
#define HOST_CPU_SLICE_SLICE_H

#include "device/slice/formulas/plan.h"
#include "reductions/threads/team.h"

SLICE_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

#endif
