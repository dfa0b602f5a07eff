/* The errands on copies, contractions and quantized products. */
#include "tests/tour/tour.h"

/* Depends on where each element of `out` is, and is quicker than a download. */
static sinter_status weigh_out(kit *k) {
    const sinter_tensor out = doubles(k->device->out, AREA), y = doubles(k->device->y, AREA);
    double got[2];
    DO(sinter_dot_sqnorm(k->ctx, &out, &y, got));
    see(k, got, sizeof got);
    return SINTER_OK;
}

static sinter_tensor transposed(void *data, sinter_dtype dtype) {
    return sinter_matrix(data, dtype, SIDE, SIDE, 1, SIDE);
}

sinter_status errand_copies(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = square(d->x, SINTER_F64), floats = square(d->floats, SINTER_F32),
                        turned = transposed(d->spare, SINTER_F64);
    sinter_tensor out = square(d->out, SINTER_F64), spare = square(d->spare, SINTER_F64), inner;
    sinter_slice_spec crop, mirror;
    DO(sinter_slice_parse("1:, 1:-2", &crop));
    DO(sinter_slice_parse("..., ::-1", &mirror));
    DO(sinter_copy(k->ctx, &floats, &spare));
    DO(sinter_copy(k->ctx, &turned, &out));
    DO(sinter_slice_view(&out, &crop, &inner));
    DO(sinter_slice(k->ctx, &x, &crop, &inner));
    DO(sinter_slice(k->ctx, &out, &mirror, &out)); /* through the workspace */
    const sinter_tensor rows = sinter_vector(d->columns, SINTER_I32, SIDE);
    DO(sinter_gather(k->ctx, 0, &out, &rows, &spare));
    DO(sinter_gather(k->ctx, 1, &spare, &rows, &out));
    sinter_tensor first_row = sinter_vector(d->out, SINTER_F64, SIDE);
    DO(sinter_copy(k->ctx, &rows, &first_row));
    return weigh_out(k);
}

/* With queries of zeros all 64 keys weigh the same, so the results are exact. */
sinter_status errand_attention(kit *k) {
    stock *d = k->device;
    const sinter_tensor floats = square(d->floats, SINTER_F32);
    const sinter_dtype dtypes[] = {SINTER_F16, SINTER_F32};
    for (size_t i = 0; i < COUNT_OF(dtypes); ++i) {
        sinter_tensor zeros = square(d->spare, dtypes[i]), y = square(d->out, dtypes[i]),
                      values = square(d->spare + AREA / 2, dtypes[i]);
        DO(sinter_fill(k->ctx, sinter_real(0), &zeros));
        DO(sinter_copy(k->ctx, &floats, &values));
        DO(sinter_attention(k->ctx, NULL, &zeros, &values, &values, &y));
        DO(look_at(k, &y));
    }
    return SINTER_OK;
}

sinter_status errand_contractions(kit *k) {
    stock *d = k->device;
    const sinter_scalar one = sinter_real(1), zero = sinter_real(0);
    const sinter_tensor x = square(d->x, SINTER_F64), y = square(d->y, SINTER_F64),
                        line = doubles(d->y, SIDE);
    sinter_tensor out = square(d->out, SINTER_F64), column = doubles(d->spare, SIDE);
    DO(sinter_contract(k->ctx, "ik,k->i", one, &x, &line, zero, &column));
    DO(sinter_contract(k->ctx, "ik,jl->i", one, &x, &y, one, &column));
    DO(sinter_contract(k->ctx, "i,j->ij", one, &column, &line, zero, &out));
    DO(sinter_contract(k->ctx, "ki,kj->ij", sinter_real_at(d->x), &x, &y, one, &out));
    return weigh_out(k);
}

/* Each product adds to c. The last one may take BLAS, which only a GPU's tests are sure to have.
   It is left out in F16, where racecheck cannot follow cuBLAS. */
static sinter_status add_by_each_kernel(kit *k, sinter_scalar alpha, const sinter_tensor *a,
                                        const sinter_tensor *b, sinter_tensor *c) {
    const sinter_contraction_kernel kernels[] = {SINTER_KERNEL_SKINNY, SINTER_KERNEL_TILED,
                                                 sinter_get_stream(k->ctx) ? SINTER_KERNEL_BLAS
                                                                           : SINTER_KERNEL_ANY};
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    options.workspace_limit = 1 << 20;
    for (size_t i = 0; i < COUNT_OF(kernels) - (a->dtype == SINTER_F16); ++i) {
        options.kernel = kernels[i];
        DO(sinter_contraction_create(k->ctx, &options, "ik,kj->ij", a, b, c, &k->plan));
        DO(sinter_contraction_run(k->ctx, k->plan, alpha, a, b, sinter_real(1), c));
        DO(kit_tidy(k));
    }
    return SINTER_OK;
}

