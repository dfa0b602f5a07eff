#include "host/quantized/operands.h"

#include <inttypes.h>
#include <string.h>

sinter_status typed_view_check(const sinter_context *ctx, const char *name,
                               const sinter_tensor *tensor, unsigned types, int least_rank,
                               view *checked) {
    TRY(view_check(ctx, name, tensor, checked));
    if (tensor->rank < least_rank)
        return REFUSE("%s is %s, but must have a rank of at least %d", name,
                      shape_text_of(tensor).text, least_rank);
    return type_check(name, tensor->dtype, types);
}

void make_dense(sinter_tensor *tensor, int axes, int64_t stride) {
    for (int axis = axes - 1; axis >= 0; stride *= tensor->shape[axis--])
        tensor->strides[axis] = stride;
}

int32_t highest_of(sinter_dtype dtype) {
    return dtype == SINTER_U8 ? UINT8_MAX : INT32_MAX >> (32 - 8 * sinter_dtype_size(dtype));
}

int32_t lowest_of(sinter_dtype dtype) {
    return dtype == SINTER_U8 ? 0 : -highest_of(dtype) - 1;
}

sinter_status zero_point_check(const char *name, int32_t zero_point, const view *owner) {
    const sinter_dtype dtype = owner->tensor->dtype;
    if (zero_point >= lowest_of(dtype) && zero_point <= highest_of(dtype))
        return SINTER_OK;
    return REFUSE("%s is %" PRId32 ", but %s is %s, which holds %" PRId32 " to %" PRId32, name,
                  zero_point, owner->name, sinter_dtype_name(dtype), lowest_of(dtype),
                  highest_of(dtype));
}

sinter_status scale_check(const char *name, float scale) {
    return isfinite(scale) && scale > 0
               ? SINTER_OK
               : REFUSE("%s is %g, but must be finite and positive", name, (double)scale);
}

int64_t byte_stride(const view *of, int axis) {
    return of->count > 0 && of->tensor->shape[axis] > 1
               ? of->tensor->strides[axis] * of->element_bytes
               : 0;
}

operand operand_of(const view *of, int axis) {
    return (operand){of->tensor->data, axis < 0 ? 0 : byte_stride(of, axis), (int)of->tensor->dtype,
                     of->element_bytes};
}

row_grid grid_of(const int64_t *shape, int rank) {
    row_grid grid = {.rank = rank};
    memcpy(grid.shape, shape, (size_t)rank * sizeof *shape);
    return grid;
}

void grid_follow(row_grid *grid, int index, const view *of, int count) {
    for (int axis = 0; axis < count; ++axis)
        grid->strides[index][axis] = byte_stride(of, axis);
}

row_layout grid_merge(const row_grid *grid) {
    sinter_tensor tensors[ROW_OPERANDS];
    view views[ROW_OPERANDS];
    for (int o = 0; o < ROW_OPERANDS; ++o) {
        tensors[o].rank = grid->rank;
        memcpy(tensors[o].shape, grid->shape, (size_t)grid->rank * sizeof *grid->shape);
        memcpy(tensors[o].strides, grid->strides[o], (size_t)grid->rank * sizeof *grid->shape);
        views[o] = (view){.tensor = &tensors[o], .count = extents_product(grid->shape, grid->rank)};
    }
    joint_layout joint;
    layout_join(views, ROW_OPERANDS, &joint);
    row_layout layout = {.rank = (int)joint.shape.rank};
    for (int axis = 0; axis < layout.rank; ++axis) {
        layout.axes[axis].extent = joint.shape.extents[axis];
        for (int o = 0; o < ROW_OPERANDS; ++o)
            layout.axes[axis].strides[o] = views->count > 1 ? joint.strides[o][axis] : 0;
    }
    return layout;
}
