/* A preconditioner on its own, for a solver that the caller writes. On ranks (sinter/ranks.h),
   making, applying and refreshing it are collective, and wait. */
#ifndef SINTER_PRECOND_H
#define SINTER_PRECOND_H

#include <sinter/solver.h>

typedef struct sinter_precond sinter_precond;

typedef struct sinter_precond_info {
    size_t size; /* set by SINTER_PRECOND_INFO_INIT */
    sinter_preconditioner preconditioner;
    double setup_seconds; /* by the clock: of the last building or refreshing of its parts */
    sinter_hierarchy hierarchy;
    sinter_factors factors;
} sinter_precond_info;

#define SINTER_PRECOND_INFO_INIT                                                             \
    {                                                                                        \
        sizeof(sinter_precond_info), SINTER_PRECONDITIONER_NONE, 0.0, SINTER_HIERARCHY_INIT, \
            SINTER_FACTORS_INIT                                                              \
    }

/* An M that is near the inverse of the setup's matrix. The setup names any kind that is made
   from a matrix, and the automatic choice is multigrid. M is Hermitian if A is, though threshold
   ILU only if the setup's method is CG or MINRES. If that is MINRES, M is also positive definite.
   Threshold ILU and complete LU refuse a structurally singular matrix. Waits. */
SINTER_API sinter_status sinter_precond_create(sinter_context *ctx,
                                               const sinter_solver_setup *setup,
                                               sinter_precond **m);

/* y = M x. x and y are one-dimensional, have A's type, and do not overlap. Never waits, and can be
   recorded in a graph. */
SINTER_API sinter_status sinter_precond_apply(sinter_context *ctx, sinter_precond *m,
                                              const sinter_tensor *x, sinter_tensor *y);

/* Follows new values of the matrix, until which M stays as it was. Multigrid keeps its aggregates
   and patterns, a factorization keeps its ordering, and graphs that apply M stay valid. Waits. */
SINTER_API sinter_status sinter_precond_refresh(sinter_context *ctx, sinter_precond *m);

/* Never waits. */
SINTER_API sinter_status sinter_precond_get_info(const sinter_precond *m,
                                                 sinter_precond_info *info);

/* Frees M once no graph uses it. Never waits. Accepts NULL. */
SINTER_API void sinter_precond_destroy(sinter_precond *m);

#endif
