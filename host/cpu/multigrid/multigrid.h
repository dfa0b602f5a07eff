/* The CPU's operations of multigrid. */
#ifndef HOST_CPU_MULTIGRID_MULTIGRID_H
#define HOST_CPU_MULTIGRID_MULTIGRID_H

#include "device/multigrid/formulas/plan.h"
#include "host/cpu/bsr/bsr.h"

MULTIGRID_OPERATIONS(DECLARE_CPU_OPERATION, DECLARE_CPU_OPERATION)

/* A branch on this lets the compiler take both for granted. */
SINTER_INLINE bool port_is_plain(const cycle_port *port) {
    return !port->is_single && port->vector.stride == 1;
}

#endif
