/* Slices and other views, which cost nothing, the copy between any two views, and the gather. */
#ifndef SINTER_SLICE_H
#define SINTER_SLICE_H

#include <sinter/tensor.h>

/* NumPy's basic indexing, spelt with TensorFlow's masks. Entry i is begin[i]:end[i]:step[i], and
   bit i of a mask speaks of it. Negative positions count from the end, ranges clamp, and axes left
   over are taken whole. Where bits coincide, ellipsis comes first, then new axis, then shrink.
   Entry 0 is for the outermost axis; Arm Compute Library starts from the innermost. */
typedef struct sinter_slice_spec {
    int count;
    int64_t begin[SINTER_MAX_RANK], end[SINTER_MAX_RANK], step[SINTER_MAX_RANK];
    uint32_t begin_mask, end_mask; /* that bound is omitted */
    uint32_t shrink_mask;          /* the single index `begin`; the axis is dropped */
    uint32_t ellipsis_mask;        /* as many whole axes as the other entries leave */
    uint32_t new_axis_mask;        /* a new axis of extent 1 */
} sinter_slice_spec;

/* Reads what NumPy takes between brackets, such as "1:-1, ..., None, ::-2, 3". An error gives the
   position, counted from 1. */
SINTER_API sinter_status sinter_slice_parse(const char *text, sinter_slice_spec *spec);

/* The four calls that make a view need no context and touch no data. `view` may be `x`. */

/* view = x[spec], which may be empty. Refuses a step of 0, a shrink index out of range, two
   ellipses and more entries than x has axes. */
SINTER_API sinter_status sinter_slice_view(const sinter_tensor *x, const sinter_slice_spec *spec,
                                           sinter_tensor *view);

/* Axis i of the view is axis axes[i] of x. Each is named once; negative ones count from the end. */
SINTER_API sinter_status sinter_permute_view(const sinter_tensor *x, const int *axes,
                                             sinter_tensor *view);

/* Repeats x to fill `shape`, by NumPy's rule: x's axes match the last ones, and each has that
   extent or 1. */
SINTER_API sinter_status sinter_broadcast_view(const sinter_tensor *x, int rank,
                                               const int64_t *shape, sinter_tensor *view);

/* The same elements in row-major order, in another shape. One extent may be -1, for whatever is
   left. Refuses a shape that x's strides cannot express: copy x to a dense tensor first. */
SINTER_API sinter_status sinter_reshape_view(const sinter_tensor *x, int rank, const int64_t *shape,
                                             sinter_tensor *view);

/* to = from, for any two views of one shape. Never waits. It converts an integer or real type to
   any real or complex one, and between C64 and C128. It rounds once, to nearest even, and a new
   imaginary part is +0. Other types must be equal. Views that overlap give what they would if
   `from` were read first, through scratch memory of its size. Refuses a `to` that overlaps itself,
   as with a stride of 0. */
SINTER_API sinter_status sinter_copy(sinter_context *ctx, const sinter_tensor *from,
                                     sinter_tensor *to);

/* out = x[spec]: sinter_slice_view, and then sinter_copy. */
SINTER_API sinter_status sinter_slice(sinter_context *ctx, const sinter_tensor *x,
                                      const sinter_slice_spec *spec, sinter_tensor *out);

/* NumPy's take: y = x[..., indices, ...], where the indices stand at `axis`. y has x's type, and
   x's shape with that axis replaced by the shape of `indices`, and overlaps neither. The indices
   are I32 or I64, and are read when the call runs. A negative index or axis counts from the end.
   Never waits. An index that is out of range gives zeros, and then the next upload, download,
   sinter_synchronize, solve or call with a result in host memory returns SINTER_BAD_INDEX. */
SINTER_API sinter_status sinter_gather(sinter_context *ctx, int axis, const sinter_tensor *x,
                                       const sinter_tensor *indices, sinter_tensor *y);

#endif
