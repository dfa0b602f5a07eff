/* lu.cpu and lu.scale: a direct solve on one thread, from the matrix to the solution, against
   SuperLU. */
#include "perf/bench.h"
#include "perf/factor/report.h"
#include "perf/factor/superlu_peer.h"
#include "perf/factor/systems.h"
#include "perf/solves/own.h"
#include "tests/reference/numbers.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_TURNS = 31 };

static bool own_solve(sinter_context *ctx, sinter_csr *matrix, problem *p, factor_side *run) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = matrix;
    setup.preconditioner = SINTER_PRECONDITIONER_LU;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_tensor b = sinter_vector(p->b, SINTER_F64, p->rows),
                  x = sinter_vector(p->x, SINTER_F64, p->rows);
    sinter_solver *solver;
    const double start = now_microseconds();
    if (sinter_solver_create(ctx, &setup, &solver) != SINTER_OK)
        return false;
    run->setup_us = now_microseconds() - start;
    const sinter_status status = sinter_solve(ctx, solver, NULL, &b, &x, &report);
    sinter_solver_destroy(solver);
    run->microseconds = now_microseconds() - start;
    run->entries = report.factors.entries;
    snprintf(run->settings, sizeof run->settings, "%s, %" PRId64 " iteration%s",
             sinter_method_name(report.method), report.iterations,
             report.iterations == 1 ? "" : "s");
    return status == SINTER_OK;
}

/* Returns NULL, or why the case fails. A shared host changes its speed, so the sides alternate.
   Only the first turn is checked, because the check starts threads. */
static const char *take_turns(sinter_context *ctx, sinter_csr *matrix, problem *p,
                              superlu_setting setting, int turns, factor_row *row) {
    double own_times[MOST_TURNS], own_setups[MOST_TURNS], peer_times[MOST_TURNS];
    for (int turn = 0; turn < turns; ++turn) {
        if (!own_solve(ctx, matrix, p, &row->own))
            return sinter_last_error();
        if (turn == 0 && !problem_accepts_x(p))
            return "Sinter's solution misses the tolerance";
        if (!superlu_solve(p, setting, &row->peer) || (turn == 0 && !problem_accepts_x(p)))
            return "SuperLU's solution misses the tolerance";
        own_times[turn] = row->own.microseconds;
        own_setups[turn] = row->own.setup_us;
        peer_times[turn] = row->peer.microseconds;
    }
    row->own.microseconds = median(own_times, turns);
    row->own.setup_us = median(own_setups, turns);
    row->peer.microseconds = median(peer_times, turns);
    return NULL;
}

static void compare(problem *p, superlu_setting setting, int turns) {
    const sinter_csr_arrays arrays = problem_arrays(p);
    sinter_context *ctx;
    sinter_csr *matrix;
    must(sinter_context_create("cpu:1", &ctx));
    must(sinter_csr_create(ctx, &arrays, &matrix));
    factor_row row = {.rows = p->rows, .baseline = "SuperLU"};
    row.failure = take_turns(ctx, matrix, p, setting, turns, &row);
    report_factors(&row);
    sinter_context_destroy(ctx);
}

/* Skips the case that has begun if not. */
static bool has_superlu(void) {
    const char *absence = superlu_absence();
    if (absence)
        skip_case(absence);
    return !absence;
}

static void compare_on_file(const char *name) {
    if (!begin_case("%s", name) || !has_superlu())
        return;
    problem p;
    if (!system_read(name, &p)) {
        skip_case("SINTER_TEST_DATA names no folder with this file in matrices/");
        return;
    }
    superlu_setting fastest;
    if (superlu_find_fastest(&p, &fastest))
        compare(&p, fastest, MOST_TURNS);
    else
        fail_case("SuperLU misses the tolerance with every setting");
    problem_free(&p);
}

void bench_lu_cpu(sinter_context *ctx) {
    static const char *const names[] = {"olm1000",  "watt_2",       "adder_dcop_05",
                                        "bp_1200",  "hangGlider_2", "tumorAntiAngiogenesis_2",
                                        "west0479", "nnc1374"};
    (void)ctx; /* it has all cores */
    for (size_t i = 0; i < COUNT_OF(names); ++i)
        compare_on_file(names[i]);
}

/* These have a symmetric pattern and a dominant diagonal, which is what the symmetric mode is for.
   The other orderings double the fill, and trying them would take most of a minute. */
static void compare_on_model(const model *kind, int side) {
    if (!begin_case("%s %d", kind->name, side) || !has_superlu())
        return;
    problem p = system_of_model(kind, side);
    compare(&p, (superlu_setting){BY_DEGREE_OF_SUM, SYMMETRIC_MODE, false}, 1);
    problem_free(&p);
}

void bench_lu_scale(sinter_context *ctx) {
    (void)ctx; /* it has all cores */
    compare_on_model(&model_plane, 512);
    compare_on_model(&model_poisson, 32);
    compare_on_model(&model_convection, 32);
}
