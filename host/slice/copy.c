/* Validates a copy, and takes it through scratch memory if its views overlap. */
#include "host/slice/copy.h"

#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"

#include <sinter/slice.h>

#include <inttypes.h>

static bool is_real_float(sinter_dtype dtype) {
    return dtype >= SINTER_F16 && dtype <= SINTER_F64;
}

static sinter_status check_types(const view *from, const view *to) {
    const sinter_dtype a = from->tensor->dtype, b = to->tensor->dtype;
    if (a == b || (is_real_float(a) && is_real_float(b)) ||
        (dtype_is_complex(a) && dtype_is_complex(b)))
        return SINTER_OK;
    return REFUSE("%s is %s but %s is %s: a copy converts only among F16, BF16, F32 and F64, and "
                  "between C64 and C128",
                  from->name, sinter_dtype_name(a), to->name, sinter_dtype_name(b));
}

sinter_status copy_apart(sinter_context *ctx, const sinter_tensor *from, const sinter_tensor *to) {
    copy_plan plan = {0};
    if (ctx->backend->runs) /* or the data may be NULL */
        copy_plan_make(from, to, context_is_gpu(ctx), &plan);
    return submit_copy(ctx, &plan);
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
                                               : copy_apart(ctx, from, to);
}

sinter_status sinter_copy(sinter_context *ctx, const sinter_tensor *from, sinter_tensor *to) {
    RETURN_CALL(ctx, copy_checked(ctx, "from", from, "to", to));
}
