/* From a slice's entries to a view. */
#include "host/slice/copy.h"

#include <sinter/slice.h>

#include <inttypes.h>

typedef enum entry_kind { ELLIPSIS, NEW_AXIS, SHRINK, RANGE, ENTRY_KINDS } entry_kind;

static bool has_bit(uint32_t mask, int entry) {
    return mask >> entry & 1;
}

static entry_kind kind_of(const sinter_slice_spec *spec, int entry) {
    return has_bit(spec->ellipsis_mask, entry)   ? ELLIPSIS
           : has_bit(spec->new_axis_mask, entry) ? NEW_AXIS
           : has_bit(spec->shrink_mask, entry)   ? SHRINK
                                                 : RANGE;
}

/* Says how many of x's axes no entry names. */
static sinter_status count_entries(const sinter_tensor *x, const sinter_slice_spec *spec,
                                   int *spare_axes) {
    if (!spec)
        return REFUSE("spec is NULL");
    if (spec->count < 0 || spec->count > SINTER_MAX_RANK)
        return REFUSE("spec->count is %d, but must be 0 to %d", spec->count, SINTER_MAX_RANK);
    int counts[ENTRY_KINDS] = {0};
    for (int entry = 0; entry < spec->count; ++entry)
        if (++counts[kind_of(spec, entry)] == 2 && kind_of(spec, entry) == ELLIPSIS)
            return REFUSE("entry %d is a second ellipsis", entry);
    *spare_axes = x->rank - counts[SHRINK] - counts[RANGE];
    if (*spare_axes < 0)
        return REFUSE("the slice indexes %d axes, but x has rank %d",
                      counts[SHRINK] + counts[RANGE], x->rank);
    const int rank = x->rank - counts[SHRINK] + counts[NEW_AXIS];
    if (rank > SINTER_MAX_RANK)
        return REFUSE("the slice would have rank %d, but a rank is 0 to %d", rank, SINTER_MAX_RANK);
    return SINTER_OK;
}

/* A bound of a range: 0 to extent going up, and -1 to extent - 1 going down. */
static int64_t clamped(int64_t bound, int64_t extent, bool goes_down) {
    const int64_t position = bound < 0 ? bound + extent : bound;
    return position < 0 ? -(int64_t)goes_down : position >= extent ? extent - goes_down : position;
}

static int64_t range_length(const sinter_slice_spec *spec, int entry, int64_t extent,
                            int64_t *first) {
    const int64_t step = spec->step[entry];
    const bool goes_down = step < 0;
    const int64_t before = INT64_MIN, after = INT64_MAX;
    const int64_t begin =
        has_bit(spec->begin_mask, entry) ? (goes_down ? after : before) : spec->begin[entry];
    const int64_t end =
        has_bit(spec->end_mask, entry) ? (goes_down ? before : after) : spec->end[entry];
    *first = clamped(begin, extent, goes_down);
    const int64_t distance = clamped(end, extent, goes_down) - *first;
    if (goes_down ? distance >= 0 : distance <= 0)
        return 0;
    return (distance + (goes_down ? 1 : -1)) / step + 1; /* the step is never negated */
}

static void append_axis(sinter_tensor *to, int64_t extent, int64_t stride) {
    to->shape[to->rank] = extent;
    to->strides[to->rank++] = stride;
}

/* Nothing overflows, because every element that is named lies within x's checked span. An empty x
   has no span, so its strides stay out of the arithmetic. */
static sinter_status take_axis(const view *x, int axis, const sinter_slice_spec *spec, int entry,
                               sinter_tensor *to, int64_t *offset) {
    const int64_t extent = x->tensor->shape[axis];
    const int64_t stride = x->count > 0 ? x->tensor->strides[axis] : 1;
    int64_t first = spec->begin[entry], length = 1;
    if (kind_of(spec, entry) == SHRINK) {
        if (first < -extent || first >= extent)
            return REFUSE("index %" PRId64 " is out of range for axis %d, of extent %" PRId64,
                          first, axis, extent);
        first += first < 0 ? extent : 0;
    } else {
        if (spec->step[entry] == 0)
            return REFUSE("the step is 0 on axis %d (entry %d)", axis, entry);
        length = range_length(spec, entry, extent, &first);
        append_axis(to, length, length > 1 ? stride * spec->step[entry] : stride);
    }
    *offset += length > 0 && x->count > 0 ? first * stride : 0;
    return SINTER_OK;
}

static sinter_status slice_view(const sinter_tensor *x, const sinter_slice_spec *spec,
                                sinter_tensor *out) {
    view source;
    int spare_axes, axis = 0;
    int64_t offset = 0;
    TRY(view_measure("x", x, &source));
    TRY(count_entries(x, spec, &spare_axes));
    if (!out)
        return REFUSE("view is NULL");
    sinter_tensor result = {.dtype = x->dtype};
    for (int entry = 0; entry <= spec->count; ++entry) {
        const entry_kind kind = entry < spec->count ? kind_of(spec, entry) : ELLIPSIS;
        if (kind == NEW_AXIS)
            append_axis(&result, 1, 0);
        else if (kind != ELLIPSIS)
            TRY(take_axis(&source, axis++, spec, entry, &result, &offset));
        else
            for (; spare_axes > 0; --spare_axes, ++axis)
                append_axis(&result, x->shape[axis], x->strides[axis]);
    }
    result.data = x->data ? (char *)x->data + offset * source.element_bytes : NULL;
    *out = result;
    return SINTER_OK;
}

sinter_status sinter_slice_view(const sinter_tensor *x, const sinter_slice_spec *spec,
                                sinter_tensor *view) {
    RETURN_SCOPED(slice_view(x, spec, view));
}

static sinter_status slice(sinter_context *ctx, const sinter_tensor *x,
                           const sinter_slice_spec *spec, const sinter_tensor *out) {
    sinter_tensor part;
    TRY(view_check(ctx, "x", x, &(view){0}));
    TRY(slice_view(x, spec, &part));
    return copy_checked(ctx, "the slice", &part, "out", out);
}

sinter_status sinter_slice(sinter_context *ctx, const sinter_tensor *x,
                           const sinter_slice_spec *spec, sinter_tensor *out) {
    RETURN_CALL(ctx, slice(ctx, x, spec, out));
}
