/* sinter_quantize_rows, which is a row functor. A scale for a whole tensor makes that one row. */
#include "host/core/overlap.h"
#include "host/graph/workspace.h"
#include "host/quantized/operands.h"
#include "host/reduce/rows.h"
#include "host/slice/copy.h"
#include "reductions/builtin/builtin.h"
#include "reductions/counts.h"

#include "device/quantized/formulas/dynamic.def"

#include <sinter/quantize.h>

#include <string.h>

enum { X, Q, SCALES, ZERO_POINTS, WIDE_ZERO_POINTS, VECTORS }; /* as the functors take them */
enum { STAGE_ALIGNMENT = 256 };

/* `views` ends with ZERO_POINTS, which has no tensor if the call has none. */
static sinter_status check(const sinter_context *ctx, const sinter_tensor *const *given,
                           view *views) {
    TRY(typed_view_check(ctx, "x", given[X], TYPES_REAL, 0, &views[X]));
    TRY(typed_view_check(ctx, "q", given[Q], TYPES_BYTES, 0, &views[Q]));
    TRY(view_check_same_extents(&views[X], &views[Q]));
    if (!given[ZERO_POINTS] && given[Q]->dtype != SINTER_I8)
        return REFUSE("q is U8, but zero_points is NULL: without them q must be I8");
    TRY(typed_view_check(ctx, "scales", given[SCALES], TYPES_F32, 0, &views[SCALES]));
    if (given[ZERO_POINTS])
        TRY(typed_view_check(ctx, "zero_points", given[ZERO_POINTS],
                             TYPES_I32 | 1U << given[Q]->dtype, 0, &views[ZERO_POINTS]));
    const int count = given[ZERO_POINTS] ? ZERO_POINTS + 1 : ZERO_POINTS;
    const int row_axes = given[X]->rank > 0 ? given[X]->rank - 1 : 0;
    for (int v = SCALES; v < count; ++v) {
        sinter_tensor unused;
        if (!broadcast_to_rows(given[v], row_axes, given[X]->shape, &unused) ||
            (given[v]->rank > 0 && views[v].count != extents_product(given[X]->shape, row_axes)))
            return REFUSE_SHAPE(&views[v], &views[X],
                                "[batch..., M] or [batch..., M, 1] for M rows, or [] for all");
        if (views[v].count != views[SCALES].count)
            return REFUSE_SHAPE(&views[v], &views[SCALES], "of as many elements");
    }
    for (int written = Q; written < count; ++written)
        for (int other = X; other < count; ++other)
            if (other != written)
                TRY(view_check_output(&views[other], &views[written]));
    return SINTER_OK;
}

/* Whether its elements are evenly spaced in row-major order. If so, *row is all of them. */
static bool as_one_row(const view *of, sinter_tensor *row) {
    joint_layout layout;
    layout_join(of, 1, &layout);
    *row = sinter_vector(of->tensor->data, of->tensor->dtype, of->count);
    row->strides[0] = layout.strides[0][0];
    return layout.shape.rank == 1;
}

static sinter_tensor dense_like(const sinter_tensor *tensor, void *data) {
    sinter_tensor dense = *tensor;
    dense.data = data;
    make_dense(&dense, dense.rank, 1);
    return dense;
}

/* A view that is no single row goes through a dense copy. */
static sinter_status quantize_whole(sinter_context *ctx, const fused_call *given,
                                    const view *views) {
    const sinter_tensor *vectors[VECTORS];
    memcpy(vectors, given->vectors, sizeof vectors);
    fused_call call = *given;
    call.vectors = vectors;
    sinter_tensor rows[Q + 1];
    int64_t staged[Q + 1];
    for (int v = X; v <= Q; ++v) {
        const int64_t bytes =
            as_one_row(&views[v], &rows[v]) ? 0 : views[v].count * views[v].element_bytes;
        staged[v] = divide_up(bytes, STAGE_ALIGNMENT) * STAGE_ALIGNMENT;
        vectors[v] = &rows[v];
    }
    if (staged[X] + staged[Q] == 0)
        return rows_run(ctx, &call);

    const int64_t own_bytes =
        rows_workspace_bytes(ctx, call.functor, SINTER_TYPE_F32, 1, views->count);
    void *stage;
    TRY(workspace_take(ctx, staged[X] + staged[Q] + own_bytes, &stage));
    const sinter_tensor x = dense_like(views[X].tensor, stage);
    const sinter_tensor q = dense_like(views[Q].tensor, (char *)stage + staged[X]);
    call.workspace = (char *)q.data + staged[Q];
    if (staged[X]) {
        rows[X] = sinter_vector(x.data, x.dtype, views->count);
        TRY(copy_apart(ctx, views[X].tensor, &x));
    }
    if (staged[Q])
        rows[Q] = sinter_vector(q.data, q.dtype, views->count);
    TRY(rows_run(ctx, &call));
    return staged[Q] ? copy_apart(ctx, &q, views[Q].tensor) : SINTER_OK;
}

static sinter_status quantize_rows(sinter_context *ctx, const sinter_tensor **vectors) {
    view views[ZERO_POINTS + 1];
    TRY(check(ctx, vectors, views));
    const fused_call call = {!vectors[ZERO_POINTS]            ? &functor_quantize_around_zero
                             : vectors[Q]->dtype == SINTER_U8 ? &functor_quantize_to_u8
                                                              : &functor_quantize_to_i8,
                             .vectors = vectors,
                             .optional_mask = 1 << ZERO_POINTS | 1 << WIDE_ZERO_POINTS};
    if (vectors[ZERO_POINTS] && vectors[ZERO_POINTS]->dtype == SINTER_I32) {
        vectors[WIDE_ZERO_POINTS] = vectors[ZERO_POINTS];
        vectors[ZERO_POINTS] = NULL;
    }
    return vectors[SCALES]->rank == 0 || vectors[X]->rank == 0 ? quantize_whole(ctx, &call, views)
                                                               : rows_run(ctx, &call);
}

sinter_status sinter_quantize_rows(sinter_context *ctx, const sinter_tensor *x, sinter_tensor *q,
                                   sinter_tensor *scales, sinter_tensor *zero_points) {
    const sinter_tensor *vectors[VECTORS] = {x, q, scales, zero_points};
    RETURN_CALL(ctx, quantize_rows(ctx, vectors));
}
