/* The Brusselator as SUNDIALS' integrators take it, on vectors of either kind. */
#ifndef TESTS_SUNDIALS_INTEGRATION_H
#define TESTS_SUNDIALS_INTEGRATION_H

#include "tests/sundials/brusselator.h"
#include "tests/sundials/support.h"

#define RTOL ((sunrealtype)(IS_SINGLE ? 1e-4 : 1e-7))
#define END_TIME SUN_RCONST(1.0)

typedef enum solver_choice { SPGMR, MATRIX_FREE, SPARSE_AUTO, SPARSE_AMG, SPARSE_LU } solver_choice;

typedef struct integration {
    brusselator grid;
    N_Vector y;
    SUNMatrix matrix; /* NULL for a matrix-free solver */
    SUNLinearSolver solver;
} integration;

/* At the start, with a serial vector if `ctx` is NULL. On ranks, each has a grid of its own, and
   may have one of no cells. */
integration open_integration(sinter_context *ctx, brusselator grid, solver_choice choice,
                             int pretype);
void close_integration(integration *run);

/* f(y), and `shift` I + `factor` f'(y). `user` is the integration. */
int integration_rates(sunrealtype t, N_Vector y, N_Vector rates, void *user);
void integration_jacobian(const integration *run, N_Vector y, double shift, double factor,
                          SUNMatrix matrix);

/* Takes y to END_TIME, where it must stay positive if `is_constrained`. Returns the steps. */
long integrate_with_cvode(integration *run, sunrealtype rtol, bool is_constrained);

#endif
