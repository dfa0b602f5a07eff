/* The launchers of the factorizations' kernels. */
#ifndef SINTER_DEVICE_FACTOR_LAUNCHERS_H
#define SINTER_DEVICE_FACTOR_LAUNCHERS_H

#include "device/common/launch.h"
#include "device/factor/formulas/plan.h"

FACTOR_OPERATIONS(DECLARE_LAUNCHER, NO_LAUNCHER)
DECLARE_LAUNCHER(level_pass, level_plan)

/* What a kernel starts from, if its threads hand results to each other. */
typedef struct blank_plan {
    const int *skip;
    struct {
        void *data; /* from an allocation */
        int64_t bytes;
    } awaited[2];    /* these get all their bits set */
    int32_t *zeroed; /* and these none */
    int64_t zeroed_count;
} blank_plan;

DECLARE_LAUNCHER(blank, blank_plan)

#endif
