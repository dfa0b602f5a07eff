#include "perf/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void fill_periodic(const workload *work, const number *values, int64_t period,
                          sinter_tensor *buffer) {
    const size_t element_bytes = sinter_dtype_size(work->dtype);
    char *host = must_allocate(period, element_bytes);
    for (int64_t i = 0; i < period; ++i)
        store_number(work->dtype, values[i], host + (size_t)i * element_bytes);
    const int64_t shape[] = {work->length / period * work->slots, period};
    sinter_tensor stretch;
    must(sinter_tensor_alloc(work->ctx, work->dtype, 1, &period, &stretch));
    must(sinter_tensor_alloc(work->ctx, work->dtype, 2, shape, buffer));
    must(sinter_upload(work->ctx, host, &stretch));
    const sinter_tensor repeated = sinter_matrix(stretch.data, work->dtype, shape[0], period, 0, 1);
    must(sinter_axpby(work->ctx, sinter_real(1), sinter_real(0), &repeated, buffer));
    must(sinter_tensor_free(work->ctx, &stretch));
    free(host);
}

static void predict(workload *work, const number *scalars, number *const *values, int64_t period) {
    exact_sums sums = {.dtype = work->dtype, .site_length = WORKLOAD_SITE};
    for (int64_t i = 0; i < period; ++i) {
        number old[ROW_VECTORS] = {0}, updated[ROW_VECTORS];
        for (int v = 0; v < ROW_VECTORS && values[v]; ++v)
            old[v] = values[v][i];
        memcpy(updated, old, sizeof old);
        work->row->update(scalars, updated);
        work->row->add_element(&sums, updated, old);
    }
    const int64_t repeats = work->length / period;
    for (int r = 0; r < work->row->results; ++r) {
        work->expected[r] = exact_result(&sums, r, repeats);
        const bool is_plain_sum = !sums.takes_root && sums.roundings[r] == 0;
        const double scale = is_plain_sum ? sums.magnitude[r] * (double)repeats : work->expected[r];
        /* Loose enough for the peers' uncompensated sums. */
        work->tolerance[r] = scale * fmax(epsilon_of(work->dtype), 1e-11);
    }
}

void workload_open(workload *work, sinter_context *ctx, const functor_row *row, sinter_dtype dtype,
                   int64_t length, int64_t period, int64_t slots, bool to_host) {
    *work = (workload){.ctx = ctx, .row = row, .dtype = dtype, .length = length, .slots = slots};
    /* Near the unit circle, so that repeated updates neither overflow nor vanish. */
    const number scalar = round_to(dtype, is_complex_type(dtype) ? make_number(0.6, -0.79) : -0.99);
    const number scalars[ROW_SCALARS] = {scalar, scalar, scalar};
    for (int s = 0; s < ROW_SCALARS; ++s)
        work->scalars[s] = scalar_for(dtype, scalar);
    work->a = creal(scalar);

    random_source random = {1};
    number *values[ROW_VECTORS] = {0};
    for (int v = 0; v < vector_count(row); ++v) {
        values[v] = random_numbers(&random, dtype, 0, period);
        fill_periodic(work, values[v], period, &work->buffers[v]);
    }
    predict(work, scalars, values, period);
    for (int v = 0; v < ROW_VECTORS; ++v)
        free(values[v]);
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){ROW_RESULTS}, &work->device_result));
    work->result = to_host ? work->host_result : work->device_result.data;
}

void workload_close(workload *work) {
    for (int v = 0; v < vector_count(work->row); ++v)
        must(sinter_tensor_free(work->ctx, &work->buffers[v]));
    must(sinter_tensor_free(work->ctx, &work->device_result));
}

void *workload_vector(const workload *work, int vector, int index) {
    return (char *)work->buffers[vector].data +
           (size_t)(index % work->slots * work->length) * sinter_dtype_size(work->dtype);
}

double workload_bytes(const workload *work) {
    int passes = 0;
    for (const char *access = work->row->vectors; *access; ++access)
        passes += *access == 'u' ? 2 : 1;
    return passes * (double)work->length * (double)sinter_dtype_size(work->dtype);
}

void workload_call(void *argument, int index) {
    workload *work = argument;
    sinter_tensor vectors[ROW_VECTORS];
    for (int v = 0; v < vector_count(work->row); ++v)
        vectors[v] = sinter_vector(workload_vector(work, v, index), work->dtype, work->length);
    must(work->row->call(work->ctx, WORKLOAD_SITE, work->scalars, vectors, work->result));
}

void workload_check(workload *work, timed_call call, void *argument, int slot) {
    must(sinter_fill(work->ctx, sinter_real(NAN), &work->device_result));
    work->host_result[0] = NAN;
    call(argument, slot);
    if (work->result != work->host_result)
        must(sinter_download(work->ctx, &work->device_result, work->host_result));
    for (int r = 0; r < work->row->results; ++r)
        must_agree(work->host_result[r], work->expected[r], work->tolerance[r]);
}
