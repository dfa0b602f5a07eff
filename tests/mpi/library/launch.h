/* A rank can call MPI_Init once, and Criterion starts a process for each test. So one test for each
   back end runs all the cases, and a failure on any rank makes mpirun end the others:

     mpirun -n 3 test_mpi --filter 'cpu_mpi/cases'
     SINTER_CASES='*product*' mpirun -n 2 compute-sanitizer --target-processes all \
         test_mpi --filter 'gpu_mpi/cases'
*/
#ifndef TESTS_MPI_LIBRARY_LAUNCH_H
#define TESTS_MPI_LIBRARY_LAUNCH_H

#include "tests/ranks/partition.h"

#include <sinter/mpi.h>
#include <sinter/ranks.h>

#include <inttypes.h>

typedef struct launch_facts {
    int rank, ranks;
    const char *device;
    bool is_brief; /* ranks that share a GPU are slow, so loops take a sample */
    sinter_context *without_ranks, *alone; /* both without ranks: on `device`, and on the CPU */
} launch_facts;

extern launch_facts launch;

typedef struct rank_case {
    const char *name;
    void (*body)(sinter_context *ctx);
    bool is_reproducible;
} rank_case;

void register_case(rank_case entry);

#define DEFINE_CASE(name, is_reproducible)                           \
    static void name(sinter_context *ctx);                           \
    __attribute__((constructor)) static void register_##name(void) { \
        register_case((rank_case){#name, name, is_reproducible});    \
    }                                                                \
    static void name(sinter_context *ctx)

/* Runs on every rank, and must free what it takes from the context. */
#define RANK_CASE(name) DEFINE_CASE(name, false)

/* What such a case passes to record_bits must be the same on CPU ranks as on GPU ranks. */
#define REPRODUCIBLE_CASE(name) DEFINE_CASE(name, true)

void record_bits(const void *bytes, size_t count);

/* Says which variant of its case a rank is in, should it fail. */
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);

/* Whether to run a variant. A brief launch takes one in `period`. */
bool is_sampled(int64_t variant, int period);

part own_part(split kind, int64_t length);

/* These two are collective. The caller frees what is gathered. */
void require_same_on_all(const void *bytes, size_t count, const char *what);
number *gather_numbers(const number *own, int64_t count);

#endif
