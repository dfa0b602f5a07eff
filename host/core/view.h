/* Validation of tensor views, and the layouts that plans are made from. Each check that takes a
   context refuses what leaves one of its buffers, and has a recording keep that buffer alive. */
#ifndef HOST_CORE_VIEW_H
#define HOST_CORE_VIEW_H

#include "host/core/context.h"

#include <sinter/tensor.h>

/* A view that has been checked. */
typedef struct view {
    const sinter_tensor *tensor;
    const char *name; /* the argument's, for messages */
    int element_bytes;
    int64_t count;
    uintptr_t low, high; /* all its bytes lie in [low, high), which is empty if it has no data */
} view;

static inline bool dtype_is_complex(sinter_dtype dtype) {
    return dtype == SINTER_C64 || dtype == SINTER_C128;
}

/* Of a one-dimensional view. Nothing has checked a stride that leads to no element. */
static inline vector_address address_of(const sinter_tensor *vector) {
    return (vector_address){vector->data, vector->shape[0] > 1 ? vector->strides[0] : 1};
}

/* Checks the type, rank and extents, and multiplies the latter. */
sinter_status shape_check(const char *name, sinter_dtype dtype, int rank, const int64_t *shape,
                          int64_t *count);

/* Checks the shape and the span, which need no context. */
sinter_status view_measure(const char *name, const sinter_tensor *tensor, view *checked);

/* Checks all that concerns one view alone, including that its data is in the context's memory. */
sinter_status view_check(const sinter_context *ctx, const char *name, const sinter_tensor *tensor,
                         view *checked);

/* Refuses a type whose bit is not in the set, and lists those that are. */
#define TYPES_FROM(first) ((2U << SINTER_C128) - (1U << (first)))
sinter_status type_check(const char *name, sinter_dtype dtype, unsigned types);

/* The index of a type that the engine computes in, or an error. */
sinter_status element_type_of(const char *name, sinter_dtype dtype, int *type);

/* The former asks for one type too. */
sinter_status view_check_same_shape(const view *first, const view *other);
sinter_status view_check_same_extents(const view *first, const view *other);

/* view_check for a vector that an operator takes or gives. `owner`, such as "the matrix", has
   `rows` and `cols`, and `length` is one of those. */
typedef struct vector_space {
    sinter_dtype dtype;
    int64_t length;
    const char *owner;
    int64_t rows, cols;
} vector_space;
sinter_status vector_check(const sinter_context *ctx, const char *name, const sinter_tensor *tensor,
                           vector_space space, view *checked);

/* What an argument that is a bare pointer leads to. */
typedef struct region {
    const void *start;
    int64_t bytes;
    size_t alignment;
} region;

static inline region doubles_at(const double *start, int64_t count) {
    return (region){start, count * (int64_t)sizeof *start, sizeof *start};
}

/* Checks a pointer to the context's memory. */
sinter_status pointer_check(const sinter_context *ctx, const char *name, region place);

/* Checks a pointer that may be to the host's memory or the context's, and says which. */
sinter_status either_side_check(const sinter_context *ctx, const char *name, region place,
                                bool *on_host);

/* Refuses GPU memory, and NULL. */
sinter_status host_pointer_check(const sinter_context *ctx, const char *name, const void *pointer,
                                 int64_t bytes);

/* Merges the axes of views of one shape. True if every one of them is contiguous. */
bool layout_join(const view *views, int count, joint_layout *layout);

#endif
