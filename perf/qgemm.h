/* What the qgemm groups share: a layer of known random data, and the check of a result. */
#ifndef PERF_QGEMM_H
#define PERF_QGEMM_H

#include "perf/bench.h"

/* As m, n, k. The CPU takes all but the last two. */
enum { QGEMM_SHAPES = 10, QGEMM_CPU_SHAPES = 8 };
extern const int64_t qgemm_shapes[QGEMM_SHAPES][3];

/* I8 to I8, with packed weights, a's zero point, a bias and a scale for each column. */
typedef struct layer {
    sinter_context *ctx;
    int64_t m, n, k;
    sinter_tensor a, b_lines, c, bias, scales; /* b_lines is [N, K] */
    sinter_qgemm_weights *weights;
    sinter_qgemm_options options;
    double bytes;
} layer;

/* Begins the case for a shape, and opens the layer if it is to be measured. */
bool layer_open(layer *self, sinter_context *ctx, const int64_t m_n_k[3]);
void layer_close(layer *self);

void layer_call(void *argument, int index);

/* Spoils c, makes the call, and holds elements from all over c against the oracle. */
void layer_check(layer *self, timed_call call, void *argument);

/* A new dense tensor that holds `host`. With NULL, it holds random bytes. */
sinter_tensor tensor_of(sinter_context *ctx, sinter_dtype dtype, int rank, const int64_t *shape,
                        const void *host);
/* The caller frees it. */
void *downloaded(sinter_context *ctx, const sinter_tensor *tensor);

#endif
