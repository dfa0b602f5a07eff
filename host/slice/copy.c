/* Validates a copy, and takes it through scratch memory if its views overlap. */
#include "host/slice/copy.h"

#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"

#include <sinter/slice.h>

#include <inttypes.h>

static sinter_status check_types(const view *from, const view *to) {
    const sinter_dtype a = from->tensor->dtype, b = to->tensor->dtype;
    const char *why = a == b           ? NULL
                      : b < SINTER_F16 ? "a copy does not convert to an integer type"
                      : dtype_is_complex(a) && !dtype_is_complex(b)
                          ? "a copy does not drop an imaginary part"
                          : NULL;
    return why ? REFUSE("%s is %s but %s is %s: %s", from->name, sinter_dtype_name(a), to->name,
                        sinter_dtype_name(b), why)
               : SINTER_OK;
}

sinter_status copy_apart(sinter_context *ctx, const sinter_tensor *from, const sinter_tensor *to) {
    copy_plan plan = {0};
    if (ctx->backend->runs) /* or the data may be NULL */
        copy_plan_make(from, to, context_is_gpu(ctx), &plan);
    return submit_copy(ctx, &plan);
}

/* A GPU converts groups of neighbours at once, but only if they fill the row. So in a long dense
   conversion, the few elements that are left over get a copy of their own. */
static sinter_status copy_in_groups(sinter_context *ctx, const view *from, const view *to) {
    enum { LONG_ROW = 1 << 20 }; /* in a shorter one, the second launch would weigh too much */
    const int64_t rest = from->count % COPY_CONVERTED_AT_ONCE, grouped = from->count - rest;
    joint_layout layout;
    if (!ctx->backend->runs || from->tensor->dtype == to->tensor->dtype || rest == 0 ||
        grouped < LONG_ROW || !layout_join((view[]){*from, *to}, 2, &layout))
        return copy_apart(ctx, from->tensor, to->tensor);
    sinter_tensor source = sinter_vector(from->tensor->data, from->tensor->dtype, grouped);
    sinter_tensor target = sinter_vector(to->tensor->data, to->tensor->dtype, grouped);
    TRY(copy_apart(ctx, &source, &target));
    source.data = (char *)source.data + grouped * from->element_bytes;
    target.data = (char *)target.data + grouped * to->element_bytes;
    source.shape[0] = target.shape[0] = rest;
    return copy_apart(ctx, &source, &target);
}

/* The stage is dense, with its axes in the order of `to`, so at most one copy transposes. */
static sinter_status copy_through_scratch(sinter_context *ctx, const view *from,
                                          const sinter_tensor *to) {
    sinter_tensor stage = *from->tensor;
    for (int axis = 0; axis < to->rank; ++axis) {
        stage.strides[axis] = 1;
        for (int inner = 0; inner < to->rank; ++inner)
            if (to->shape[axis] > 1 && to->shape[inner] > 1 &&
                imaxabs(to->strides[inner]) < imaxabs(to->strides[axis]))
                stage.strides[axis] *= to->shape[inner];
    }
    TRY(workspace_take(ctx, from->count * from->element_bytes, &stage.data));
    TRY(copy_apart(ctx, from->tensor, &stage));
    return copy_apart(ctx, &stage, to);
}

sinter_status copy_checked(sinter_context *ctx, const char *from_name, const sinter_tensor *from,
                           const char *to_name, const sinter_tensor *to) {
    view source, target;
    TRY(view_check(ctx, from_name, from, &source));
    TRY(view_check(ctx, to_name, to, &target));
    TRY(check_types(&source, &target));
    TRY(view_check_same_extents(&source, &target));
    TRY(view_check_writable(&target));
    if (source.count == 0 ||
        (from->data && from->dtype == to->dtype && views_coincide(&source, &target)))
        return SINTER_OK;
    return views_may_overlap(&source, &target) ? copy_through_scratch(ctx, &source, to)
                                               : copy_in_groups(ctx, &source, &target);
}

sinter_status sinter_copy(sinter_context *ctx, const sinter_tensor *from, sinter_tensor *to) {
    RETURN_CALL(ctx, copy_checked(ctx, "from", from, "to", to));
}
