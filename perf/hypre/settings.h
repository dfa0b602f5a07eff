/* The configurations of BoomerAMG that are tried on each problem. */
#ifndef PERF_HYPRE_SETTINGS_H
#define PERF_HYPRE_SETTINGS_H

#include <HYPRE_parcsr_ls.h>
#include <stddef.h>

#ifdef HYPRE_USING_CUDA
enum { SETTINGS = 9, KERNELS = 2 };
#else
enum { SETTINGS = 4, KERNELS = 2 };
#endif

/* One V-cycle, as a preconditioner for nodes of so many unknowns. The choice of kernel holds for
   all of hypre, until the next call. */
HYPRE_Solver multigrid_create(int setting, int kernel, int unknowns);

void describe_setting(int setting, int kernel, char *text, size_t capacity);

#endif
