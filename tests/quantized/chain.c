#include "tests/quantized/chain.h"

#include <stdlib.h>

/* B and X are the inputs. */
enum {
    B,
    X,
    A,
    A_SCALES,
    A_ZERO_POINTS,
    PACKED_PRODUCT,
    RAW,
    ROW_SUMS,
    COL_SUMS,
    IN_ONE_PASS,
    ACC,
    STAGED,
    DEQUANTIZED,
    QUANTIZED,
    X_BY_ROWS,
    A_BY_ROWS,
    FUSED
};
_Static_assert(FUSED + 1 == CHAIN_TENSORS, "every tensor has a name");

static placed matrix(sinter_context *ctx, sinter_dtype dtype, int64_t rows, int64_t columns) {
    return place_raw(ctx, dtype, row_major(2, (int64_t[]){rows, columns}), NULL);
}

chain chain_open(sinter_context *ctx, int64_t m, int64_t n, int64_t k) {
    chain c = {ctx,
               {[B] = matrix(ctx, SINTER_I8, k, n),
                [X] = matrix(ctx, SINTER_F32, m, k),
                [A] = matrix(ctx, SINTER_U8, m, k),
                [A_SCALES] = place_raw(ctx, SINTER_F32, dense(m), NULL),
                [A_ZERO_POINTS] = place_raw(ctx, SINTER_U8, dense(m), NULL),
                [PACKED_PRODUCT] = matrix(ctx, SINTER_BF16, m, n),
                [RAW] = matrix(ctx, SINTER_I32, m, n),
                [ROW_SUMS] = place_raw(ctx, SINTER_I32, dense(m), NULL),
                [COL_SUMS] = place_raw(ctx, SINTER_I32, dense(n), NULL),
                [IN_ONE_PASS] = matrix(ctx, SINTER_F32, m, n),
                [ACC] = matrix(ctx, SINTER_I32, m, n),
                [STAGED] = matrix(ctx, SINTER_I16, m, n),
                [DEQUANTIZED] = matrix(ctx, SINTER_F32, m, n),
                [QUANTIZED] = matrix(ctx, SINTER_I8, m, n),
                [X_BY_ROWS] = matrix(ctx, SINTER_F16, m, k),
                [A_BY_ROWS] = matrix(ctx, SINTER_I8, m, k),
                [FUSED] = matrix(ctx, SINTER_U8, m, n)}};
    void *bytes = random_bytes(&(random_source){91}, k * n);
    OK(sinter_upload(ctx, bytes, &c.tensors[B].view));
    free(bytes);
    return c;
}

sinter_qgemm_weights *chain_pack(const chain *c) {
    sinter_qgemm_weights *weights;
    OK(sinter_qgemm_pack(c->ctx, &c->tensors[B].view, &weights));
    return weights;
}

void chain_reset(chain *c, uint64_t seed) {
    random_source random = {seed};
    for (int which = X; which < CHAIN_TENSORS; ++which) {
        placed *tensor = &c->tensors[which];
        float *elements = must_allocate(tensor->count, sizeof *elements); /* the widest type */
        for (int64_t i = 0; which == X && i < tensor->count; ++i)
            elements[i] = (float)creal(random_number(&random, SINTER_F32, 0));
        OK(sinter_upload(c->ctx, elements, &tensor->view));
        free(elements);
    }
}

void chain_run(chain *c, const sinter_qgemm_weights *weights) {
    sinter_context *ctx = c->ctx;
    sinter_tensor *t[CHAIN_TENSORS];
    for (int which = 0; which < CHAIN_TENSORS; ++which)
        t[which] = &c->tensors[which].view;
    const int64_t k = t[B]->shape[0];
    sinter_qgemm_options dynamic = SINTER_QGEMM_OPTIONS_INIT, fixed = dynamic;
    dynamic.stage = SINTER_STAGE_DEQUANTIZE;
    dynamic.a_scales = t[A_SCALES];
    dynamic.a_zero_points = t[A_ZERO_POINTS];
    dynamic.b_zero_point = 3;
    fixed.stage = SINTER_STAGE_DOUBLE_ROUNDING;
    fixed.a_zero_point = 5;
    fixed.b_zero_point = 3;
    fixed.c_zero_point = 100;
    OK(sinter_multiplier_from_scale(0.0005, &fixed.multiplier, &fixed.shift));

    OK(sinter_quantize_rows(ctx, t[X], t[A], t[A_SCALES], t[A_ZERO_POINTS]));
    OK(sinter_qgemm_packed(ctx, &dynamic, t[A], weights, t[PACKED_PRODUCT]));
    OK(sinter_qgemm(ctx, NULL, t[A], t[B], t[RAW]));
    OK(sinter_row_sums(ctx, t[A], t[ROW_SUMS]));
    OK(sinter_col_sums(ctx, t[B], t[COL_SUMS]));
    OK(sinter_offset_output_stage(ctx, &dynamic, k, t[COL_SUMS], t[ROW_SUMS], t[RAW],
                                  t[IN_ONE_PASS]));
    OK(sinter_qgemm_packed(ctx, NULL, t[A], weights, t[ACC]));
    OK(sinter_offset_contribution(ctx, k, -128, -3, t[COL_SUMS], t[ROW_SUMS], NULL, t[ACC]));
    OK(sinter_output_stage(ctx, &fixed, t[ACC], t[STAGED]));
    OK(sinter_dequantize(ctx, 0.5F, 100, t[STAGED], t[DEQUANTIZED]));
    OK(sinter_quantize(ctx, 0.75F, -2, t[DEQUANTIZED], t[QUANTIZED]));
    OK(sinter_dequantize_axis(ctx, 0, t[A_SCALES], t[A_ZERO_POINTS], t[A], t[X_BY_ROWS]));
    OK(sinter_quantize_axis(ctx, 0, t[A_SCALES], NULL, t[X_BY_ROWS], t[A_BY_ROWS]));
    OK(sinter_qgemm(ctx, &fixed, t[A_BY_ROWS], t[B], t[FUSED]));
}

uint64_t chain_hash(const chain *c) {
    uint64_t hash = 0;
    for (int which = 0; which < CHAIN_TENSORS; ++which) {
        const placed *tensor = &c->tensors[which];
        const size_t size = sinter_dtype_size(tensor->view.dtype);
        void *elements = must_allocate(tensor->count, size);
        fetch_raw(tensor, elements);
        hash = hash_bytes(hash, elements, (size_t)tensor->count * size);
        free(elements);
    }
    return hash;
}
