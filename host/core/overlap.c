#include "host/core/overlap.h"

#include "host/core/overlap_search.h"

#include <inttypes.h>

__extension__ typedef __int128 wide;

/* `count` pieces of `width` bytes, `step` bytes apart. */
typedef struct comb {
    wide start, step, count, width;
} comb;

/* Takes the axes from the smallest stride up, and fails if one does not continue the others. */
static bool as_comb(const view *a, comb *teeth) {
    const sinter_tensor *tensor = a->tensor;
    int64_t smallest = 0, count = 1;
    int axes_left = 0;
    for (int axis = 0; axis < tensor->rank; ++axis) {
        const int64_t stride = tensor->shape[axis] > 1 ? imaxabs(tensor->strides[axis]) : 0;
        axes_left += stride != 0;
        if (stride != 0 && (smallest == 0 || stride < smallest))
            smallest = stride;
    }
    for (; axes_left > 0; --axes_left) {
        int axis = 0;
        while (axis < tensor->rank &&
               (tensor->shape[axis] == 1 || imaxabs(tensor->strides[axis]) != smallest * count))
            ++axis;
        if (axis == tensor->rank)
            return false;
        count *= tensor->shape[axis];
    }
    *teeth =
        (comb){a->low, (wide)(smallest ? smallest : 1) * a->element_bytes, count, a->element_bytes};
    return true;
}

/* The sum of floor((slope i + offset) / divisor) for i in [0, count), by Euclid's algorithm. */
static wide floor_sum(wide count, wide divisor, wide slope, wide offset) {
    wide sum = 0;
    while (count > 0) {
        sum += count * (count - 1) / 2 * (slope / divisor) + count * (offset / divisor);
        slope %= divisor;
        const wide top = slope * count + offset % divisor, old_divisor = divisor;
        count = top / divisor;
        offset = top % divisor;
        divisor = slope;
        slope = old_divisor;
    }
    return sum;
}

/* Counts, over the pieces of `a` within b's extent, the multiples of b's step that are near enough
   to touch. Positions are those of a piece's last byte, from b's start. */
static bool combs_meet(comb a, comb b) {
    const wide reach = a.width + b.width - 1;
    const wide origin = a.start + a.width - 1 - b.start, limit = (b.count - 1) * b.step + reach;
    if (origin >= limit)
        return false;
    const wide first = origin >= 0 ? 0 : (-origin + a.step - 1) / a.step;
    wide end = (limit - origin + a.step - 1) / a.step;
    end = end < a.count ? end : a.count;
    if (first >= end)
        return false;
    if (reach >= b.step)
        return true;
    const wide offset = origin + first * a.step + b.step;
    return floor_sum(end - first, b.step, a.step, offset) >
           floor_sum(end - first, b.step, a.step, offset - reach);
}

static overlap_verdict judge(const view *a, const view *b) {
    if (a->high <= b->low || b->high <= a->low)
        return VIEWS_ARE_APART;
    comb left, right;
    if (as_comb(a, &left) && as_comb(b, &right))
        return combs_meet(left, right) ? VIEWS_MEET : VIEWS_ARE_APART;
    return a->tensor->data == b->tensor->data || a->low == b->low ? VIEWS_MEET
                                                                  : search_for_overlap(a, b);
}

bool views_overlap(const view *a, const view *b) {
    return judge(a, b) == VIEWS_MEET;
}

bool views_may_overlap(const view *a, const view *b) {
    return judge(a, b) != VIEWS_ARE_APART;
}

/* Whether a step along the axis clears all that the axes with smaller strides reach. */
static bool clears_inner_axes(const sinter_tensor *tensor, int axis) {
    int64_t reach = 0;
    for (int inner = 0; inner < tensor->rank; ++inner)
        if (inner != axis && tensor->shape[inner] > 1 &&
            imaxabs(tensor->strides[inner]) <= imaxabs(tensor->strides[axis]))
            reach += imaxabs(tensor->strides[inner]) * (tensor->shape[inner] - 1);
    return reach < imaxabs(tensor->strides[axis]);
}

