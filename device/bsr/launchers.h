/* The launchers of the kernels for patterns and block matrices. */
#ifndef SINTER_DEVICE_BSR_LAUNCHERS_H
#define SINTER_DEVICE_BSR_LAUNCHERS_H

#include "device/bsr/formulas/plan.h"
#include "device/common/launch.h"

BSR_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)

#endif
