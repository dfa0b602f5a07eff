#include "host/quantized/lines.h"

#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/slice/copy.h"
#include "reductions/counts.h"

#include <inttypes.h>

sinter_tensor lines_part(const sinter_tensor *lines, int64_t k) {
    const int last = lines->rank - 1;
    sinter_tensor part = *lines;
    part.data = (char *)lines->data + k * lines->strides[last];
    part.shape[last] = least_of(PART_DEPTH, lines->shape[last] - k);
    return part;
}

sinter_tensor lines_of_b(const sinter_tensor *b) {
    sinter_tensor lines = *b;
    for (int axis = b->rank - 2, other = b->rank - 1; axis < b->rank; ++axis, --other) {
        lines.shape[axis] = b->shape[other];
        lines.strides[axis] = b->strides[other];
    }
    return lines;
}

/* Whether axes first to last - 1 are evenly spaced as a whole. *stride stays if they have one
 * index. */
static bool joint_stride(const sinter_tensor *tensor, int first, int last, int64_t *stride) {
    int64_t count = 1, next;
    for (int axis = last - 1; axis >= first; count *= tensor->shape[axis--]) {
        if (tensor->shape[axis] == 1)
            continue;
        if (count == 1)
            *stride = tensor->strides[axis];
        else if (__builtin_mul_overflow(*stride, count, &next) || tensor->strides[axis] != next)
            return false;
    }
    return true;
}

int64_t lines_pitch(const sinter_tensor *lines) {
    return divide_up(lines->shape[lines->rank - 1], GPU_LINE_ALIGNMENT) * GPU_LINE_ALIGNMENT;
}

static bool suits_tensor_map(int64_t stride) {
    return stride >= 0 && stride < INT64_C(1) << 40 && stride % GPU_LINE_ALIGNMENT == 0;
}

bool lines_as_matrix(const sinter_context *ctx, const sinter_tensor *lines, bool as_one_batch,
                     byte_matrix *matrix) {
    const int depth_axis = lines->rank - 1, line_axis = as_one_batch ? 0 : depth_axis - 1;
    *matrix = (byte_matrix){lines->data, 0, lines_pitch(lines), 1, lines->dtype == SINTER_I8};
    if (!joint_stride(lines, 0, line_axis, &matrix->batch_stride) ||
        !joint_stride(lines, line_axis, depth_axis, &matrix->line_stride) ||
        !joint_stride(lines, depth_axis, lines->rank, &matrix->depth_stride))
        return false;
    return !context_is_gpu(ctx) ||
           (matrix->depth_stride == 1 && (uintptr_t)lines->data % GPU_LINE_ALIGNMENT == 0 &&
            matrix->line_stride >= lines->shape[depth_axis] &&
            suits_tensor_map(matrix->line_stride) && suits_tensor_map(matrix->batch_stride));
}

sinter_status lines_move(sinter_context *ctx, sinter_tensor *lines, void *to) {
    const sinter_tensor from = *lines;
    lines->data = to;
    lines->strides[lines->rank - 1] = 1;
    make_dense(lines, lines->rank - 1, lines_pitch(lines));
    return copy_apart(ctx, &from, lines);
}

static sinter_status sum_lines(sinter_context *ctx, const sinter_tensor *lines,
                               const sinter_tensor *sums) {
    view bytes, totals;
    TRY(view_measure("the lines", lines, &bytes));
    TRY(view_measure("the sums", sums, &totals));
    if (totals.count == 0)
        return SINTER_OK;
    row_grid grid = grid_of(sums->shape, sums->rank);
    grid_follow(&grid, SUMS_BYTES, &bytes, grid.rank);
    grid_follow(&grid, SUMS_TOTALS, &totals, grid.rank);
    return submit_sum_rows(ctx,
                           &(sums_plan){totals.count,
                                        lines->shape[grid.rank],
                                        {operand_of(&bytes, grid.rank), operand_of(&totals, -1)},
                                        grid_merge(&grid)});
}

sinter_status lines_sum_into(sinter_context *ctx, const sinter_tensor *lines, void *data,
                             sinter_tensor *sums) {
    *sums = *lines;
    sums->data = data;
    sums->dtype = SINTER_I32;
    make_dense(sums, --sums->rank, 1);
    return sum_lines(ctx, lines, sums);
}

static sinter_status checked_sums(sinter_context *ctx, bool is_b, const sinter_tensor *input,
                                  const sinter_tensor *sums) {
    view bytes, totals;
    TRY(typed_view_check(ctx, is_b ? "b" : "a", input, TYPES_BYTES, 2, &bytes));
    TRY(typed_view_check(ctx, is_b ? "col_sums" : "row_sums", sums, TYPES_I32, 0, &totals));
    const sinter_tensor lines = is_b ? lines_of_b(input) : *input;
    sinter_tensor of_lines = *sums;
    if (!is_b && sums->rank == lines.rank && sums->shape[sums->rank - 1] == 1)
        --of_lines.rank;
    if (of_lines.rank != lines.rank - 1 || !extents_equal(sums->shape, lines.shape, of_lines.rank))
        return REFUSE_SHAPE(&totals, &bytes,
                            is_b ? "[batch..., N]" : "[batch..., M] or [batch..., M, 1]");
    TRY(view_check_output(&bytes, &totals));
    return sum_lines(ctx, &lines, &of_lines);
}

sinter_status sinter_row_sums(sinter_context *ctx, const sinter_tensor *a,
                              sinter_tensor *row_sums) {
    RETURN_CALL(ctx, checked_sums(ctx, false, a, row_sums));
}

sinter_status sinter_col_sums(sinter_context *ctx, const sinter_tensor *b,
                              sinter_tensor *col_sums) {
    RETURN_CALL(ctx, checked_sums(ctx, true, b, col_sums));
}

sinter_status extent_check(const char *what, int64_t extent) {
    return extent <= INT32_MAX ? SINTER_OK
                               : REFUSE("%s is %" PRId64 ", but must be below 2^31", what, extent);
}