/* Whether the axis's first position meets its others. Only distances count, so the two parts get an
   address of their own: the data may be NULL. */
static bool repeats_along(const view *whole, int axis) {
    sinter_tensor parts[2] = {*whole->tensor, *whole->tensor};
    view measured[2];
    parts[0].shape[axis] = 1;
    parts[1].shape[axis] -= 1;
    for (int p = 0; p < 2; ++p) {
        measured[p] = (view){.tensor = &parts[p], .element_bytes = whole->element_bytes};
        measured[p].low = (uintptr_t)(p * imaxabs(parts[p].strides[axis]) * whole->element_bytes);
        measured[p].high = measured[p].low + (uintptr_t)whole->element_bytes;
        for (int a = 0; a < parts[p].rank; ++a)
            if (parts[p].shape[a] > 1)
                measured[p].high += (uintptr_t)(imaxabs(parts[p].strides[a]) *
                                                (parts[p].shape[a] - 1) * whole->element_bytes);
    }
    return measured[1].low < measured[0].high &&
           search_for_overlap(&measured[0], &measured[1]) == VIEWS_MEET;
}

/* These need no search, which might give up. */
static sinter_status check_plain_repeats(const view *written) {
    const sinter_tensor *tensor = written->tensor;
    int64_t span = 1;
    for (int axis = 0; axis < tensor->rank; ++axis) {
        if (tensor->shape[axis] == 1)
            continue;
        if (tensor->strides[axis] == 0)
            return REFUSE("%s is written, but has stride 0 on axis %d of extent %" PRId64,
                          written->name, axis, tensor->shape[axis]);
        for (int outer = 0; outer < axis; ++outer)
            if (tensor->shape[outer] > 1 &&
                imaxabs(tensor->strides[outer]) == imaxabs(tensor->strides[axis]))
                return REFUSE(
                    "%s is written, but overlaps itself: axes %d and %d have the same stride",
                    written->name, outer, axis);
        span += imaxabs(tensor->strides[axis]) * (tensor->shape[axis] - 1);
    }
    if (span < written->count)
        return REFUSE("%s is written, but overlaps itself: its %" PRId64 " elements lie in %" PRId64
                      " places",
                      written->name, written->count, span);
    return SINTER_OK;
}

sinter_status view_check_writable(const view *written) {
    const sinter_tensor *tensor = written->tensor;
    if (written->count < 2)
        return SINTER_OK;
    TRY(check_plain_repeats(written));
    for (int axis = 0; axis < tensor->rank; ++axis) {
        if (tensor->shape[axis] > 1 && !clears_inner_axes(tensor, axis) &&
            repeats_along(written, axis))
            return REFUSE("%s is written, but overlaps itself: steps of %" PRId64
                          " along axis %d meet those along other axes",
                          written->name, tensor->strides[axis], axis);
    }
    return SINTER_OK;
}

sinter_status view_check_apart(const view *other, const view *written) {
    return views_overlap(other, written) ? REFUSE_OVERLAP(written, "%s", other->name) : SINTER_OK;
}

sinter_status view_check_output(const view *input, const view *output) {
    TRY(view_check_writable(output));
    return view_check_apart(input, output);
}

bool view_overlaps_bytes(const view *a, const void *start, int64_t bytes) {
    const uintptr_t low = (uintptr_t)start;
    if (!start || bytes == 0 || a->high <= low || low + (uintptr_t)bytes <= a->low)
        return false;
    comb teeth;
    if (as_comb(a, &teeth))
        return combs_meet(teeth, (comb){low, bytes, 1, bytes});
    return low <= a->low || low + (uintptr_t)bytes >= a->high;
}

bool views_coincide(const view *a, const view *b) {
    for (int axis = 0; axis < a->tensor->rank; ++axis)
        if (a->tensor->shape[axis] > 1 && a->tensor->strides[axis] != b->tensor->strides[axis])
            return false;
    return a->tensor->data == b->tensor->data;
}
