/* The CPU's sparse operations. */
#ifndef HOST_CPU_SPARSE_SPARSE_H
#define HOST_CPU_SPARSE_SPARSE_H

#include "device/sparse/formulas/plan.h"
#include "reductions/threads/team.h"

SPARSE_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* The first item with a fault, or -1. */
int64_t cpu_csr_scan(const cpu_team *team, const csr_scan_plan *plan);

#endif
