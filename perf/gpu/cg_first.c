/* cg.first: one iteration of plain F64 CG on a Poisson problem. Sinter's time is the difference
   between a longer and a shorter sinter_solve, so that, as for the peer, it leaves out the start
   and the end of a solve. Unlike the peer's, it includes the test for convergence. */
#include "host/cli/poisson.h"
#include "perf/gpu/cg_peer.h"
#include "tests/reference/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

/* The smallest problem is still far from rounding level after the longer count. */
enum { SHORT_SOLVE = 16, LONG_SOLVE = 48 };

typedef struct timed_solve {
    sinter_context *ctx;
    sinter_solver *solver;
    sinter_tensor b, x;
    sinter_solve_options options;
    sinter_solve_report report;
} timed_solve;

static void call_solve(void *argument, int index) {
    timed_solve *solve = argument;
    (void)index;
    must(sinter_solve(solve->ctx, solve->solver, &solve->options, &solve->b, &solve->x,
                      &solve->report));
    must_agree((double)solve->report.iterations, (double)solve->options.max_iterations, 0);
}

static double time_solve(timed_solve *solve, int iterations) {
    solve->options.max_iterations = iterations;
    return wall_microseconds(call_solve, solve, solve->b.shape[0] > (1 << 22) ? 5 : 41);
}

static sinter_tensor uploaded(sinter_context *ctx, sinter_dtype dtype, int64_t length,
                              const void *host) {
    sinter_tensor tensor;
    must(sinter_tensor_alloc(ctx, dtype, 1, &length, &tensor));
    must(sinter_upload(ctx, host, &tensor));
    return tensor;
}

static sinter_tensor random_vector(sinter_context *ctx, int64_t length) {
    double *host = must_allocate(length, sizeof *host);
    random_source random = {1};
    for (int64_t i = 0; i < length; ++i)
        host[i] = creal(random_number(&random, SINTER_F64, 0));
    const sinter_tensor tensor = uploaded(ctx, SINTER_F64, length, host);
    free(host);
    return tensor;
}

static void compare(sinter_context *ctx, int64_t side) {
    sinter_csr_arrays host = SINTER_CSR_ARRAYS_INIT;
    if (!poisson_build(side, &host))
        give_up("out of host memory");
    sinter_tensor arrays[] = {uploaded(ctx, SINTER_I32, host.rows + 1, host.row_offsets),
                              uploaded(ctx, SINTER_I32, host.entries, host.columns),
                              uploaded(ctx, SINTER_F64, host.entries, host.values)};
    sinter_csr_arrays a = host;
    a.row_offsets = arrays[0].data;
    a.columns = arrays[1].data;
    a.values = arrays[2].data;
    poisson_free(&host);

    timed_solve solve = {.ctx = ctx,
                         .b = random_vector(ctx, a.rows),
                         .options = SINTER_SOLVE_OPTIONS_INIT,
                         .report = SINTER_SOLVE_REPORT_INIT};
    solve.options.tolerance = 0;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &solve.x));
    must(sinter_csr_wrap(ctx, &a, &setup.matrix));
    must(sinter_solver_create(ctx, &setup, &solve.solver));

    const cg_peer_result peer = cg_peer_measure(ctx, &a, &solve.b, LONG_SOLVE);
    const double longer = time_solve(&solve, LONG_SOLVE);
    must_agree(solve.report.residual, peer.residual, 1e-4 * peer.residual);
    const double own = (longer - time_solve(&solve, SHORT_SOLVE)) / (LONG_SOLVE - SHORT_SOLVE);
    const double bytes = 12.0 * (double)a.entries + (4 + 10 * 8.0) * (double)a.rows;
    report_case((measurement){own, peer.microseconds, "cuSPARSE and cuBLAS in a graph", bytes});

    sinter_solver_destroy(solve.solver);
    sinter_csr_destroy(setup.matrix);
    for (size_t i = 0; i < COUNT_OF(arrays); ++i)
        must(sinter_tensor_free(ctx, &arrays[i]));
    must(sinter_tensor_free(ctx, &solve.b));
    must(sinter_tensor_free(ctx, &solve.x));
}

void bench_cg_first(sinter_context *ctx) {
    static const int64_t sides[] = {12, 32, 64, 100, 256};
    for (size_t i = 0; i < COUNT_OF(sides); ++i)
        if (begin_case("poisson %" PRId64, sides[i]))
            compare(ctx, sides[i]);
}
