#include "tests/sundials/integration.h"

#include <cvode/cvode.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunmatrix/sunmatrix_sparse.h>

enum { MAXL = 30, ROW_ENTRIES = 6 };

static SUNLinearSolver sparse_solver(integration *run, solver_choice choice) {
    const sunindextype length = part_length(run->y);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.preconditioner = choice == SPARSE_AMG  ? SINTER_PRECONDITIONER_AMG
                           : choice == SPARSE_LU ? SINTER_PRECONDITIONER_LU
                                                 : SINTER_PRECONDITIONER_AUTO;
    run->matrix = SUNSparseMatrix(length, length, ROW_ENTRIES * length, CSR_MAT, sundials());
    return SUNLinSol_SinterSparse(run->y, run->matrix, &setup, sundials());
}

integration open_integration(sinter_context *ctx, brusselator grid, solver_choice choice,
                             int pretype) {
    const int cells = brusselator_cells(grid);
    sunrealtype *start = must_allocate(2 * cells, sizeof *start);
    for (int cell = 0; cell < cells; ++cell)
        brusselator_start(grid, cell, start + 2 * cell);
    integration run = {.grid = grid, .y = new_vector(ctx, 2 * cells, start)};
    free(start);
    run.solver = choice == SPGMR ? SUNLinSol_SPGMR(run.y, pretype, MAXL, sundials())
                 : choice == MATRIX_FREE
                     ? SUNLinSol_Sinter(run.y, SINTER_GMRES, pretype, MAXL, sundials())
                     : sparse_solver(&run, choice);
    REQUIRE(run.solver, "%s", sinter_last_error());
    return run;
}

void close_integration(integration *run) {
    if (N_VGetVectorID(run->y) != SUNDIALS_NVEC_SERIAL)
        OK(N_VGetFailure_Sinter(run->y));
    N_VDestroy(run->y);
    SUNLinSolFree(run->solver);
    SUNMatDestroy(run->matrix);
}

int integration_rates(sunrealtype t, N_Vector y, N_Vector rates, void *user) {
    const brusselator grid = ((integration *)user)->grid;
    sunrealtype *state = read_vector(y), *values = must_allocate(part_length(y), sizeof *values);
    (void)t;
    for (int cell = 0; cell < brusselator_cells(grid); ++cell)
        brusselator_rates(grid, cell, state, values + 2 * cell);
    write_vector(rates, values);
    free(state);
    free(values);
    return 0;
}

void integration_jacobian(const integration *run, N_Vector y, double shift, double factor,
                          SUNMatrix matrix) {
    sunrealtype *state = read_vector(y);
    for (int row = 0; row < part_length(y); ++row) {
        const int cell = row / 2, species = row % 2;
        const double u = state[2 * cell], v = state[2 * cell + 1];
        const double reaction[2][2] = {{2 * u * v - 4.4, u * u}, {3.4 - 2 * u * v, -u * u}};
        sunindextype *columns = SM_INDEXVALS_S(matrix) + ROW_ENTRIES * row;
        sunrealtype *values = SM_DATA_S(matrix) + ROW_ENTRIES * row;
        int around[4];
        brusselator_neighbours(run->grid, cell, around);
        for (int n = 0; n < 4; ++n) {
            columns[n] = 2 * around[n] + species;
            values[n] = (sunrealtype)(factor * run->grid.coupling);
        }
        columns[4] = row;
        values[4] =
            (sunrealtype)(shift + factor * (reaction[species][species] - 4 * run->grid.coupling));
        columns[5] = row ^ 1;
        values[5] = (sunrealtype)(factor * reaction[species][!species]);
        SM_INDEXPTRS_S(matrix)[row + 1] = ROW_ENTRIES * (row + 1);
    }
    free(state);
}

static int cvode_jacobian(sunrealtype t, N_Vector y, N_Vector rates, SUNMatrix matrix, void *user,
                          N_Vector work1, N_Vector work2, N_Vector work3) {
    (void)t, (void)rates, (void)work1, (void)work2, (void)work3;
    integration_jacobian(user, y, 0, 1, matrix);
    return 0;
}

long integrate_with_cvode(integration *run, sunrealtype rtol, bool is_constrained) {
    void *cvode = CVodeCreate(CV_BDF, sundials());
    SUCCEEDS(CVodeInit(cvode, integration_rates, 0, run->y));
    SUCCEEDS(CVodeSetUserData(cvode, run));
    SUCCEEDS(CVodeSStolerances(cvode, rtol, rtol / 100));
    SUCCEEDS(CVodeSetMaxNumSteps(cvode, 5000));
    SUCCEEDS(CVodeSetLinearSolver(cvode, run->solver, run->matrix));
    if (run->matrix)
        SUCCEEDS(CVodeSetJacFn(cvode, cvode_jacobian));
    if (is_constrained) {
        N_Vector rules = N_VClone(run->y);
        N_VConst(2, rules);
        SUCCEEDS(CVodeSetConstraints(cvode, rules));
        N_VDestroy(rules);
    }
    sunrealtype t;
    long steps;
    SUCCEEDS(CVode(cvode, END_TIME, run->y, &t, CV_NORMAL));
    SUCCEEDS(CVodeGetNumSteps(cvode, &steps));
    CVodeFree(&cvode);
    return steps;
}
