#include "host/core/view.h"

#include "host/core/buffer_set.h"
#include "host/core/shapes.h"

#include <inttypes.h>

_Static_assert(LAYOUT_MAX_RANK == SINTER_MAX_RANK, "a layout holds any tensor");
_Static_assert(SINTER_C128 - SINTER_F32 == SINTER_TYPE_C128, "the engine's types are in order");

/* Leaves room to round sizes up and to add two of them without overflow. */
#define MAX_VIEW_BYTES (INT64_C(1) << 62)

sinter_status shape_check(const char *name, sinter_dtype dtype, int rank, const int64_t *shape,
                          int64_t *count) {
    const int64_t element_bytes = (int64_t)sinter_dtype_size(dtype);
    if (element_bytes == 0)
        return REFUSE("%s has dtype %d, which is no element type", name, (int)dtype);
    if (rank < 0 || rank > SINTER_MAX_RANK)
        return REFUSE("%s has rank %d, but a rank is 0 to %d", name, rank, SINTER_MAX_RANK);
    if (rank > 0 && !shape)
        return REFUSE("shape is NULL");
    /* Zeros are left out of the product, so that strides of an empty tensor cannot overflow. */
    int64_t product = 1, bytes;
    bool is_empty = false;
    for (int axis = 0; axis < rank; ++axis) {
        if (shape[axis] < 0)
            return REFUSE("%s has the negative extent %" PRId64 " on axis %d", name, shape[axis],
                          axis);
        is_empty |= shape[axis] == 0;
        if (shape[axis] > 0 &&
            (__builtin_mul_overflow(product, shape[axis], &product) ||
             __builtin_mul_overflow(product, element_bytes, &bytes) || bytes > MAX_VIEW_BYTES))
            return REFUSE("%s is too large: its size passes 2^62 bytes at axis %d", name, axis);
    }
    *count = is_empty ? 0 : product;
    return SINTER_OK;
}

/* What any pointer must be. `own` is the context's buffer around it, if known, which saves asking
 * the driver. */
static sinter_status locate_address(const sinter_context *ctx, const char *name,
                                    const void *pointer, size_t alignment, const buffer *own,
                                    bool *on_host) {
    if ((uintptr_t)pointer & (alignment - 1))
        return REFUSE("%s is at %p, which is not aligned to %zu bytes", name, pointer, alignment);
    memory_kind kind = context_is_gpu(ctx) ? MEMORY_OWN_GPU : MEMORY_HOST;
    if (context_is_gpu(ctx) && !own)
        TRY(ctx->backend->locate(ctx, pointer, &kind));
    if (kind == MEMORY_OTHER_GPU)
        return REFUSE("%s is on another GPU (%p) than the context's %s", name, pointer,
                      ctx->device);
    *on_host = kind == MEMORY_HOST;
    return SINTER_OK;
}

static sinter_status check_address(const sinter_context *ctx, const char *name, const void *pointer,
                                   size_t alignment, const buffer *own) {
    bool on_host;
    if (!pointer)
        return ctx->backend->runs ? REFUSE("%s points to NULL", name) : SINTER_OK;
    TRY(locate_address(ctx, name, pointer, alignment, own, &on_host));
    if (on_host && context_is_gpu(ctx))
        return REFUSE("%s is in host memory (%p), but the context runs on %s: use "
                      "sinter_tensor_alloc and sinter_upload, or device or managed memory",
                      name, pointer, ctx->device);
    return SINTER_OK;
}

/* For an operand whose pointer lies in `own`, or in none of the context's buffers if that is NULL.
 */
static sinter_status use_buffer(const sinter_context *ctx, const char *name, buffer *own,
                                uintptr_t low, int64_t bytes) {
    if (!own)
        return SINTER_OK;
    const int64_t from = (int64_t)(low - (uintptr_t)own->data), to = from + bytes;
    if (from < 0 || to > own->bytes)
        return REFUSE("%s leaves its buffer: it spans bytes %" PRId64 " to %" PRId64 " of %" PRId64,
                      name, from, to, own->bytes);
    return ctx->recorded_buffers ? buffer_set_add(ctx->recorded_buffers, own) : SINTER_OK;
}

