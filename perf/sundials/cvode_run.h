/* CVODE's BDF method on the Brusselator, with GMRES and difference quotients, on any vector. */
#ifndef PERF_SUNDIALS_CVODE_RUN_H
#define PERF_SUNDIALS_CVODE_RUN_H

#include "perf/bench.h"
#include "perf/sundials/gpu.h"

#include <sundials/sundials_linearsolver.h>

#define RELATIVE_TOLERANCE 1e-6
#define END_TIME 1.0
enum { MAXL = 20 };

/* A grid starts as copies of one tile, so the serial vector can check any size in a moment. */
enum { TILE_WIDTH = 100, TILE_HEIGHT = 50, TILE_CELLS = TILE_WIDTH * TILE_HEIGHT };

typedef struct workload {
    brusselator grid;
    int gram_schmidt; /* SPGMR's */
    SUNContext sunctx;
} workload;

typedef struct cvode_run {
    brusselator grid;
    N_Vector start, y;
    void *stream;
    SUNLinearSolver solver;
    void *cvode;
    long steps, iterations; /* of the last integration */
} cvode_run;

sunindextype unknowns_of(workload job);
bool is_long(workload job);
brusselator tile_of(brusselator grid);

/* Takes over y, whose work is on `stream` if it is on the GPU, and `solver`, which is NULL for
   SPGMR. */
cvode_run *open_run(workload job, N_Vector y, void *stream, SUNLinearSolver solver);
void close_run(cvode_run *run);

/* Integrates from the start, and gives the microseconds until the GPU has finished. The first call
   also allocates. */
double time_run(cvode_run *run, double end_time);

/* Ends the program unless every tile of y agrees with `tile`, which has run on a serial vector. */
void check_run(const cvode_run *run, const cvode_run *tile);

#endif
