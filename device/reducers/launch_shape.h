/* How a reducer's kernel spreads over threads and blocks. No result depends on it. */
#ifndef SINTER_DEVICE_REDUCERS_LAUNCH_SHAPE_H
#define SINTER_DEVICE_REDUCERS_LAUNCH_SHAPE_H

#include "device/common/launch.h"
#include "device/reducers/formulas/plan.h"

/* A block holds all the lanes of a few outputs. Bits of the thread's number say which is which. */
typedef struct reducer_stage {
    unsigned blocks; /* that stride over the outputs together */
    unsigned lanes, lane_shift;
    unsigned block_outputs, output_shift;
} reducer_stage;

typedef struct reducer_launch_shape {
    reducer_stage stages[2]; /* for each part, and then for the blocks that collect the parts */
    unsigned working_blocks; /* of all parts together */
    unsigned last_owner;     /* part * lanes + lane of the last pack, if that is not whole */
} reducer_launch_shape;

enum { REDUCER_FOR_VECTOR, REDUCER_FOR_ONE_AXIS, REDUCER_FOR_SEVERAL_AXES, REDUCER_KERNEL_CLASSES };

typedef struct reducer_kernels {
    int variant; /* its REDUCER_VARIANT_ID */
    const gpu_kernel *for_class[REDUCER_KERNEL_CLASSES];
} reducer_kernels;

#endif