sinter_status pointer_check(const sinter_context *ctx, const char *name, region place) {
    buffer *own = buffer_around(ctx, place.start);
    TRY(check_address(ctx, name, place.start, place.alignment, own));
    return use_buffer(ctx, name, own, (uintptr_t)place.start, place.bytes);
}

sinter_status either_side_check(const sinter_context *ctx, const char *name, region place,
                                bool *on_host) {
    if (!place.start && ctx->backend->runs)
        return REFUSE("%s is NULL", name);
    buffer *own = buffer_around(ctx, place.start);
    TRY(locate_address(ctx, name, place.start, place.alignment, own, on_host));
    return use_buffer(ctx, name, own, (uintptr_t)place.start, place.bytes);
}

sinter_status host_pointer_check(const sinter_context *ctx, const char *name, const void *pointer,
                                 int64_t bytes) {
    if (!pointer)
        return ctx->backend->runs ? REFUSE("%s is NULL", name) : SINTER_OK;
    if (!context_is_gpu(ctx)) /* whose buffers are host memory */
        return use_buffer(ctx, name, buffer_around(ctx, pointer), (uintptr_t)pointer, bytes);
    memory_kind kind;
    TRY(ctx->backend->locate(ctx, pointer, &kind));
    if (kind != MEMORY_HOST)
        return REFUSE("%s is in device or managed memory (%p), but must be in host memory", name,
                      pointer);
    return SINTER_OK;
}

static sinter_status find_bounds(view *checked) {
    const sinter_tensor *tensor = checked->tensor;
    int64_t below = 0, above = checked->element_bytes;
    for (int axis = 0; axis < tensor->rank; ++axis) {
        int64_t reach;
        if (__builtin_mul_overflow(tensor->strides[axis],
                                   (tensor->shape[axis] - 1) * checked->element_bytes, &reach) ||
            reach <= -MAX_VIEW_BYTES || reach >= MAX_VIEW_BYTES ||
            above - below > MAX_VIEW_BYTES - (reach < 0 ? -reach : reach))
            return REFUSE("%s spans more than 2^62 bytes: its stride on axis %d is %" PRId64,
                          checked->name, axis, tensor->strides[axis]);
        *(reach < 0 ? &below : &above) += reach;
    }
    const uintptr_t origin = (uintptr_t)tensor->data;
    if (origin && (__builtin_add_overflow(origin, below, &checked->low) ||
                   __builtin_add_overflow(origin, above, &checked->high)))
        return REFUSE("%s's strides lead outside the address space", checked->name);
    return SINTER_OK;
}

sinter_status view_measure(const char *name, const sinter_tensor *tensor, view *checked) {
    if (!tensor)
        return REFUSE("%s is NULL", name);
    *checked = (view){
        .tensor = tensor, .name = name, .element_bytes = (int)sinter_dtype_size(tensor->dtype)};
    TRY(shape_check(name, tensor->dtype, tensor->rank, tensor->shape, &checked->count));
    return checked->count > 0 ? find_bounds(checked) : SINTER_OK;
}

sinter_status view_check(const sinter_context *ctx, const char *name, const sinter_tensor *tensor,
                         view *checked) {
    TRY(view_measure(name, tensor, checked));
    if (checked->count == 0)
        return SINTER_OK;
    const bool is_complex = dtype_is_complex(tensor->dtype);
    buffer *own = buffer_around(ctx, tensor->data);
    TRY(check_address(ctx, name, tensor->data, (size_t)checked->element_bytes >> is_complex, own));
    return use_buffer(ctx, name, own, checked->low, (int64_t)(checked->high - checked->low));
}

