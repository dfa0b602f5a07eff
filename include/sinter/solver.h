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
    SINTER_PIPELINED_CG = 3,
    SINTER_MINRES = 4, /* A is Hermitian, and M is Hermitian and definite */
    SINTER_FGMRES = 5, /* as GMRES, but M may differ from call to call */
    /* Chooses by the matrix, and goes on with a stronger method when one fails. */
    SINTER_METHOD_AUTO = 6
} sinter_method;

typedef enum sinter_preconditioner {
    SINTER_PRECONDITIONER_NONE = 0,
    SINTER_PRECONDITIONER_JACOBI = 1,   /* divides by the matrix's diagonal */
    SINTER_PRECONDITIONER_CALLBACK = 2, /* the setup's `precondition` */
    SINTER_PRECONDITIONER_AUTO = 3,     /* the callback if there is one, and else by the matrix */
    SINTER_PRECONDITIONER_AMG = 4,      /* a cycle of algebraic multigrid */
    SINTER_PRECONDITIONER_BLOCK_JACOBI = 5, /* inverts the diagonal blocks of `block_size` rows */
    SINTER_PRECONDITIONER_ILU = 6,          /* incomplete LU with no fill, in A's own order */
    SINTER_PRECONDITIONER_ILUT = 7,         /* incomplete LU that drops small entries */
    SINTER_PRECONDITIONER_LU = 8            /* complete LU, so the solve is a direct one */
} sinter_preconditioner;

/* Enqueues y = A x, or y = M x where M is near the inverse of A, as a sinter_work does its work. x
   and y are contiguous vectors of the solver's. It may run a few times past the end of the solve.
   It must not destroy the solver. */
typedef int (*sinter_apply)(void *user, const sinter_tensor *x, sinter_tensor *y,
                            void *cuda_stream);

/* Hears how far threshold ILU or complete LU has come, after every 10^9 units of its work. `stage`
   is "matching", "ordering" or "factoring", and `fraction` is the part of it that is done. A
   nonzero return stops the work, and the call fails with SINTER_CALLBACK_ERROR. It must not use the
   solver or the preconditioner. */
typedef int (*sinter_progress)(void *user, const char *stage, double fraction);

/* The most unknowns of a node, and the most near-null vectors. */
#define SINTER_MAX_MODES 8
/* The most rows of one of block Jacobi's blocks. */
#define SINTER_MAX_JACOBI_BLOCK 32

typedef struct sinter_solver_setup {
    size_t size;        /* set by SINTER_SOLVER_SETUP_INIT */
    sinter_csr *matrix; /* or else `apply` */
    sinter_method method;
    sinter_preconditioner preconditioner;
    int restart; /* GMRES's steps in a cycle: 1 to 1024. An automatic method may take more. */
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
    /* For multigrid on a system of equations: how many adjacent unknowns belong to one node. With
       0, it is the coordinates' dimension, or else Sinter looks for it in the matrix. Block Jacobi
       must be given it. */
    int block_size;
    /* At most one of these, in the context's memory and with any strides. It is copied.
       near_null: [rows, count] or [rows], of the matrix's type: vectors that A nearly annihilates.
       coordinates: [nodes, 2 or 3], F32 or F64, from which Sinter makes the rigid-body modes. */
    const sinter_tensor *near_null, *coordinates;
    /* Threshold ILU drops entries below this share of their row's largest, and keeps at most
       fill_ratio times as many as A has. */
    double drop_tolerance, fill_ratio;
    /* The budget of threshold ILU and of complete LU: the entries of the factors, and their work in
       multiply-adds. Beyond it they are not chosen, and naming them is refused. It may be INFINITY.
     */
    double max_factor_entries, max_factor_work;
    sinter_progress progress; /* may be NULL */
    void *progress_user;
} sinter_solver_setup;

#define SINTER_SOLVER_SETUP_INIT                                                                  \
    {                                                                                             \
        sizeof(sinter_solver_setup), NULL, SINTER_METHOD_AUTO, SINTER_PRECONDITIONER_AUTO, 30, 0, \
            SINTER_F64, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 1e-4, 10.0, 2e8, 5e11, NULL,    \
            NULL                                                                                  \
    }

/* Hears the iteration count and the method's estimate of |b - A x| / |b|. A nonzero return stops
   the solve. It is also called while a long factorization comes between two attempts. It must not
   destroy the solver. */
typedef int (*sinter_monitor)(void *user, int64_t iterations, double relative_residual);

/* Stands for the type's own tolerance: 1e-8 in F64 and C128, and 1e-5 in F32 and C64. It is the
   double after 1e-8, so any tolerance that you write yourself is obeyed. */
#define SINTER_DEFAULT_TOLERANCE 1.0000000000000002e-8

