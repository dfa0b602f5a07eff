#include "host/cli/advice.h"

#include <stdio.h>

static const double NEAR_ROUNDING_LEVEL = 1e-9;

static bool is_a_cg(sinter_method method) {
    return method == SINTER_CG || method == SINTER_PIPELINED_CG;
}

static const char *advice_for_reason(const problem *task, const sinter_solve_report *report) {
    const bool could_use_jacobi =
        task->preconditioner == SINTER_PRECONDITIONER_NONE && task->zero_diagonal_row < 0;
    switch (report->reason) {
    case SINTER_CONVERGED:
        break;
    case SINTER_ITERATION_LIMIT:
        return could_use_jacobi
                   ? "Raise --max-iterations, loosen --tol, or try --precond jacobi."
                   : "Raise --max-iterations or loosen --tol. If the residual does not fall, the "
                     "matrix may be singular.";
    case SINTER_STAGNATION:
        if (task->method == SINTER_PIPELINED_CG)
            return "Rounding keeps the residual above the tolerance, or the matrix is singular. "
                   "Try --method cg, which rounding troubles less.";
        if (report->relative_residual < NEAR_ROUNDING_LEVEL || task->method == SINTER_CG)
            return "Rounding keeps the residual above the tolerance, so more iterations will not "
                   "help. Set --tol above the residual that was reached.";
        return task->method == SINTER_GMRES
                   ? "Restarts no longer lower the residual. Raise --restart, try the other "
                     "--precond, or check that the matrix is not singular."
                   : "Restarts no longer lower the residual. Try --method gmres, or check that the "
                     "matrix is not singular.";
    case SINTER_BREAKDOWN:
        return task->method == SINTER_GMRES
                   ? "The method would have to divide by zero, so the matrix is singular."
                   : "The method would have to divide by zero. Try --method gmres, or check that "
                     "the matrix is not singular.";
    case SINTER_INDEFINITE:
        return "CG needs a definite matrix, and this one is indefinite or singular. Try --method "
               "gmres, or check its scaling, signs and boundary conditions.";
    case SINTER_NOT_FINITE:
        return "A number overflowed. Scale the matrix and the right-hand side so that their "
               "entries are nearer to 1.";
    case SINTER_STOPPED:
        return "The solve was stopped before it converged. Run it again to the end.";
    }
    return "";
}

advice advise(const problem *task, const sinter_solve_report *report) {
    advice given;
    const char *general = advice_for_reason(task, report);
    if (*general && is_a_cg(task->method) && task->asymmetry[0])
        snprintf(given.text, sizeof given.text,
                 "CG assumes that A equals its conjugate transpose, yet %s. %s", task->asymmetry,
                 general);
    else
        snprintf(given.text, sizeof given.text, "%s", general);
    return given;
}