sinter_status type_check(const char *name, sinter_dtype dtype, unsigned types) {
    if ((unsigned)dtype <= SINTER_C128 && (types >> dtype & 1))
        return SINTER_OK;
    char list[96] = "";
    for (size_t used = 0; types; types &= types - 1) {
        const bool is_last = (types & (types - 1)) == 0;
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s",
                                 !used     ? ""
                                 : is_last ? " or "
                                           : ", ",
                                 sinter_dtype_name((sinter_dtype)__builtin_ctz(types)));
    }
    return REFUSE("%s is %s, but must be %s", name, sinter_dtype_name(dtype), list);
}

sinter_status element_type_of(const char *name, sinter_dtype dtype, int *type) {
    TRY(type_check(name, dtype, TYPES_FROM(SINTER_F32)));
    *type = (int)dtype - SINTER_F32;
    return SINTER_OK;
}

sinter_status view_check_same_shape(const view *first, const view *other) {
    const sinter_tensor *a = first->tensor, *b = other->tensor;
    if (a->dtype != b->dtype)
        return REFUSE("%s is %s but %s is %s", first->name, sinter_dtype_name(a->dtype),
                      other->name, sinter_dtype_name(b->dtype));
    return view_check_same_extents(first, other);
}

sinter_status view_check_same_extents(const view *first, const view *other) {
    const sinter_tensor *a = first->tensor, *b = other->tensor;
    if (a->rank == b->rank && extents_equal(a->shape, b->shape, a->rank))
        return SINTER_OK;
    return REFUSE("%s is %s but %s is %s", first->name, shape_text_of(a).text, other->name,
                  shape_text_of(b).text);
}

sinter_status vector_check(const sinter_context *ctx, const char *name, const sinter_tensor *tensor,
                           vector_space space, view *checked) {
    TRY(view_check(ctx, name, tensor, checked));
    if (tensor->dtype != space.dtype)
        return REFUSE("%s is %s but %s is %s", name, sinter_dtype_name(tensor->dtype), space.owner,
                      sinter_dtype_name(space.dtype));
    if (tensor->rank == 1 && checked->count == space.length)
        return SINTER_OK;
    return REFUSE("%s is %s and %s is [%" PRId64 ", %" PRId64 "], but %s must be [%" PRId64 "]",
                  name, shape_text_of(tensor).text, space.owner, space.rows, space.cols, name,
                  space.length);
}

static bool continues_axis(const view *views, int count, const joint_layout *layout, int axis) {
    const int64_t inner = layout->shape.rank - 1;
    for (int v = 0; v < count; ++v) {
        int64_t next;
        if (__builtin_mul_overflow(layout->strides[v][inner], layout->shape.extents[inner],
                                   &next) ||
            views[v].tensor->strides[axis] != next)
            return false;
    }
    return true;
}

bool layout_join(const view *views, int count, joint_layout *layout) {
    layout_shape *shape = &layout->shape;
    shape->rank = 0;
    for (int axis = views->tensor->rank - 1; axis >= 0 && views->count > 0; --axis) {
        const int64_t extent = views->tensor->shape[axis];
        if (extent == 1)
            continue;
        if (shape->rank > 0 && continues_axis(views, count, layout, axis)) {
            shape->extents[shape->rank - 1] *= extent;
            continue;
        }
        for (int v = 0; v < count; ++v)
            layout->strides[v][shape->rank] = views[v].tensor->strides[axis];
        shape->extents[shape->rank++] = extent;
    }
    if (shape->rank == 0) { /* one element or none */
        shape->extents[shape->rank++] = views->count;
        for (int v = 0; v < count; ++v)
            layout->strides[v][0] = 1;
    }
    bool contiguous = shape->rank == 1;
    for (int v = 0; v < count; ++v)
        contiguous &= layout->strides[v][0] == 1;
    return contiguous;
}
