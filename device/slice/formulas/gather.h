/* y = x[..., indices, ...] as plain data. It walks y in units, and each axis of that walk has a
   stride in y, and one in either x or the indices. All strides count bytes. */
#ifndef SINTER_DEVICE_SLICE_FORMULAS_GATHER_H
#define SINTER_DEVICE_SLICE_FORMULAS_GATHER_H

#include "device/common/formulas/divisor.h"
#include "device/common/formulas/index_fault.h"

#include <stddef.h>

enum { GATHER_AXES = 33 }; /* a tensor's, and the one within an element */

typedef struct gather_axis {
    fast_count extent;
    int64_t from, to, index;
} gather_axis;

typedef struct gather_plan {
    const char *from, *indices;
    char *to;
    int64_t units;
    int unit_bytes;
    bool wide;                  /* the indices have 64 bits */
    int64_t extent, index_step; /* of the axis of x that they pick from */
    index_fault *fault;
    int rank;
    gather_axis axes[GATHER_AXES]; /* innermost first; there is always one */
} gather_plan;

typedef struct gather_place {
    int64_t from, to, index; /* `from` is for the index 0 */
} gather_place;

SINTER_INLINE gather_place gather_locate(const gather_plan *plan, int64_t unit) {
    gather_place at = {0, 0, 0};
    SINTER_NO_UNROLL
    for (int a = 0; a < plan->rank; ++a) {
        const gather_axis *axis = &plan->axes[a];
        const int64_t position = a + 1 < plan->rank ? take_digit(&unit, axis->extent) : unit;
        at.from += position * axis->from;
        at.to += position * axis->to;
        at.index += position * axis->index;
    }
    return at;
}

SINTER_INLINE int64_t gather_index(const gather_plan *plan, gather_place at) {
    return plan->wide ? *(const int64_t *)(plan->indices + at.index)
                      : *(const int32_t *)(plan->indices + at.index);
}

/* Where the unit comes from, or NULL if the index is out of range. A negative one counts from the
   end. */
SINTER_INLINE const char *gather_source(const gather_plan *plan, gather_place at, int64_t index) {
    if (index < -plan->extent || index >= plan->extent)
        return NULL;
    return plan->from + at.from + (index < 0 ? index + plan->extent : index) * plan->index_step;
}

#endif