sinter_status errand_mixed_types(kit *k) {
    stock *d = k->device;
    const sinter_tensor floats = square(d->floats, SINTER_F32), x = square(d->x, SINTER_F64),
                        pairs = sinter_matrix(d->floats, SINTER_C64, SIDE, SIDE / 2, SIDE / 2, 1);
    sinter_tensor halves = square(d->spare, SINTER_F16), sums = square(d->out, SINTER_F32);
    DO(sinter_copy(k->ctx, &floats, &halves));
    DO(sinter_copy(k->ctx, &x, &sums));
    DO(add_by_each_kernel(k, sinter_real(1), &halves, &halves, &sums));
    sinter_tensor turned = pairs;
    turned.data = sums.data;
    DO(add_by_each_kernel(k, sinter_real(2), &floats, &pairs, &turned));
    DO(add_by_each_kernel(k, sinter_complex(0, 1), &floats, &pairs, &turned));
    const sinter_tensor column = sinter_vector(d->floats, SINTER_F32, SIDE),
                        row = sinter_vector(d->floats, SINTER_C64, SIDE / 2);
    DO(sinter_contract(k->ctx, "i,j*->ij", sinter_real(1), &column, &row, sinter_real(1), &turned));
    double got;
    DO(sinter_dot(k->ctx, &sums, &floats, &got));
    see(k, &got, sizeof got);
    return SINTER_OK;
}

sinter_status errand_plans(kit *k) {
    stock *d = k->device;
    const sinter_tensor y = square(d->y, SINTER_F64),
                        x = {d->x, SINTER_F64, 3, {8, SIDE, 8}, {8 * SIDE, 8, 1}};
    sinter_tensor out = {d->out, SINTER_F64, 3, {8, SIDE, 8}, {8 * SIDE, 8, 1}};
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    sinter_contraction_info info = SINTER_CONTRACTION_INFO_INIT;
    options.workspace_limit = 1 << 20;
    options.kernel = SINTER_KERNEL_TILED;
    DO(sinter_contraction_create_labelled(k->ctx, &options, (int[]){1, 2, 3}, (int[]){2, 4},
                                          (int[]){3, 4, 1}, &x, &y, &out, &k->plan));
    DO(sinter_contraction_get_info(k->plan, &info));
    see(k, &info.kernel, sizeof info.kernel);
    DO(sinter_contraction_run(k->ctx, k->plan, sinter_real(1), &x, &y, sinter_real(0), &out));
    DO(kit_tidy(k));
    /* A GPU's tests have cuBLAS, but the CPU's may lack OpenBLAS. */
    const bool has_blas = sinter_get_stream(k->ctx) != NULL;
    options.kernel = has_blas ? SINTER_KERNEL_COPY_AND_BLAS : SINTER_KERNEL_ANY;
    DO(sinter_contraction_create(k->ctx, &options, "akb,jk->bja", &x, &y, &out, &k->plan));
    DO(sinter_contraction_run(k->ctx, k->plan, sinter_real(2), &x, &y, sinter_real(1), &out));
    DO(kit_tidy(k));
    options.kernel = has_blas ? SINTER_KERNEL_BLAS : SINTER_KERNEL_ANY;
    sinter_tensor cubes = {d->out, SINTER_F64, 3, {8, 8, 8}, {64, 8, 1}};
    DO(sinter_contraction_create(k->ctx, &options, "aki,akj->aij", &x, &x, &cubes, &k->plan));
    DO(sinter_contraction_run(k->ctx, k->plan, sinter_real(1), &x, &x, sinter_real(1), &cubes));
    return weigh_out(k);
}

sinter_status errand_einsums(kit *k) {
    stock *d = k->device;
    const sinter_scalar one = sinter_real(1), zero = sinter_real(0);
    const sinter_tensor x = square(d->x, SINTER_F64), line = doubles(d->y, SIDE);
    const sinter_tensor *inputs[] = {&x, &x, &line, &line};
    sinter_tensor out = square(d->out, SINTER_F64);
    sinter_einsum_info info = SINTER_EINSUM_INFO_INIT;
    DO(sinter_einsum(k->ctx, "ij->ji", one, 1, inputs, zero, &out));
    DO(sinter_einsum_create(k->ctx, NULL, "ik,jl,k,l->ij", 4, inputs, &out, &k->einsum));
    DO(sinter_einsum_get_info(k->einsum, &info));
    see(k, &info.operations, sizeof info.operations);
    for (int run = 0; run < 10; ++run) /* a GPU takes the last ones as a graph */
        DO(sinter_einsum_run(k->ctx, k->einsum, one, inputs, one, &out));
    return weigh_out(k);
}

