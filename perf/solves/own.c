#include "perf/solves/own.h"

#include "perf/bench.h"
#include "tests/reference/numbers.h"

#include <stdio.h>

/* A problem in a context's memory. Destroying the context frees all of it. */
typedef struct placed_problem {
    problem *host;
    sinter_context *ctx;
    sinter_csr *matrix;
    sinter_tensor b, x, coordinates;
    outcome result;
} placed_problem;

static bool succeeds(placed_problem *placed, sinter_status status) {
    placed->result.lacks_memory |= status == SINTER_OUT_OF_MEMORY;
    return status == SINTER_OK || outcome_fail(&placed->result, sinter_last_error());
}

static bool upload(placed_problem *placed, const double *host, int rank, const int64_t *shape,
                   sinter_tensor *tensor) {
    return succeeds(placed, sinter_tensor_alloc(placed->ctx, SINTER_F64, rank, shape, tensor)) &&
           succeeds(placed, sinter_upload(placed->ctx, host, tensor));
}

sinter_csr_arrays problem_arrays(const problem *p) {
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = p->rows;
    arrays.cols = problem_all_rows(p);
    arrays.entries = p->entries;
    arrays.row_offsets = p->row_offsets;
    arrays.columns = p->columns;
    arrays.values = p->values;
    return arrays;
}

static bool place(placed_problem *placed, const char *device, own_way way) {
    const problem *p = placed->host;
    const sinter_csr_arrays arrays = problem_arrays(p);
    must((p->ranks ? p->ranks->create_context : sinter_context_create)(device, &placed->ctx));
    return succeeds(placed, (p->ranks ? sinter_csr_create_partitioned : sinter_csr_create)(
                                placed->ctx, &arrays, &placed->matrix)) &&
           upload(placed, p->b, 1, &p->rows, &placed->b) &&
           succeeds(placed,
                    sinter_tensor_alloc(placed->ctx, SINTER_F64, 1, &p->rows, &placed->x)) &&
           (way != WITH_MULTIGRID || !p->coordinates ||
            upload(placed, p->coordinates, 2, (int64_t[]){p->rows / AXES, AXES},
                   &placed->coordinates));
}

static outcome release(placed_problem *placed) {
    sinter_memory_usage memory = SINTER_MEMORY_USAGE_INIT;
    must(sinter_get_memory_usage(placed->ctx, &memory));
    placed->result.peak_bytes = (double)(memory.peak_bytes + memory.scratch_bytes);
    sinter_context_destroy(placed->ctx);
    return placed->result;
}

/* So that work which a call leaves on the stream, or on another rank, counts toward that call. */
static double time_when_idle(const placed_problem *placed) {
    must(sinter_agree(placed->ctx, sinter_synchronize(placed->ctx)));
    return now_microseconds();
}

static bool create_solver(placed_problem *placed, own_way way, sinter_solver **solver,
                          solve_run *run) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = placed->matrix;
    if (way != WITH_DEFAULTS) {
        setup.method = placed->host->kind->is_symmetric ? SINTER_CG : SINTER_BICGSTAB;
        setup.preconditioner =
            way == WITH_MULTIGRID ? SINTER_PRECONDITIONER_AMG : SINTER_PRECONDITIONER_JACOBI;
        setup.coordinates = placed->coordinates.data ? &placed->coordinates : NULL;
    }
    const double start = time_when_idle(placed);
    if (!succeeds(placed, sinter_solver_create(placed->ctx, &setup, solver)))
        return false;
    run->setup_us = time_when_idle(placed) - start;
    return true;
}

static void describe(const sinter_solve_report *report, solve_run *run) {
    const sinter_hierarchy *hierarchy = &report->hierarchy;
    run->iterations = report->iterations;
    run->levels = hierarchy->levels;
    run->complexity = 0;
    for (int level = 0; level < hierarchy->levels; ++level)
        run->complexity += (double)hierarchy->entries[level] / (double)hierarchy->entries[0];
    snprintf(run->settings, sizeof run->settings, "%s with %s", sinter_method_name(report->method),
             sinter_preconditioner_name(report->preconditioner));
}

/* Completes the run, and adds it to the outcome if its solution is right. */
static bool solve(placed_problem *placed, sinter_solver *solver, history *residuals,
                  solve_run *run) {
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    if (residuals) {
        options.history_capacity = options.max_iterations + 1;
        options.history = residuals->residuals =
            must_allocate(options.history_capacity, sizeof *options.history);
    }
    const double start = time_when_idle(placed);
    const sinter_status status =
        sinter_solve(placed->ctx, solver, &options, &placed->b, &placed->x, &report);
    run->solve_us = (placed->host->ranks ? time_when_idle(placed) : now_microseconds()) - start;
    if (!succeeds(placed, status) ||
        !succeeds(placed, sinter_download(placed->ctx, &placed->x, placed->host->x)))
        return false;
    if (!problem_accepts_x(placed->host))
        return outcome_fail(&placed->result, "Sinter's solution misses the tolerance");
    if (residuals)
        residuals->count = report.iterations + 1;
    describe(&report, run);
    outcome_add(&placed->result, run);
    return true;
}

static double products_microseconds(placed_problem *placed) {
    must(sinter_csr_multiply(placed->ctx, placed->matrix, &placed->b, &placed->x));
    const double start = time_when_idle(placed);
    for (int product = 0; product < BASELINE_PRODUCTS; ++product)
        must(sinter_csr_multiply(placed->ctx, placed->matrix, &placed->b, &placed->x));
    return time_when_idle(placed) - start;
}

outcome own_solves(const char *device, problem *p, own_trial trial) {
    placed_problem placed = {.host = p};
    bool is_well = place(&placed, device, trial.way);
    for (int repeat = 0; is_well && repeat < trial.repeats; ++repeat) {
        sinter_solver *solver = NULL;
        solve_run run = {0};
        is_well = create_solver(&placed, trial.way, &solver, &run) &&
                  solve(&placed, solver, repeat == 0 ? trial.residuals : NULL, &run);
        sinter_solver_destroy(solver);
        if (trial.hopeless_us > 0 && run.solve_us > trial.hopeless_us)
            break;
    }
    if (is_well && trial.products_us)
        *trial.products_us = products_microseconds(&placed);
    return release(&placed);
}

static bool refresh(placed_problem *placed, sinter_solver *solver, solve_run *run) {
    problem_change_values(placed->host);
    if (!succeeds(placed, sinter_csr_update(placed->ctx, placed->matrix, placed->host->values)))
        return false;
    const double start = time_when_idle(placed);
    if (!succeeds(placed, sinter_solver_refresh(placed->ctx, solver)))
        return false;
    run->setup_us = time_when_idle(placed) - start;
    return true;
}

outcome own_refreshes(const char *device, problem *p) {
    placed_problem placed = {.host = p};
    sinter_solver *solver = NULL;
    solve_run run = {0};
    bool is_well = place(&placed, device, WITH_MULTIGRID) &&
                   create_solver(&placed, WITH_MULTIGRID, &solver, &run);
    for (int repeat = 0; is_well && repeat < REPEATS; ++repeat)
        is_well = refresh(&placed, solver, &run) && solve(&placed, solver, NULL, &run);
    return release(&placed);
}
