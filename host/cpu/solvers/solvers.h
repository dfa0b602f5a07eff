/* The CPU's operations that serve one method alone. */
#ifndef HOST_CPU_SOLVERS_SOLVERS_H
#define HOST_CPU_SOLVERS_SOLVERS_H

#include "device/solvers/formulas/plan.h"
#include "reductions/threads/team.h"

SOLVERS_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

#endif