/* A solve converges when |b - A x| <= absolute_tolerance, or when |b - A x| <= tolerance |b| both
   as given and with each equation divided by the largest entry in its row of A. In the former, a
   row that is within the rounding of its own terms does not count. With both tolerances 0, the
   solve is a fixed count of max_iterations. */
typedef struct sinter_solve_options {
    size_t size; /* set by SINTER_SOLVE_OPTIONS_INIT */
    double tolerance;
    double absolute_tolerance;
    int64_t max_iterations; /* of all attempts together */
    sinter_monitor monitor; /* may be NULL; each call costs a wait and changes no result */
    void *monitor_user;
    int64_t monitor_every; /* iterations between its calls */
    int use_guess;         /* nonzero: start from x; zero: start from 0, and x is not read */
    /* May be NULL, or in host or device memory. Entry i takes the estimate of |b - A x| / |b| after
       i iterations, from 0 to the report's count, as far as they fit. */
    double *history;
    int64_t history_capacity;
} sinter_solve_options;

#define SINTER_SOLVE_OPTIONS_INIT                                                               \
    {                                                                                           \
        sizeof(sinter_solve_options), SINTER_DEFAULT_TOLERANCE, 0.0, 10000, NULL, NULL, 100, 0, \
            NULL, 0                                                                             \
    }

typedef enum sinter_reason {
    SINTER_CONVERGED = 0,       /* the recomputed residual meets the tolerance */
    SINTER_ITERATION_LIMIT = 1, /* max_iterations came first */
    SINTER_STAGNATION = 2,      /* the residual no longer falls */
    SINTER_BREAKDOWN = 3,       /* the method would have to divide by zero */
    SINTER_INDEFINITE = 4,      /* A in CG, or M in CG or MINRES, is indefinite or singular */
    SINTER_NOT_FINITE = 5,      /* NaN or Inf in the data, or overflow */
    SINTER_STOPPED = 6,         /* by the monitor */
    SINTER_DIVERGED = 7,        /* the residual grew far past its least, and stayed there */
    SINTER_ROUNDING_LEVEL =
        8,              /* x is as good as its type allows, but the tolerance asks for more */
    SINTER_TOO_SLOW = 9 /* only of an attempt that is not the last: another promised to be faster */
} sinter_reason;

/* One method with one preconditioner, which a solve has run. Neither is automatic. */
typedef struct sinter_attempt {
    sinter_method method;
    sinter_preconditioner preconditioner;
    int restart; /* 0 unless the method is a GMRES */
    sinter_reason reason;
    int64_t iterations;
    const char *why; /* it was chosen: a clause that can follow "because", and is never freed */
} sinter_attempt;

#define SINTER_MAX_ATTEMPTS 12
#define SINTER_MAX_LEVELS 24

/* Multigrid's matrices, from A itself to the coarsest. All is 0 where there is no hierarchy. */
typedef struct sinter_hierarchy {
    int levels;
    int block_size; /* of A's nodes, as given or as found */
    int64_t bytes;  /* that it holds in the context's memory */
    int64_t rows[SINTER_MAX_LEVELS], entries[SINTER_MAX_LEVELS];
} sinter_hierarchy;

// clang-format off
#define SINTER_HIERARCHY_INIT {0, 0, 0, {0}, {0}}
// clang-format on

/* The factors of ILU, threshold ILU or complete LU, or the inverses of block Jacobi. */
typedef struct sinter_factors {
    sinter_preconditioner preconditioner; /* which of those, or SINTER_PRECONDITIONER_NONE */
    int64_t entries;                      /* of L and U, with the diagonal counted once */
    int64_t bytes;                        /* that they hold in the context's memory */
    /* Pivots that were zero, nearly so, or of the wrong sign, and one of their rows, or -1. */
    int64_t failed_pivots, failed_row;
    double shift; /* ILU got past those by multiplying the diagonal by 1 + shift; or 0 */
} sinter_factors;

// clang-format off
#define SINTER_FACTORS_INIT {SINTER_PRECONDITIONER_NONE, 0, 0, 0, -1, 0.0}
// clang-format on

typedef struct sinter_solve_report {
    size_t size; /* set by SINTER_SOLVE_REPORT_INIT */
    sinter_reason reason;
    int64_t iterations;
    double residual;          /* |b - A x|, recomputed from the final x */
    double relative_residual; /* that over |b|; 0 if b is 0 */
    double scaled_residual;   /* the same, with each equation divided by its row's largest entry */
    double tolerance;         /* the relative one that applied */
    sinter_method method;     /* these two are the last attempt's */
    sinter_preconditioner preconditioner;
    int looks_singular; /* nonzero: it did not converge, and A seems to have a null direction */
    int attempt_count;
    sinter_attempt attempts[SINTER_MAX_ATTEMPTS];
    /* By the clock: building and refreshing hierarchies and factors since the last solve, or since
       the solver's making. */
    double setup_seconds;
    sinter_hierarchy hierarchy; /* of the last attempt that had one */
    sinter_factors factors;     /* likewise */
    /* What complete LU was foreseen to take, or 0 if nothing asked for that. */
    double lu_entries, lu_work;
    int lu_is_over_budget; /* nonzero: that is why it was not used */
    /* Nonzero: each rank has factored or coarsened its own rows alone, so another partition may
       give other bits. */
    int depends_on_partition;
    /* If A was found to be singular whatever its nonzero entries are: a row that is left without a
       pivot. Otherwise -1. */
    int64_t singular_row;
} sinter_solve_report;

