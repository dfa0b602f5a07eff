/* Where an operation leaves word of an index that was out of range. It is in host memory that the
   back end can write, and the host looks at it after a wait. */
#ifndef SINTER_DEVICE_COMMON_FORMULAS_INDEX_FAULT_H
#define SINTER_DEVICE_COMMON_FORMULAS_INDEX_FAULT_H

#include <stdint.h>

typedef struct index_fault {
    int64_t index;
    int64_t extent; /* of the axis that it missed, or 0 while there is no fault */
} index_fault;

#endif
