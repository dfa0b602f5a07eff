/* A user's own operator, with a kernel of its own on a GPU:
   y[i] = centre x[i] + before x[i - 1] + after x[i + 1]. */
#ifndef TESTS_SUPPORT_STENCIL_H
#define TESTS_SUPPORT_STENCIL_H

#include <sinter/tensor.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stencil {
    double before, centre, after;
    int calls;
} stencil;

/* A sinter_apply, whose `user` is a stencil. */
int stencil_apply(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream);

/* Over `count` real parts, of which neighbours are `step` apart. */
int stencil_launch(const stencil *weights, bool is_double, const void *x, void *y, int64_t count,
                   int step, void *stream);

#ifdef __cplusplus
}
#endif

/* In the order of a CSR row, so that the bits are a matrix's. */
#define STENCIL_AT(Real, weights, x, i, count, step)                    \
    (((i) >= (step) ? (Real)(weights).before * (x)[(i) - (step)] : 0) + \
     (Real)(weights).centre * (x)[i] +                                  \
     ((i) + (step) < (count) ? (Real)(weights).after * (x)[(i) + (step)] : 0))

#endif
