/* The CPU's attention. */
#ifndef HOST_CPU_ATTENTION_ATTENTION_H
#define HOST_CPU_ATTENTION_ATTENTION_H

#include "device/attention/formulas/plan.h"
#include "reductions/threads/team.h"

ATTENTION_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* What the plan's `scratch` must hold. */
int64_t cpu_attention_scratch_bytes(const attention_plan *plan, int threads);

#endif
