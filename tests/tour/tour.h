/* A tour of the public API in short errands. Each can be repeated, sees the same bits on every back
   end, and returns its first failure. They need no Criterion, so any thread may run them. */
#ifndef TESTS_TOUR_TOUR_H
#define TESTS_TOUR_TOUR_H

#include "tests/reference/numbers.h"

#include <sinter/sinter.h>

enum { SIDE = 64, AREA = SIDE * SIDE, UNKNOWNS = 1000, ENTRIES = 3 * UNKNOWNS - 2 };

/* The operands. They are small integers, so every order of additions gives the same sum. */
typedef struct stock {
    double x[AREA], y[AREA], values[ENTRIES];
    int64_t two_rows[3]; /* offsets that make a long row of nearly all the entries */
    int64_t wide_columns[ENTRIES];
    int32_t offsets[UNKNOWNS + 1], columns[ENTRIES];
    _Alignas(16) float floats[AREA];
    int8_t bytes[AREA];
    /* Only these are written. */
    _Alignas(16) double out[AREA], spare[AREA], results[SIDE];
} stock;

typedef struct kit {
    sinter_context *ctx;
    stock *host, *device;
    uint64_t hash; /* of all that the errand has seen */
    int64_t calls;
    /* What an errand has made. kit_tidy frees them, so an errand can return at any failure. */
    sinter_tensor tensor;
    sinter_csr *matrix;
    sinter_solver *solver;
    sinter_precond *precond;
    sinter_graph *graph;
    sinter_contraction *plan;
    sinter_einsum_plan *einsum;
    sinter_qgemm_weights *weights;
    bool is_recording;
} kit;

/* M(name, how often a long run repeats it for each time that it takes the slowest) */
#define EACH_ERRAND(M)     \
    M(transfers, 20)       \
    M(reductions, 100)     \
    M(own_functor, 100)    \
    M(rows, 50)            \
    M(blocks, 50)          \
    M(reducers, 100)       \
    M(copies, 100)         \
    M(contractions, 50)    \
    M(mixed_types, 2)      \
    M(plans, 5)            \
    M(einsums, 5)          \
    M(mixed_einsums, 5)    \
    M(tuning, 1)           \
    M(attention, 50)       \
    M(quantized_layer, 5)  \
    M(quantized_steps, 50) \
    M(sparse_products, 2)  \
    M(graph, 1)            \
    M(cg, 1)               \
    M(pipelined_cg, 1)     \
    M(bicgstab, 1)         \
    M(gmres, 1)            \
    M(recorded_solve, 1)   \
    M(minres, 1)           \
    M(flexible_gmres, 1)   \
    M(change_of_method, 1) \
    M(multigrid, 1)        \
    M(multigrid_alone, 1)  \
    M(block_jacobi, 1)     \
    M(ilu_short_rows, 1)   \
    M(ilu_long_rows, 1)    \
    M(ilu_chain, 1)        \
    M(threshold_ilu, 1)    \
    M(complete_lu, 1)      \
    M(climb, 1)            \
    M(paced_callbacks, 1)  \
    M(recorded_callbacks, 1)

typedef sinter_status (*errand)(kit *k);
#define DECLARE_ERRAND(name, repeats) sinter_status errand_##name(kit *k);
EACH_ERRAND(DECLARE_ERRAND)

/* Puts the stock into a context, which stays the caller's. Close the kit even if this fails. */
sinter_status kit_open(kit *k, sinter_context *ctx);
void kit_close(kit *k);
sinter_status kit_tidy(kit *k);

/* Runs an errand from a hash of 0. After a failure, tidying up is left to the caller. */
sinter_status kit_run(kit *k, errand run);

/* For the errands. */

#define DO(call)                              \
    do {                                      \
        ++k->calls;                           \
        const sinter_status status_ = (call); \
        if (status_ != SINTER_OK)             \
            return status_;                   \
    } while (0)

void see(kit *k, const void *bytes, size_t count);
/* Downloads at most AREA doubles' worth, and sees that. */
sinter_status look_at(kit *k, const sinter_tensor *tensor);

static inline sinter_tensor doubles(double *data, int64_t length) {
    return sinter_vector(data, SINTER_F64, length);
}

static inline sinter_tensor square(void *data, sinter_dtype dtype) {
    return sinter_matrix(data, dtype, SIDE, SIDE, SIDE, 1);
}

/* The tridiagonal matrix of a stock. */
sinter_csr_arrays rod_of(const stock *arrays);

#endif
