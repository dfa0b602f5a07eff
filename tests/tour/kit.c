#include "tests/tour/tour.h"

#include <stdlib.h>

static void fill(stock *s) {
    random_source random = {9};
    for (int i = 0; i < AREA; ++i) {
        s->x[i] = (double)(random_below(&random, 17) - 8);
        s->y[i] = (double)(random_below(&random, 17) - 8);
        s->floats[i] = (float)(random_below(&random, 17) - 8);
        s->bytes[i] = (int8_t)(random_below(&random, 256) - 128);
    }
    for (int row = 0, entry = 0; row < UNKNOWNS; s->offsets[++row] = entry)
        for (int column = row - (row > 0); column <= row + 1 && column < UNKNOWNS; ++column) {
            s->wide_columns[entry] = s->columns[entry] = column;
            s->values[entry++] = column == row ? 6 + row % 3 : -1;
        }
    s->two_rows[1] = 100;
    s->two_rows[2] = ENTRIES;
}

sinter_status kit_open(kit *k, sinter_context *ctx) {
    *k = (kit){.ctx = ctx, .host = must_allocate(1, sizeof(stock))};
    fill(k->host);
    sinter_tensor all;
    DO(sinter_tensor_alloc(ctx, SINTER_U8, 1, &(int64_t){sizeof(stock)}, &all));
    k->device = all.data;
    return sinter_upload(ctx, k->host, &all);
}

void kit_close(kit *k) {
    free(k->host);
}

sinter_status kit_tidy(kit *k) {
    sinter_graph_destroy(k->graph);
    sinter_solver_destroy(k->solver);
    sinter_precond_destroy(k->precond);
    sinter_csr_destroy(k->matrix);
    sinter_contraction_destroy(k->plan);
    sinter_einsum_destroy(k->einsum);
    sinter_qgemm_weights_destroy(k->weights);
    k->graph = NULL, k->solver = NULL, k->precond = NULL;
    k->matrix = NULL, k->plan = NULL, k->einsum = NULL, k->weights = NULL;
    if (k->is_recording)
        (void)sinter_graph_end(k->ctx, NULL); /* a failed end may have dropped it already */
    k->is_recording = false;
    return k->tensor.data ? sinter_tensor_free(k->ctx, &k->tensor) : SINTER_OK;
}

sinter_status kit_run(kit *k, errand run) {
    k->hash = 0;
    const sinter_status status = run(k);
    return status == SINTER_OK ? kit_tidy(k) : status;
}

void see(kit *k, const void *bytes, size_t count) {
    k->hash = hash_bytes(k->hash, bytes, count);
}

sinter_status look_at(kit *k, const sinter_tensor *tensor) {
    size_t bytes = sinter_dtype_size(tensor->dtype);
    for (int axis = 0; axis < tensor->rank; ++axis)
        bytes *= (size_t)tensor->shape[axis];
    DO(sinter_download(k->ctx, tensor, k->host->out));
    see(k, k->host->out, bytes);
    return SINTER_OK;
}

sinter_csr_arrays rod_of(const stock *arrays) {
    return (sinter_csr_arrays){
        sizeof(sinter_csr_arrays), SINTER_F64,      SINTER_I32,     UNKNOWNS, UNKNOWNS, ENTRIES,
        arrays->offsets,           arrays->columns, arrays->values, 0};
}
