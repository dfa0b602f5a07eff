/* What the contraction groups share: tensors of known random data, and the check of a result. */
#ifndef PERF_CONTRACTION_H
#define PERF_CONTRACTION_H

#include "perf/bench.h"
#include "tests/reference/contraction.h"

/* The eleven shapes of Eigen's own contraction benchmark, as m, k, n. */
enum { EIGEN_SHAPES = 11 };
extern const int64_t eigen_shapes[EIGEN_SHAPES][3];

/* Dense tensors whose leftmost index is the fastest. a and b repeat one long random pattern. */
typedef struct contraction {
    sinter_context *ctx;
    char spec[64], labels[3][16];
    sinter_tensor tensors[3], buffers[3];
    int64_t m, n, k;
    double bytes;
} contraction;

/* `extents` is by letter. Every index is in two of the tensors. */
void contraction_open(contraction *self, sinter_context *ctx, sinter_dtype dtype, const char *spec,
                      const int64_t extents[128]);
void matrix_product_open(contraction *self, sinter_context *ctx, const int64_t m_k_n[3]);
void contraction_close(contraction *self);

void contraction_call(void *argument, int index);

/* Spoils c, makes the call, and holds elements from all over c against the oracle. */
void contraction_check(contraction *self, timed_call call, void *argument);

#endif