sinter_status errand_mixed_einsums(kit *k) {
    stock *d = k->device;
    const sinter_scalar one = sinter_real(1), zero = sinter_real(0);
    const sinter_tensor floats = sinter_matrix(d->floats, SINTER_F32, 8, 8, 8, 1),
                        pairs = sinter_matrix(d->floats, SINTER_C64, 8, 8, 8, 1);
    sinter_tensor halves = sinter_matrix(d->spare, SINTER_BF16, 8, 8, 8, 1),
                  narrow = sinter_vector(d->results, SINTER_BF16, 8),
                  turned = sinter_vector(d->out, SINTER_C64, 8);
    const sinter_tensor *short_inputs[] = {&halves, &halves, &halves},
                        *mixed_inputs[] = {&floats, &pairs, &floats};
    DO(sinter_copy(k->ctx, &floats, &halves));
    DO(sinter_einsum(k->ctx, "ij->j", one, 1, short_inputs, zero, &narrow));
    DO(sinter_einsum(k->ctx, "ij,jk,kl->l", one, 3, short_inputs, one, &narrow));
    DO(look_at(k, &narrow));
    DO(sinter_einsum(k->ctx, "ij,jk*,kl->l", one, 3, mixed_inputs, zero, &turned));
    return look_at(k, &turned);
}

sinter_status errand_tuning(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = square(d->x, SINTER_F64), y = square(d->y, SINTER_F64);
    sinter_tensor out = square(d->out, SINTER_F64);
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    options.kernel = SINTER_KERNEL_SKINNY; /* one kernel shows all that tuning does */
    DO(sinter_contraction_create(k->ctx, &options, "ik,kj->ij", &x, &y, &out, &k->plan));
    DO(sinter_contraction_tune(k->ctx, k->plan, &x, &y, &out));
    return weigh_out(k);
}

sinter_status errand_quantized_layer(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = square(d->floats, SINTER_F32), b = square(d->bytes, SINTER_I8),
                        one_row = sinter_matrix(d->spare, SINTER_I8, 1, SIDE, SIDE, 1);
    sinter_tensor a = square(d->spare, SINTER_I8), c = square(d->out, SINTER_BF16),
                  scales = sinter_vector(d->results, SINTER_F32, SIDE),
                  sums = sinter_matrix(d->out, SINTER_I32, 1, SIDE, SIDE, 1);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_DEQUANTIZE;
    options.a_scales = &scales;
    options.b_zero_point = 3;
    const sinter_tensor uneven_batches = {d->bytes, SINTER_I8, 4, {2, 3, 8, 8}, {64, 256, 8, 1}};
    DO(sinter_qgemm_pack(k->ctx, &uneven_batches, &k->weights));
    DO(kit_tidy(k));
    DO(sinter_qgemm_pack(k->ctx, &b, &k->weights));
    DO(sinter_quantize_rows(k->ctx, &x, &a, &scales, NULL));
    DO(sinter_qgemm_packed(k->ctx, &options, &a, k->weights, &c));
    DO(sinter_graph_begin(k->ctx, NULL));
    k->is_recording = true;
    DO(sinter_qgemm_packed(k->ctx, NULL, &one_row, k->weights, &sums));
    DO(sinter_graph_end(k->ctx, &k->graph));
    k->is_recording = false;
    DO(sinter_graph_launch(k->ctx, k->graph));
    /* One byte over and over makes a product that is long enough to be cut. */
    const sinter_tensor long_row = sinter_matrix(d->bytes, SINTER_I8, 1, 33026, 0, 0),
                        long_column = sinter_matrix(d->bytes, SINTER_I8, 33026, 1, 0, 0);
    sinter_tensor corner = sinter_matrix(d->out, SINTER_BF16, 1, 1, 1, 1);
    options.a_scales = NULL;
    options.a_zero_point = options.b_zero_point = 127;
    DO(sinter_qgemm(k->ctx, &options, &long_row, &long_column, &corner));
    return look_at(k, &c);
}

sinter_status errand_quantized_steps(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = square(d->floats, SINTER_F32), b = square(d->bytes, SINTER_I8);
    int32_t *spare = (int32_t *)d->spare;
    sinter_tensor a = square(spare + 2 * SIDE, SINTER_U8), acc = square(d->out, SINTER_I32),
                  rows = sinter_vector(spare, SINTER_I32, SIDE),
                  columns = sinter_vector(spare + SIDE, SINTER_I32, SIDE);
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.stage = SINTER_STAGE_DOUBLE_ROUNDING;
    options.c_zero_point = 128;
    DO(sinter_multiplier_from_scale(0.003, &options.multiplier, &options.shift));
    DO(sinter_quantize(k->ctx, 0.25F, 100, &x, &a));
    DO(sinter_qgemm(k->ctx, NULL, &a, &b, &acc));
    DO(sinter_row_sums(k->ctx, &a, &rows));
    DO(sinter_col_sums(k->ctx, &b, &columns));
    DO(sinter_offset_contribution(k->ctx, SIDE, -100, 2, &columns, &rows, NULL, &acc));
    DO(sinter_output_stage(k->ctx, &options, &acc, &a));
    acc.dtype = SINTER_F32;
    const sinter_tensor scales = sinter_vector(d->floats, SINTER_F32, SIDE);
    DO(sinter_dequantize_axis(k->ctx, 1, &scales, NULL, &a, &acc));
    double got;
    DO(sinter_dot(k->ctx, &acc, &x, &got));
    see(k, &got, sizeof got);
    return SINTER_OK;
}
