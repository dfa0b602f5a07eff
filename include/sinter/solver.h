/* Krylov solvers for A x = b. They iterate on the device, and give the same iteration count and the
   same bits of x on every device. On ranks (sinter/ranks.h) they iterate from the host, and making
   a solver and solving are collective. */
#ifndef SINTER_SOLVER_H
#define SINTER_SOLVER_H

#include <sinter/sparse.h>

typedef struct sinter_solver sinter_solver;

typedef enum sinter_method {
    SINTER_CG = 0,       /* conjugate gradients: A and M are Hermitian and definite */
    SINTER_BICGSTAB = 1, /* any A; an iteration takes two products */
    SINTER_GMRES = 2,    /* any A; restarted, and an iteration is one inner step */
    /* As CG, with one reduction an iteration, which ranks overlap with the product. It moves more
       memory, and rounding troubles it more. */
    SINTER_PIPELINED_CG = 3
} sinter_method;

typedef enum sinter_preconditioner {
    SINTER_PRECONDITIONER_NONE = 0,
    SINTER_PRECONDITIONER_JACOBI = 1,  /* divides by the matrix's diagonal */
    SINTER_PRECONDITIONER_CALLBACK = 2 /* the setup's `precondition` */
} sinter_preconditioner;

/* Enqueues y = A x, or y = M x where M is near the inverse of A, as a sinter_work does its work. x
   and y are contiguous vectors of the solver's. It may run a few times past the end of the solve.
   It must not destroy the solver. */
typedef int (*sinter_apply)(void *user, const sinter_tensor *x, sinter_tensor *y,
                            void *cuda_stream);

typedef struct sinter_solver_setup {
    size_t size;        /* set by SINTER_SOLVER_SETUP_INIT */
    sinter_csr *matrix; /* or else `apply` */
    sinter_method method;
    sinter_preconditioner preconditioner;
    int restart; /* GMRES's steps in a cycle: 1 to 1024 */
    /* Zero: the callbacks are called at every iteration. Nonzero: they only enqueue, and always the
       same work, so a GPU may capture that when the solver is made, and replay it. */
    int callbacks_are_recordable;
    /* A matrix-free operator, and the type and length of its vectors: on ranks, of this rank's
     * parts. */
    sinter_dtype dtype;
    int64_t rows;
    sinter_apply apply;
    void *apply_user;
    sinter_apply precondition;
    void *precondition_user;
} sinter_solver_setup;

#define SINTER_SOLVER_SETUP_INIT                                                         \
    {                                                                                    \
        sizeof(sinter_solver_setup), NULL, SINTER_CG, SINTER_PRECONDITIONER_NONE, 30, 0, \
            SINTER_F64, 0, NULL, NULL, NULL, NULL                                        \
    }

/* Hears the iteration count and the method's estimate of |b - A x| / |b|. A nonzero return stops
   the solve. It must not destroy the solver. */
typedef int (*sinter_monitor)(void *user, int64_t iterations, double relative_residual);

/* A solve converges when |b - A x| <= max(tolerance |b|, absolute_tolerance). */
typedef struct sinter_solve_options {
    size_t size; /* set by SINTER_SOLVE_OPTIONS_INIT */
    double tolerance;
    double absolute_tolerance;
    int64_t max_iterations;
    sinter_monitor monitor; /* may be NULL; each call costs a wait and changes no result */
    void *monitor_user;
    int64_t monitor_every; /* iterations between its calls */
    int use_guess;         /* nonzero: start from x; zero: start from 0, and x is not read */
    /* May be NULL, or in host or device memory. Entry i takes the estimate of |b - A x| / |b| after
       i iterations, from 0 to the report's count, as far as they fit. */
    double *history;
    int64_t history_capacity;
} sinter_solve_options;

#define SINTER_SOLVE_OPTIONS_INIT \
    { sizeof(sinter_solve_options), 1e-8, 0.0, 10000, NULL, NULL, 100, 0, NULL, 0 }

typedef enum sinter_reason {
    SINTER_CONVERGED = 0,       /* the recomputed residual meets the tolerance */
    SINTER_ITERATION_LIMIT = 1, /* max_iterations came first */
    SINTER_STAGNATION = 2,      /* restarts no longer lower the residual */
    SINTER_BREAKDOWN = 3,       /* the method would have to divide by zero */
    SINTER_INDEFINITE = 4,      /* in CG, A or M is indefinite or singular */
    SINTER_NOT_FINITE = 5,      /* NaN or Inf in the data, or overflow */
    SINTER_STOPPED = 6          /* by the monitor */
} sinter_reason;

typedef struct sinter_solve_report {
    size_t size; /* set by SINTER_SOLVE_REPORT_INIT */
    sinter_reason reason;
    int64_t iterations;
    double residual;          /* |b - A x|, recomputed from the final x */
    double relative_residual; /* that over |b|; 0 if b is 0 */
} sinter_solve_report;

#define SINTER_SOLVE_REPORT_INIT \
    { sizeof(sinter_solve_report), SINTER_ITERATION_LIMIT, 0, 0.0, 0.0 }

/* "converged", "iteration_limit" and so on. */
SINTER_API const char *sinter_reason_name(sinter_reason reason);

/* A solver that holds its work vectors, so that solves allocate nothing. May wait. The matrix must
   be square and of this context. Under Jacobi, a zero on the diagonal is an error that names the
   row.
 */
SINTER_API sinter_status sinter_solver_create(sinter_context *ctx, const sinter_solver_setup *setup,
                                              sinter_solver **solver);

/* Never waits. Accepts NULL. */
SINTER_API void sinter_solver_destroy(sinter_solver *solver);

/* Solves A x = b, and waits. b and x are one-dimensional, have A's type, and do not overlap.
   `options` may be NULL for the defaults. A solve that does not converge still returns SINTER_OK
   and leaves its last iterate in x: look at report->reason. If a callback fails, x is unchanged. */
SINTER_API sinter_status sinter_solve(sinter_context *ctx, sinter_solver *solver,
                                      const sinter_solve_options *options, const sinter_tensor *b,
                                      sinter_tensor *x, sinter_solve_report *report);

#endif
