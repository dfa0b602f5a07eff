/* A copy between vectors, either of which may be reached through a list of indices. */
#ifndef SINTER_DEVICE_SPARSE_FORMULAS_INDEXED_H
#define SINTER_DEVICE_SPARSE_FORMULAS_INDEXED_H

#include "reductions/layout.h"

typedef struct indexed_vector {
    vector_address vector;
    const int64_t *indices; /* NULL for 0, 1, 2, ... */
} indexed_vector;

typedef struct indexed_copy_plan {
    indexed_vector from, to;
    int64_t count;
    int element_bytes; /* an even number */
} indexed_copy_plan;

SINTER_INLINE char *indexed_element(const indexed_vector *side, int64_t item, int element_bytes) {
    const int64_t index = side->indices ? side->indices[item] : item;
    return (char *)side->vector.data + index * side->vector.stride * element_bytes;
}

#endif
