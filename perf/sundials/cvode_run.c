#include "perf/sundials/cvode_run.h"

#include "tests/reference/numbers.h"

#include <cvode/cvode.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_spgmr.h>

static void must_succeed(int flag) {
    if (flag != 0)
        give_up("SUNDIALS failed with the flag %d", flag);
}

static int rates(sunrealtype t, N_Vector y, N_Vector ydot, void *user) {
    const cvode_run *run = user;
    const sunrealtype *state = N_VGetDeviceArrayPointer(y);
    (void)t;
    if (state)
        return enqueue_rates(run->grid, state, N_VGetDeviceArrayPointer(ydot), run->stream) ? 0
                                                                                            : -1;
    for (int cell = 0; cell < brusselator_cells(run->grid); ++cell)
        brusselator_rates(run->grid, cell, N_VGetArrayPointer(y),
                          N_VGetArrayPointer(ydot) + 2 * cell);
    return 0;
}

static int cell_in_tile(brusselator grid, int cell) {
    return cell / grid.width % TILE_HEIGHT * TILE_WIDTH + cell % grid.width % TILE_WIDTH;
}

static sunrealtype *elements_of(N_Vector v) {
    sunrealtype *on_gpu = N_VGetDeviceArrayPointer(v);
    return on_gpu ? on_gpu : N_VGetArrayPointer(v);
}

static void copy(sunrealtype *to, const sunrealtype *from, int cells) {
    if (!copy_between_sides(to, from, 2 * (size_t)cells * sizeof *to))
        give_up("CUDA failed");
}

static void fill_start(const cvode_run *run) {
    const int cells = brusselator_cells(run->grid);
    sunrealtype *tile = must_allocate(2 * TILE_CELLS, sizeof *tile),
                *whole = must_allocate(2 * cells, sizeof *whole);
    for (int cell = 0; cell < TILE_CELLS; ++cell)
        brusselator_start(tile_of(run->grid), cell, tile + 2 * cell);
    for (int at = 0; at < 2 * cells; ++at)
        whole[at] = tile[2 * cell_in_tile(run->grid, at / 2) + at % 2];
    copy(elements_of(run->start), whole, cells);
    free(tile);
    free(whole);
}

sunindextype unknowns_of(workload job) {
    return 2 * brusselator_cells(job.grid);
}

bool is_long(workload job) {
    return unknowns_of(job) > 1000000;
}

brusselator tile_of(brusselator grid) {
    return (brusselator){TILE_WIDTH, TILE_HEIGHT, grid.coupling};
}

cvode_run *open_run(workload job, N_Vector y, void *stream, SUNLinearSolver solver) {
    if (!y)
        give_up("a vector could not be made");
    cvode_run *run = must_allocate(1, sizeof *run);
    *run = (cvode_run){job.grid, N_VClone(y), y, stream, .solver = solver};
    if (!solver) {
        run->solver = SUNLinSol_SPGMR(y, SUN_PREC_NONE, MAXL, job.sunctx);
        must_succeed(SUNLinSol_SPGMRSetGSType(run->solver, job.gram_schmidt));
    }
    fill_start(run);
    run->cvode = CVodeCreate(CV_BDF, job.sunctx);
    must_succeed(CVodeInit(run->cvode, rates, 0, run->start));
    must_succeed(CVodeSetUserData(run->cvode, run));
    must_succeed(CVodeSStolerances(run->cvode, RELATIVE_TOLERANCE, RELATIVE_TOLERANCE / 100));
    must_succeed(CVodeSetMaxNumSteps(run->cvode, 5000));
    must_succeed(CVodeSetLinearSolver(run->cvode, run->solver, NULL));
    return run;
}

void close_run(cvode_run *run) {
    CVodeFree(&run->cvode);
    SUNLinSolFree(run->solver);
    N_VDestroy(run->start);
    N_VDestroy(run->y);
    free(run);
}

double time_run(cvode_run *run, double end_time) {
    sunrealtype t;
    must_succeed(CVodeReInit(run->cvode, 0, run->start));
    must_succeed(!wait_for_gpu());
    const double start = now_microseconds();
    must_succeed(CVode(run->cvode, end_time, run->y, &t, CV_NORMAL));
    must_succeed(!wait_for_gpu());
    const double elapsed = now_microseconds() - start;
    must_succeed(CVodeGetNumSteps(run->cvode, &run->steps));
    must_succeed(CVodeGetNumLinIters(run->cvode, &run->iterations));
    return elapsed;
}

void check_run(const cvode_run *run, const cvode_run *tile) {
    const int cells = brusselator_cells(run->grid);
    const sunrealtype *expected = N_VGetArrayPointer(tile->y);
    const double tolerance = 20 * RELATIVE_TOLERANCE * N_VMaxNorm(tile->y);
    sunrealtype *got = must_allocate(2 * cells, sizeof *got);
    copy(got, elements_of(run->y), cells);
    for (int at = 0; at < 2 * cells; ++at)
        must_agree(got[at], expected[2 * cell_in_tile(run->grid, at / 2) + at % 2], tolerance);
    free(got);
}
