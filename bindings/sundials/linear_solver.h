/* What the matrix-free solver and the sparse one share. Each finds a correction of the guess. */
#ifndef BINDINGS_SUNDIALS_LINEAR_SOLVER_H
#define BINDINGS_SUNDIALS_LINEAR_SOLVER_H

#include "bindings/sundials/vector.h"

typedef struct linear_solver linear_solver;

typedef struct solver_kind {
    size_t bytes; /* of its struct, which begins with a linear_solver */
    /* Sets `residual`, `correction` and both norms, and counts the iterations. `guess` is NULL for
       zero. Missing the tolerance is no failure. */
    sinter_status (*find_correction)(linear_solver *self, N_Vector guess, N_Vector b, double tol);
    void (*release)(linear_solver *self);
} solver_kind;

struct linear_solver {
    const solver_kind *kind;
    family *kin;
    sinter_solver *solver;
    sinter_solve_report report;
    N_Vector residual; /* of the guess, after any preconditioner on the left */
    N_Vector correction, work[2];
    N_Vector left_scale, right_scale; /* the caller's S1 and S2, or NULL */
    bool has_zero_guess;
    int max_iterations, iterations;
    double first_norm, last_norm; /* of the scaled residual */
    int callback_flag;            /* stands for the status of a solve that a callback has ended */
    int last_flag;
};

/* A solver with the operations that both kinds have. The caller frees it, even after a failure. */
sinter_status linear_solver_create(const solver_kind *kind, N_Vector y, SUNContext sunctx,
                                   SUNLinearSolver *made);

/* What a constructor returns: S, or NULL after a failure, and then S is freed. */
SUNLinearSolver linear_solver_deliver(const char *call, sinter_status status, SUNLinearSolver S);

/* One sinter_solve from zero, with the iterations that are left. */
sinter_status linear_solver_run(linear_solver *self, double tolerance, double absolute_tolerance,
                                N_Vector b, N_Vector x);

#endif