// clang-format off
#define SINTER_SOLVE_REPORT_INIT                                                            \
    {sizeof(sinter_solve_report), SINTER_ITERATION_LIMIT, 0, 0.0, 0.0, 0.0, 0.0, SINTER_CG, \
     SINTER_PRECONDITIONER_NONE, 0, 0,                                                      \
     {{SINTER_CG, SINTER_PRECONDITIONER_NONE, 0, SINTER_ITERATION_LIMIT, 0, NULL}},         \
     0.0, SINTER_HIERARCHY_INIT, SINTER_FACTORS_INIT, 0.0, 0.0, 0, 0, -1}
// clang-format on

/* What the next solve will start with, unless a wrapped matrix's values change before it. */
typedef struct sinter_solver_info {
    size_t size; /* set by SINTER_SOLVER_INFO_INIT */
    sinter_method method;
    sinter_preconditioner preconditioner;
    int restart;
    const char *why; /* as in sinter_attempt */
    /* The first entry that is not its mirror image's conjugate up to rounding, or -1 and -1. */
    int64_t asymmetric_row, asymmetric_column;
} sinter_solver_info;

#define SINTER_SOLVER_INFO_INIT \
    { sizeof(sinter_solver_info), SINTER_CG, SINTER_PRECONDITIONER_NONE, 0, NULL, -1, -1 }

/* "converged", "iteration_limit" and so on; "cg", "pipecg" and so on; "none", "jacobi" and so on.
   A value outside its enum gives "unknown". */
SINTER_API const char *sinter_reason_name(sinter_reason reason);
SINTER_API const char *sinter_method_name(sinter_method method);
SINTER_API const char *sinter_preconditioner_name(sinter_preconditioner preconditioner);

/* A solver that holds its work vectors, so that a solve allocates nothing unless it changes its
   method. May wait. The matrix must be square and of this context. If the setup names Jacobi and
   not MINRES, a zero on the diagonal is an error that names the row. The first attempt's hierarchy
   or factors are built here. */
SINTER_API sinter_status sinter_solver_create(sinter_context *ctx, const sinter_solver_setup *setup,
                                              sinter_solver **solver);

/* Follows new values of the matrix now, which the next solve would otherwise do. Multigrid keeps
   its aggregates and patterns, and a factorization its ordering. May wait, and is collective on
   ranks. */
SINTER_API sinter_status sinter_solver_refresh(sinter_context *ctx, sinter_solver *solver);

/* Never waits. */
SINTER_API sinter_status sinter_solver_get_info(const sinter_solver *solver,
                                                sinter_solver_info *info);

/* Frees the solver once no graph uses it. Never waits. Accepts NULL. */
SINTER_API void sinter_solver_destroy(sinter_solver *solver);

/* Solves A x = b, and waits. b and x are one-dimensional, have A's type, and do not overlap.
   `options` may be NULL for the defaults, and `report` may be NULL. A solve that misses its
   tolerance returns SINTER_NOT_CONVERGED, fills in the report, and leaves its best iterate in x. A
   stop by the monitor is SINTER_OK, and so is a fixed count that meets no NaN or Inf. If a callback
   fails, x is unchanged.

   While a graph is recorded or the stream is captured, the solve is recorded instead. The setup
   must then name both the method and the preconditioner, any callbacks must be recordable, and
   `report` and the monitor must be NULL. A launch uses the matrix's values as they are then, and
   the preconditioner as of the last sinter_solver_refresh. If it misses its tolerance, the next
   call that would return SINTER_BAD_INDEX after a bad gather returns SINTER_NOT_CONVERGED. */
SINTER_API sinter_status sinter_solve(sinter_context *ctx, sinter_solver *solver,
                                      const sinter_solve_options *options, const sinter_tensor *b,
                                      sinter_tensor *x, sinter_solve_report *report);

/* For a solver that can be recorded: waits, and gives the report and the status of
   its latest solve, as sinter_solve would have. Refused if none has run. */
SINTER_API sinter_status sinter_solver_get_report(sinter_context *ctx, sinter_solver *solver,
                                                  sinter_solve_report *report);

#endif
