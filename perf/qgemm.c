#include "perf/qgemm.h"

#include "tests/reference/numbers.h"
#include "tests/reference/quantized.h"

#include <inttypes.h>
#include <stdlib.h>

const int64_t qgemm_shapes[QGEMM_SHAPES][3] = {
    {1, 4096, 4096},   {16, 4096, 4096}, {128, 4096, 4096}, {512, 768, 768},    {512, 3072, 768},
    {4096, 3072, 768}, {12544, 256, 64}, {3136, 64, 576},   {4096, 4096, 4096}, {8192, 8192, 8192}};

static int64_t bytes_of(const sinter_tensor *dense) {
    return dense->shape[0] * dense->strides[0] * (int64_t)sinter_dtype_size(dense->dtype);
}

sinter_tensor tensor_of(sinter_context *ctx, sinter_dtype dtype, int rank, const int64_t *shape,
                        const void *host) {
    static random_source random = {7};
    sinter_tensor tensor;
    must(sinter_tensor_alloc(ctx, dtype, rank, shape, &tensor));
    const int64_t words = host ? 0 : bytes_of(&tensor) / 8 + 1;
    uint64_t *bits = must_allocate(words, sizeof *bits);
    for (int64_t i = 0; i < words; ++i)
        bits[i] = random_bits(&random);
    must(sinter_upload(ctx, host ? host : bits, &tensor));
    free(bits);
    return tensor;
}

void *downloaded(sinter_context *ctx, const sinter_tensor *tensor) {
    void *host = must_allocate(bytes_of(tensor), 1);
    must(sinter_download(ctx, tensor, host));
    return host;
}

bool layer_open(layer *self, sinter_context *ctx, const int64_t m_n_k[3]) {
    const int64_t m = m_n_k[0], n = m_n_k[1], k = m_n_k[2];
    if (!begin_case("%" PRId64 ",%" PRId64 ",%" PRId64, m, n, k))
        return false;
    random_source random = {8};
    int32_t *bias = must_allocate(n, sizeof *bias);
    float *scales = must_allocate(n, sizeof *scales);
    for (int64_t j = 0; j < n; ++j) { /* so that few outputs saturate */
        bias[j] = (int32_t)random_below(&random, 20000) - 10000;
        scales[j] = (float)(100 + random_below(&random, 100)) / 25000 / sqrtf((float)k);
    }
    *self = (layer){.ctx = ctx,
                    .m = m,
                    .n = n,
                    .k = k,
                    .a = tensor_of(ctx, SINTER_I8, 2, (int64_t[]){m, k}, NULL),
                    .b_lines = tensor_of(ctx, SINTER_I8, 2, (int64_t[]){n, k}, NULL),
                    .bias = tensor_of(ctx, SINTER_I32, 1, &n, bias),
                    .scales = tensor_of(ctx, SINTER_F32, 1, &n, scales),
                    .options = SINTER_QGEMM_OPTIONS_INIT,
                    .bytes = (double)(m * k + n * k + m * n)};
    free(bias);
    free(scales);
    must(sinter_tensor_alloc(ctx, SINTER_I8, 2, (int64_t[]){m, n}, &self->c));
    const sinter_tensor b = sinter_matrix(self->b_lines.data, SINTER_I8, k, n, 1, k);
    must(sinter_qgemm_pack(ctx, &b, &self->weights));
    self->options.stage = SINTER_STAGE_FLOAT;
    self->options.a_zero_point = -7;
    self->options.c_zero_point = 3;
    self->options.bias = &self->bias;
    self->options.scales = &self->scales;
    return true;
}

void layer_close(layer *self) {
    sinter_tensor tensors[] = {self->a, self->b_lines, self->c, self->bias, self->scales};
    for (size_t t = 0; t < COUNT_OF(tensors); ++t)
        must(sinter_tensor_free(self->ctx, &tensors[t]));
    sinter_qgemm_weights_destroy(self->weights);
}

void layer_call(void *argument, int index) {
    layer *self = argument;
    (void)index;
    must(sinter_qgemm_packed(self->ctx, &self->options, &self->a, self->weights, &self->c));
}

void layer_check(layer *self, timed_call call, void *argument) {
    enum { SAMPLES = 2000 };
    sinter_context *ctx = self->ctx;
    const int64_t count = self->m * self->n;
    int8_t *c = must_allocate(count, 1);
    must(sinter_upload(ctx, c, &self->c));
    call(argument, 0);
    must(sinter_download(ctx, &self->c, c));
    int8_t *a = downloaded(ctx, &self->a), *b = downloaded(ctx, &self->b_lines);
    int32_t *bias = downloaded(ctx, &self->bias);
    float *scales = downloaded(ctx, &self->scales);
    sinter_qgemm_options options = self->options;
    random_source random = {9};
    for (int sample = 0; sample < SAMPLES; ++sample) {
        const int64_t at = sample ? random_below(&random, count) : count - 1;
        const int64_t i = at / self->n, j = at % self->n;
        int32_t x = bias[j];
        for (int64_t k = 0; k < self->k; ++k)
            x += (a[i * self->k + k] - options.a_zero_point) * b[j * self->k + k];
        options.scale = scales[j];
        must_agree(c[at], staged(&options, SINTER_I8, x, NULL), 0);
    }
    free(a);
    free(b);
    free(c);
    free(bias);
    free(scales);
}
