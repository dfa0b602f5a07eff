#include "host/sparse/halo.h"

#include "host/core/buffers.h"
#include "host/graph/graph.h"
#include "host/graph/submit.h"

#include <stdlib.h>

typedef struct halo_product {
    sinter_context *ctx;
    const sinter_csr *a;
    vector_address x, y;
    const csr_subtract_plan *residual; /* or NULL, for a plain product */
} halo_product;

static sinter_status copy(const halo_product *product, int64_t count, indexed_vector from,
                          indexed_vector to) {
    const indexed_copy_plan plan = {from, to, count, (int)sinter_dtype_size(product->a->dtype)};
    return count > 0 ? submit_copy_indexed(product->ctx, &plan) : SINTER_OK;
}

static indexed_vector dense(void *data) {
    return (indexed_vector){{data, 1}, NULL};
}

static sinter_status pick(const halo_product *product, vector_address from, index_list list,
                          void *to) {
    return copy(product, list.count, (indexed_vector){from, list.indices}, dense(to));
}

static sinter_status multiply(const halo_product *product, const sinter_csr *part, vector_address x,
                              vector_address y, void *terms) {
    if (part->arrays.rows == 0)
        return SINTER_OK;
    if (product->residual)
        return submit_csr_subtract(product->ctx,
                                   &(csr_subtract_plan){.matrix = part->arrays,
                                                        .x = x.data,
                                                        .y = y.data,
                                                        .terms = terms,
                                                        .exponent = product->residual->exponent});
    const csr_multiply_plan plan = csr_plan_product(part, x, y);
    return submit_csr_multiply(product->ctx, &plan);
}

static sinter_status multiply_own_columns(const halo_product *product) {
    return multiply(product, product->a, product->x, product->y,
                    product->residual ? product->residual->terms : NULL);
}

static sinter_status put_back(const halo_product *product, void *from, vector_address to) {
    const index_list rows = product->a->halo->rows;
    return copy(product, rows.count, dense(from), (indexed_vector){to, rows.indices});
}

/* The wait also sees the last product done with the inbox. */
static sinter_status fill_outbox(const halo_product *product) {
    const csr_halo *halo = product->a->halo;
    TRY(pick(product, product->x, halo->sent, halo->outbox));
    return context_is_gpu(product->ctx) ? context_wait(product->ctx) : SINTER_OK;
}

/* All that needs no message. */
static sinter_status multiply_interior(const halo_product *product) {
    const csr_halo *halo = product->a->halo;
    const size_t received_bytes = (size_t)halo->received * sinter_dtype_size(product->a->dtype);
    TRY(pick(product, product->x, halo->kept, (char *)halo->x + received_bytes));
    if (product->residual)
        TRY(pick(product, product->y, halo->rows, halo->y));
    return multiply_own_columns(product);
}

static sinter_status multiply_border(const halo_product *product) {
    const csr_halo *halo = product->a->halo;
    if (halo->inbox != halo->x)
        TRY(copy(product, halo->received, dense(halo->inbox), dense(halo->x)));
    TRY(multiply(product, halo->border, (vector_address){halo->x, 1}, (vector_address){halo->y, 1},
                 halo->terms));
    if (product->residual)
        TRY(put_back(product, halo->terms, (vector_address){product->residual->terms, 1}));
    return put_back(product, halo->y, product->y);
}

static sinter_status run(const halo_product *product) {
    const csr_halo *halo = product->a->halo;
    const sinter_ranks *hooks = &product->ctx->ranks->hooks;
    if (halo->receive_count + halo->send_count == 0)
        return multiply_own_columns(product);
    sinter_status status = fill_outbox(product);
    TRY(hook_status(hooks->start_exchange(hooks->user, halo->receive_count, halo->messages,
                                          halo->send_count, halo->messages + halo->receive_count),
                    "exchange"));
    if (status == SINTER_OK)
        status = multiply_interior(product);
    TRY(hook_status(hooks->finish_exchange(hooks->user), "exchange"));
    return status == SINTER_OK ? multiply_border(product) : status;
}

sinter_status halo_multiply(const sinter_csr *a, const sinter_tensor *x, const sinter_tensor *y) {
    return run(&(halo_product){a->child.ctx, a, address_of(x), address_of(y), NULL});
}

sinter_status halo_subtract(const sinter_csr *a, const csr_subtract_plan *residual) {
    return run(
        &(halo_product){a->child.ctx, a, {(void *)residual->x, 1}, {residual->y, 1}, residual});
}

void halo_free(sinter_context *ctx, csr_halo *halo) {
    if (!halo)
        return;
    if (halo->border)
        csr_release(halo->border);
    if (halo->release_boxes)
        halo->release_boxes(ctx, halo->outbox);
    void *const buffers[] = {halo->x,
                             halo->y,
                             halo->terms,
                             halo->scales,
                             halo->kept.indices,
                             halo->rows.indices,
                             halo->sent.indices,
                             halo->release_boxes ? NULL : halo->outbox};
    for (size_t b = 0; b < sizeof buffers / sizeof *buffers; ++b)
        (void)buffer_free(ctx, buffers[b]);
    free(halo->messages);
    free(halo);
}
