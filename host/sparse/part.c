#include "host/sparse/part.h"

#include "host/core/buffers.h"
#include "host/graph/submit.h"

#include <stdlib.h>

static sinter_status multiply_piece(const csr_call *call, const csr_piece *piece) {
    vector_address y = address_of(call->y);
    if (piece->rows.rows == 0)
        return SINTER_OK;
    y.data =
        (char *)y.data + piece->first_row * y.stride * (int64_t)sinter_dtype_size(call->a->dtype);
    const csr_multiply_plan plan = csr_plan_product(
        &piece->rows, (vector_address){part_margin(call->a, call->x->data), call->x->strides[0]},
        y);
    return submit_csr_multiply(call->a->child.ctx, &plan);
}

sinter_status part_multiply(const csr_call *call) {
    const csr_part *part = call->a->part;
    const size_t bytes = sinter_dtype_size(call->a->dtype);
    void *x = part_margin(call->a, call->x->data);
    bool is_under_way = false;
    sinter_status status =
        call->has_ghosts ? SINTER_OK : halo_start(&part->columns, x, bytes, &is_under_way);
    if (!is_under_way)
        return status == SINTER_OK ? multiply_piece(call, &(csr_piece){0, call->a->arrays})
                                   : status;
    if (status == SINTER_OK)
        status = multiply_piece(call, &part->pieces[PIECE_INNER]);
    GO_ON(status, halo_finish(&part->columns, x, bytes));
    TRY(status);
    TRY(multiply_piece(call, &part->pieces[PIECE_BEFORE]));
    return multiply_piece(call, &part->pieces[PIECE_AFTER]);
}

sinter_status part_multiply_any(const sinter_csr *a, const sinter_tensor *x,
                                const sinter_tensor *y) {
    const csr_part *part = a->part;
    const size_t bytes = sinter_dtype_size(a->dtype);
    if (!part->x)
        return part_multiply(&(csr_call){.a = a, .x = x, .y = y});
    const sinter_tensor copy =
        sinter_vector(halo_own(&part->columns, part->x, bytes), a->dtype, a->arrays.rows);
    sinter_status status = halo_place(a->child.ctx, &part->columns, address_of(x), part->x, bytes);
    GO_ON(status, part_multiply(&(csr_call){.a = a, .x = &copy, .y = y}));
    return status;
}

sinter_status part_subtract(const sinter_csr *a, csr_subtract_plan residual) {
    void *x = part_margin(a, residual.x);
    TRY(halo_fill(&a->part->columns, x, sinter_dtype_size(a->dtype)));
    residual.matrix = a->arrays;
    residual.x = x;
    return a->arrays.rows > 0 ? submit_csr_subtract(a->child.ctx, &residual) : SINTER_OK;
}

void part_free(sinter_context *ctx, csr_part *part) {
    if (!part)
        return;
    halo_close(&part->columns);
    for (int p = 0; p < PIECES; ++p)
        (void)buffer_free(ctx, (void *)part->pieces[p].rows.schedule.tasks);
    (void)buffer_free(ctx, part->x);
    (void)buffer_free(ctx, part->scales);
    free(part->starts);
    free(part);
}
