/* The launchers of multigrid's kernels. */
#ifndef SINTER_DEVICE_MULTIGRID_LAUNCHERS_H
#define SINTER_DEVICE_MULTIGRID_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/multigrid/formulas/plan.h"

MULTIGRID_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

#endif
