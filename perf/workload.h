/* A built-in functor on long random vectors, whose results can be checked cheaply: the vectors
   repeat one random stretch, and the oracle runs on that. */
#ifndef PERF_WORKLOAD_H
#define PERF_WORKLOAD_H

#include "perf/bench.h"
#include "tests/reference/functors.h"

enum { WORKLOAD_SITE = 12 };

typedef struct workload {
    sinter_context *ctx;
    const functor_row *row;
    sinter_dtype dtype;
    int64_t length, slots; /* each buffer holds `slots` vectors, which calls take in turn */
    sinter_tensor buffers[ROW_VECTORS], device_result;
    sinter_scalar scalars[ROW_SCALARS];
    double a; /* the first scalar's real part, for peers */
    double host_result[ROW_RESULTS], *result;
    double expected[ROW_RESULTS], tolerance[ROW_RESULTS]; /* of the first call on any slot */
} workload;

/* `length` is a multiple of `period`. */
void workload_open(workload *work, sinter_context *ctx, const functor_row *row, sinter_dtype dtype,
                   int64_t length, int64_t period, int64_t slots, bool to_host);
void workload_close(workload *work);

void *workload_vector(const workload *work, int vector, int index);
double workload_bytes(const workload *work);

/* A timed_call that runs Sinter on a workload. */
void workload_call(void *argument, int index);

/* Runs `call` on a slot that no call has had, and holds its results against the oracle. */
void workload_check(workload *work, timed_call call, void *argument, int slot);

#endif
