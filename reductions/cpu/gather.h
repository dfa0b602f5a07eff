/* Copies between a strided view and dense memory. */
#ifndef SINTER_REDUCTIONS_CPU_GATHER_H
#define SINTER_REDUCTIONS_CPU_GATHER_H

#include "reductions/layout.h"

/* Steps are in bytes. */
void copy_elements(char *to, int64_t to_step, const char *from, int64_t from_step,
                   int element_bytes, int64_t count);

/* Elements `first` to `first + count - 1` of one of the layout's views, and `count` dense ones. */
void cpu_copy_view(copy_direction direction, const joint_layout *layout, int view, void *data,
                   int element_bytes, int64_t first, int64_t count, void *dense);

#endif
