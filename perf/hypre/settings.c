#include "perf/hypre/settings.h"

#include <stdbool.h>
#include <stdio.h>

/* The numbers are hypre's. */
enum { PMIS = 8, HMIS = 10, EXTENDED_PLUS_I = 6, DOWN_THE_CYCLE = 1, UP_THE_CYCLE = 2 };
enum { FORWARD = 3, BACKWARD = 4, L1_FORWARD = 13, L1_BACKWARD = 14 };

typedef struct smoother {
    const char *name;
    int down, up;
    double weight;
} smoother;

typedef struct coarsening {
    const char *name;
    int type;
    int aggressive_interpolation; /* of the first level, or 0 if that is not aggressive */
} coarsening;

#ifdef HYPRE_USING_CUDA
static const smoother smoothers[] = {
    {"Jacobi 0.8", 7, 7, 0.8}, {"l1-Jacobi", 18, 18, 1}, {"Chebyshev", 16, 16, 1}};
static const coarsening coarsenings[] = {{"PMIS", PMIS, 0},
                                         {"aggressive PMIS, multipass", PMIS, 4},
                                         {"aggressive PMIS, two-stage", PMIS, 5}};
static const char *const kernels[KERNELS] = {", cuSPARSE", ", own product"};
#else
/* Forward, and then backward. Symmetric sweeps cost more than they save. The l1 form differs only
   in rows that reach another rank. */
static const smoother smoothers[] = {{"Gauss-Seidel", FORWARD, BACKWARD, 1}};
static const coarsening coarsenings[] = {{"HMIS", HMIS, 0},
                                         {"PMIS", PMIS, 0},
                                         {"aggressive HMIS", HMIS, 4},
                                         {"aggressive PMIS", PMIS, 4}};
static const char *const kernels[KERNELS] = {"", ", l1 form"};
#endif

enum { SMOOTHERS = sizeof smoothers / sizeof *smoothers };
_Static_assert(SETTINGS == SMOOTHERS * (sizeof coarsenings / sizeof *coarsenings),
               "a setting is a smoother and a coarsening");

HYPRE_Solver multigrid_create(int setting, int kernel, int unknowns) {
    const smoother *s = &smoothers[setting % SMOOTHERS];
    const coarsening *c = &coarsenings[setting / SMOOTHERS];
    const bool is_l1 = s->down == FORWARD && kernel == 1;
    HYPRE_Solver multigrid;
    HYPRE_SetSpMVUseVendor(kernel == 0);
    HYPRE_BoomerAMGCreate(&multigrid);
    HYPRE_BoomerAMGSetMaxIter(multigrid, 1);
    HYPRE_BoomerAMGSetTol(multigrid, 0);
    HYPRE_BoomerAMGSetNumFunctions(multigrid, unknowns);
    HYPRE_BoomerAMGSetCoarsenType(multigrid, c->type);
    HYPRE_BoomerAMGSetInterpType(multigrid, EXTENDED_PLUS_I);
    HYPRE_BoomerAMGSetKeepTranspose(multigrid, 1);
    HYPRE_BoomerAMGSetCycleRelaxType(multigrid, is_l1 ? L1_FORWARD : s->down, DOWN_THE_CYCLE);
    HYPRE_BoomerAMGSetCycleRelaxType(multigrid, is_l1 ? L1_BACKWARD : s->up, UP_THE_CYCLE);
    HYPRE_BoomerAMGSetRelaxWt(multigrid, s->weight);
    if (c->aggressive_interpolation) {
        HYPRE_BoomerAMGSetAggNumLevels(multigrid, 1);
        HYPRE_BoomerAMGSetAggInterpType(multigrid, c->aggressive_interpolation);
    }
    return multigrid;
}

void describe_setting(int setting, int kernel, char *text, size_t capacity) {
    snprintf(text, capacity, "%s, %s%s", coarsenings[setting / SMOOTHERS].name,
             smoothers[setting % SMOOTHERS].name, kernels[kernel]);
}
