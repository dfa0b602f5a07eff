/* The errands on memory, reductions and reducers. */
#include "tests/tour/tour.h"

#include <sinter/functor.h>

SINTER_FUNCTOR(clip, types(F64), scalars(top), reads(x), writes(y), sums(cut),
               op(y = x > top ? top : x; add_value(cut, x - y);))

SINTER_FUNCTOR(centre, types(F64), reads(x), writes(y), row_sum(all, x),
               op(y = x - all / (real)columns;))

static void hear_nothing(void *user, const sinter_event *event) {
    (void)user, (void)event;
}

sinter_status errand_transfers(kit *k) {
    sinter_memory_usage usage = SINTER_MEMORY_USAGE_INIT;
    sinter_tensor turned;
    DO(sinter_set_listener(k->ctx, hear_nothing, NULL));
    DO(sinter_set_label(k->ctx, "transfers"));
    DO(sinter_tensor_alloc(k->ctx, SINTER_F64, 2, (int64_t[]){SIDE, 3}, &k->tensor));
    DO(sinter_permute_view(&k->tensor, (int[]){1, 0}, &turned));
    DO(sinter_upload(k->ctx, k->host->x, &turned));
    DO(look_at(k, &k->tensor));
    DO(look_at(k, &turned));
    DO(sinter_get_memory_usage(k->ctx, &usage));
    see(k, &usage.bytes_in_use, sizeof usage.bytes_in_use);
    DO(sinter_set_label(k->ctx, NULL));
    return sinter_synchronize(k->ctx);
}

sinter_status errand_reductions(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = doubles(d->x, AREA), y = doubles(d->y, AREA),
                        strided = sinter_matrix(d->x, SINTER_F64, SIDE, SIDE, 1, SIDE),
                        pairs = sinter_vector(d->x, SINTER_C128, AREA / 2);
    sinter_tensor out = doubles(d->out, AREA);
    double *got = k->host->results; /* not on the stack, which Sinter knows without asking CUDA */
    DO(sinter_axpby(k->ctx, sinter_real(2), sinter_real(0), &y, &out));
    DO(sinter_dot(k->ctx, &x, &y, d->results));
    DO(sinter_sqnorm(k->ctx, &x, d->results + 1));
    const sinter_scalar ratio =
        sinter_div(sinter_real_at(d->results), sinter_real_at(d->results + 1));
    DO(sinter_axpy_sqnorm(k->ctx, ratio, &x, &out, got));
    DO(sinter_norm2(k->ctx, &strided, got + 1));
    DO(sinter_cdot(k->ctx, &pairs, &pairs, got + 2));
    DO(sinter_heavy_quark_residual(k->ctx, 16, &x, &out, got + 4));
    DO(sinter_scalar_store(k->ctx, ratio, got + 7));
    see(k, got, 8 * sizeof *got);
    return SINTER_OK;
}

sinter_status errand_own_functor(kit *k) {
    const sinter_tensor x = doubles(k->device->x, AREA);
    sinter_tensor out = doubles(k->device->out, AREA);
    double got[2];
    DO(clip(k->ctx, sinter_real(3), &x, &out, got));
    DO(sinter_functor_prepare(k->ctx, &clip_functor, SINTER_F64));
    DO(sinter_asum(k->ctx, &out, got + 1));
    see(k, got, sizeof got);
    return SINTER_OK;
}

sinter_status errand_rows(kit *k) {
    enum { REPEATS = 10 }; /* of a row that is longer than any block can hold */
    stock *d = k->device;
    const sinter_tensor x = square(d->x, SINTER_F64), line = doubles(d->y, SIDE),
                        turned = sinter_matrix(d->x, SINTER_F64, SIDE, SIDE, 1, SIDE),
                        long_row = sinter_matrix(d->floats, SINTER_F32, REPEATS, AREA, 0, 1);
    sinter_tensor out = square(d->out, SINTER_F64), all = doubles(d->out, AREA),
                  halves = square(d->spare, SINTER_F16),
                  scale = {.data = d->results, .dtype = SINTER_F32},
                  bytes = sinter_matrix(d->out, SINTER_I8, REPEATS, AREA, AREA, 1);
    double got[4];
    DO(sinter_quantize_rows(k->ctx, &long_row, &bytes, &scale, NULL));
    DO(sinter_sum(k->ctx, &bytes, got));
    DO(centre(k->ctx, &x, &out));
    DO(sinter_sqnorm(k->ctx, &out, got + 1));
    DO(sinter_layer_norm(k->ctx, 1e-5, &turned, &line, NULL, &out));
    DO(sinter_multiply(k->ctx, &out, &line, &out));
    DO(sinter_rms_norm(k->ctx, 0, &all, NULL, &all));
    DO(sinter_sqnorm(k->ctx, &out, got + 2));
    DO(sinter_copy(k->ctx, &out, &halves));
    DO(sinter_softmax(k->ctx, &halves, &halves));
    DO(sinter_sqnorm(k->ctx, &halves, got + 3));
    see(k, got, sizeof got);
    return SINTER_OK;
}

sinter_status errand_blocks(kit *k) {
    enum { COUNT = 4, LENGTH = AREA / COUNT };
    sinter_tensor x[COUNT], y[COUNT], out = doubles(k->device->out, AREA);
    for (int v = 0; v < COUNT; ++v) {
        x[v] = doubles(k->device->x + v * LENGTH, LENGTH);
        y[v] = doubles(k->device->out + v * LENGTH, LENGTH);
    }
    double *got = k->host->results;
    DO(sinter_fill(k->ctx, sinter_real(1), &out));
    DO(sinter_block_dot(k->ctx, COUNT, COUNT, x, y, k->device->results));
    DO(sinter_block_axpy(k->ctx, COUNT, COUNT, sinter_real(-1), k->device->results, x, y));
    DO(sinter_block_axpy(k->ctx, COUNT, 1, sinter_real(2), k->host->y, x, y));
    DO(sinter_block_axpy(k->ctx, 2, 2, sinter_real(0.5), k->host->y, y, y));
    DO(sinter_block_cdot(k->ctx, 3, COUNT, x, y, got));
    see(k, got, 2 * 3 * COUNT * sizeof *got);
    return SINTER_OK;
}

sinter_status errand_reducers(kit *k) {
    stock *d = k->device;
    const sinter_tensor x = square(d->x, SINTER_F64), bytes = square(d->bytes, SINTER_I8);
    sinter_tensor sums = doubles(d->out, SIDE), places = sinter_vector(d->spare, SINTER_I64, SIDE);
    int64_t got[4];
    DO(sinter_sum_along(k->ctx, 1, &(int){0}, &x, &sums));
    DO(sinter_max_loc_along(k->ctx, 1, &(int){1}, &bytes, NULL, &places));
    DO(sinter_min_loc(k->ctx, &sums, got, got + 1));
    DO(sinter_sum(k->ctx, &places, got + 2));
    DO(sinter_sum(k->ctx, &bytes, got + 3));
    see(k, got, sizeof got);
    return SINTER_OK;
}
