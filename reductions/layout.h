/* Where the elements of several views of one shape lie, in row-major order. */
#ifndef SINTER_REDUCTIONS_LAYOUT_H
#define SINTER_REDUCTIONS_LAYOUT_H

#include <sinter/functor/signature.h>

enum { LAYOUT_MAX_RANK = 32 };

/* Axes of extent 1 are dropped and adjacent ones merged, and they are listed innermost first. There
   is always one axis. Strides come last so that a kernel for fewer views can take a prefix. */
typedef struct layout_shape {
    int64_t rank;
    int64_t extents[LAYOUT_MAX_RANK];
} layout_shape;

typedef struct joint_layout {
    layout_shape shape;
    int64_t strides[SINTER_MAX_VECTORS][LAYOUT_MAX_RANK];
} joint_layout;

typedef struct vector_address {
    void *data;
    int64_t stride;
} vector_address;

typedef enum copy_direction { VIEW_TO_DENSE, DENSE_TO_VIEW } copy_direction;

/* Sets each view's offset of element `index`, and returns how many elements its row has left. */
SINTER_INLINE int64_t layout_locate(const layout_shape *shape,
                                    const int64_t (*strides)[LAYOUT_MAX_RANK], int views,
                                    int64_t index, int64_t *offsets) {
    int64_t left = 0;
    SINTER_UNROLL
    for (int v = 0; v < views; ++v)
        offsets[v] = 0;
    SINTER_NO_UNROLL
    for (int axis = 0; axis < shape->rank; ++axis) {
        const int64_t extent = shape->extents[axis];
        const int64_t outer = axis + 1 < shape->rank ? index / extent : 0;
        const int64_t position = index - outer * extent;
        SINTER_UNROLL
        for (int v = 0; v < views; ++v)
            offsets[v] += position * strides[v][axis];
        left = axis == 0 ? extent - position : left;
        index = outer;
    }
    return left;
}

#endif
