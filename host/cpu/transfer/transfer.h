/* The CPU's transfers, which are plain copies. */
#ifndef HOST_CPU_TRANSFER_TRANSFER_H
#define HOST_CPU_TRANSFER_TRANSFER_H

#include "device/transfer/formulas/plan.h"
#include "reductions/threads/team.h"

TRANSFER_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

#endif
