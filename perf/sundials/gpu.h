/* The benchmark's CUDA: the right-hand side that both vectors share, and the peer's vector. */
#ifndef PERF_SUNDIALS_GPU_H
#define PERF_SUNDIALS_GPU_H

#include "tests/sundials/brusselator.h"

#include <stdbool.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* False if CUDA fails. */
bool enqueue_rates(brusselator grid, const sunrealtype *state, sunrealtype *rates, void *stream);
bool copy_between_sides(void *to, const void *from, size_t bytes);
bool wait_for_gpu(void);

/* How a kernel of the peer's is launched. */
typedef struct launch_shape {
    int threads;              /* in a block */
    int blocks_per_processor; /* or 0 for a thread for each element */
    bool avoids_atomics;      /* in a reduction */
} launch_shape;

/* A stream that CUDA's default one does not wait for. It lasts as long as the program. */
void *peer_stream(void);

/* SUNDIALS' CUDA vector, with no fused operation on, or NULL. */
N_Vector peer_vector(sunindextype length, launch_shape updates, launch_shape reductions,
                     void *stream, SUNContext sunctx);

enum { PEER_FUSED_OPERATIONS = 4 };

/* Switches on one of the fused operations that CVODE and SPGMR use. */
void peer_fuse(N_Vector v, int operation);

#ifdef __cplusplus
}
#endif

#endif
