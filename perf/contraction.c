#include "perf/contraction.h"

#include "tests/reference/slices.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const int64_t eigen_shapes[EIGEN_SHAPES][3] = {{1, 2000, 500},   {2000, 1, 500}, {250, 3, 512},
                                               {1500, 3, 512},   {512, 800, 4},  {512, 80, 800},
                                               {512, 80, 13522}, {1, 80, 13522}, {3200, 512, 4},
                                               {3200, 512, 80},  {3200, 80, 512}};

/* Primes, so that no two rows are alike. */
static const int64_t periods[2] = {100003, 99991};
static double patterns[2][100003];

static number pattern_at(const void *input, int64_t offset) {
    const int t = input == patterns[1];
    return patterns[t][offset % periods[t]];
}

/* Multiples of 2^-10 in F16, which it holds exactly, and else floats. */
static void fill_input(contraction *self, int t) {
    random_source random = {(uint64_t)t + 80};
    sinter_tensor *buffer = &self->buffers[t], pattern;
    for (int64_t i = 0; i < periods[t]; ++i) {
        const double value = creal(random_number(&random, SINTER_F32, 0));
        patterns[t][i] = buffer->dtype == SINTER_F16 ? round(value * 1024) / 1024 : value;
    }
    must(sinter_tensor_alloc(self->ctx, SINTER_F64, 1, &periods[t], &pattern));
    must(sinter_upload(self->ctx, patterns[t], &pattern));
    sinter_tensor repeated;
    must(sinter_broadcast_view(&pattern, 2, buffer->shape, &repeated));
    must(sinter_copy(self->ctx, &repeated, buffer));
    must(sinter_tensor_free(self->ctx, &pattern));
}

void contraction_open(contraction *self, sinter_context *ctx, sinter_dtype dtype, const char *spec,
                      const int64_t extents[128]) {
    *self = (contraction){.ctx = ctx, .m = 1, .n = 1, .k = 1};
    snprintf(self->spec, sizeof self->spec, "%s", spec);
    if (sscanf(spec, "%15[a-z],%15[a-z]->%15[a-z]", self->labels[0], self->labels[1],
               self->labels[2]) != 3)
        give_up("\"%s\" is not a contraction of two tensors", spec);
    for (int t = 0; t < 3; ++t) {
        sinter_tensor *tensor = &self->tensors[t];
        int64_t count = 1;
        *tensor = (sinter_tensor){.dtype = dtype};
        for (const char *label = self->labels[t]; *label; count *= extents[(int)*label++]) {
            tensor->shape[tensor->rank] = extents[(int)*label];
            tensor->strides[tensor->rank++] = count;
            if (t == 2)
                *(strchr(self->labels[0], *label) ? &self->m : &self->n) *= extents[(int)*label];
            else if (t == 0 && strchr(self->labels[1], *label))
                self->k *= extents[(int)*label];
        }
        const int64_t period = periods[t % 2];
        must(sinter_tensor_alloc(ctx, dtype, 2, (int64_t[]){count / period + 1, period},
                                 &self->buffers[t]));
        tensor->data = self->buffers[t].data;
        self->bytes += (double)count * (double)sinter_dtype_size(dtype);
        if (t < 2)
            fill_input(self, t);
    }
}

void matrix_product_open(contraction *self, sinter_context *ctx, const int64_t m_k_n[3]) {
    contraction_open(self, ctx, SINTER_F32, "mk,kn->mn",
                     (int64_t[128]){['m'] = m_k_n[0], ['k'] = m_k_n[1], ['n'] = m_k_n[2]});
}

void contraction_close(contraction *self) {
    for (int t = 0; t < 3; ++t)
        must(sinter_tensor_free(self->ctx, &self->buffers[t]));
}

void contraction_call(void *argument, int index) {
    contraction *self = argument;
    (void)index;
    must(sinter_contract(self->ctx, self->spec, sinter_real(1), &self->tensors[0],
                         &self->tensors[1], sinter_real(0), &self->tensors[2]));
}

void contraction_check(contraction *self, timed_call call, void *argument) {
    enum { FEWEST_SAMPLES = 8, MOST_SAMPLES = 200, PRODUCTS = 400000 };
    const sinter_tensor *c = &self->tensors[2];
    sinter_tensor nan, spoiled;
    must(sinter_tensor_alloc(self->ctx, SINTER_F64, 0, NULL, &nan));
    must(sinter_fill(self->ctx, sinter_real(NAN), &nan));
    must(sinter_broadcast_view(&nan, 2, self->buffers[2].shape, &spoiled));
    must(sinter_copy(self->ctx, &spoiled, &self->buffers[2]));
    must(sinter_tensor_free(self->ctx, &nan));
    call(argument, 0);
    const labelled_input inputs[2] = {
        {&self->tensors[0], self->labels[0], false, pattern_at, patterns[0]},
        {&self->tensors[1], self->labels[1], false, pattern_at, patterns[1]}};
    random_source random = {82};
    for (int s = 0; s < FEWEST_SAMPLES || (s < MOST_SAMPLES && s * self->k < PRODUCTS); ++s) {
        const int64_t index =
            s == 0 ? self->m * self->n - 1 : random_below(&random, self->m * self->n);
        const sinter_tensor one = sinter_vector(
            (char *)c->data + element_offset(c, index) * (int64_t)sinter_dtype_size(c->dtype),
            c->dtype, 1);
        double element, magnitude;
        must(sinter_download(self->ctx, &one, &element));
        const number exact = contracted_element(inputs, c, self->labels[2], index, &magnitude);
        must_agree(load_float(c->dtype, &element), creal(exact),
                   contraction_tolerance(c->dtype, c->dtype, exact, magnitude, self->k));
    }
}
