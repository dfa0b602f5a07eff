/* Copies between a strided view and dense memory. */
#ifndef SINTER_REDUCTIONS_CPU_GATHER_H
#define SINTER_REDUCTIONS_CPU_GATHER_H

#include "reductions/layout.h"

/* Elements `first` to `first + count - 1` of one of the layout's views, and `count` dense ones. */
void cpu_copy_view(copy_direction direction, const joint_layout *layout, int view, void *data,
                   int element_bytes, int64_t first, int64_t count, void *dense);

#endif
