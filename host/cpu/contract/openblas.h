/* OpenBLAS as a product on one thread, which any number of threads may call. */
#ifndef HOST_CPU_CONTRACT_OPENBLAS_H
#define HOST_CPU_CONTRACT_OPENBLAS_H

#include "device/contract/formulas/plan.h"

/* The Fortran interface, which passes scalars alike in every type. */
typedef void (*gemm)(const char *on_a, const char *on_b, const int *m, const int *n, const int *k,
                     const void *alpha, const void *a, const int *a_leading, const void *b,
                     const int *b_leading, const void *beta, void *c, const int *c_leading);

/* All of these need cpu_load_blas to have succeeded. */
gemm openblas_gemm(contract_type type);
int openblas_most_callers(void);

/* Returns how many threads may call it now, from 1 to `wanted`. Dismiss as many afterwards. */
int openblas_admit(int wanted);
void openblas_dismiss(int callers);

/* Sets how many threads it takes when this thread calls it, and returns the number before. */
int openblas_swap_threads(int threads);

#endif
