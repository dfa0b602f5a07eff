/* The cg groups and krylov: one iteration in F64 on a Poisson problem, without a preconditioner. A
   time is the difference between a longer and a shorter solve, which leaves out the start and the
   end. The peer gets the best of its variants. */
#include "host/cli/poisson.h"
#include "perf/gpu/krylov_peers.h"

#include <inttypes.h>
#include <math.h>

typedef struct contest {
    const char *name;
    sinter_method method;
    timed_call peer;     /* NULL for CG in a graph */
    int shorter, longer; /* the smallest problem is still far from rounding level after these */
    int products, vector_passes; /* that an iteration needs, on average */
} contest;

static const contest cg_in_a_graph = {"", SINTER_CG, NULL, 16, 48, 1, 10},
                     cg_from_the_host = {"", SINTER_CG, peer_cg, 16, 48, 1, 10},
                     bicgstab = {"bicgstab ", SINTER_BICGSTAB, peer_bicgstab, 16, 48, 2, 19},
                     gmres = {"gmres ", SINTER_GMRES, peer_gmres, PEER_RESTART, 3 * PEER_RESTART, 1,
                              38};

typedef struct timed_solve {
    sinter_context *ctx;
    sinter_solver *solver;
    sinter_tensor b, x;
    int iterations;
    sinter_solve_report report;
} timed_solve;

static void call_solve(void *argument, int index) {
    timed_solve *solve = argument;
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    (void)index;
    options.tolerance = 0;
    options.max_iterations = solve->iterations;
    must(sinter_solve(solve->ctx, solve->solver, &options, &solve->b, &solve->x, &solve->report));
    must_agree((double)solve->report.iterations, solve->iterations, 0);
}

/* Ends with the shorter solve, whose residual rounding has not yet spoilt for comparing. */
static double iteration_microseconds(const contest *c, int64_t rows, timed_call call,
                                     void *argument, int *iterations) {
    const int samples = rows > (1 << 20) ? 3 : 11;
    *iterations = c->longer;
    const double longer = wall_microseconds(call, argument, samples);
    *iterations = c->shorter;
    return (longer - wall_microseconds(call, argument, samples)) / (c->longer - c->shorter);
}

static double best_peer(const contest *c, sparse_peer *a, timed_solve *solve) {
    krylov_peer peer;
    krylov_peer_open(&peer, a, solve->b.data, c->method);
    solve->iterations = peer.iterations = c->peer ? c->shorter : c->longer;
    call_solve(solve, 0);
    double best = INFINITY;
    for (int variant = 0; variant < PEER_VARIANTS; variant += c->method == SINTER_GMRES ? 2 : 1) {
        krylov_peer_choose(&peer, variant);
        best = fmin(best, c->peer
                              ? iteration_microseconds(c, a->rows, c->peer, &peer, &peer.iterations)
                              : peer_cg_in_a_graph(&peer));
        must_agree(solve->report.residual, peer.residual, 1e-4 * peer.residual);
    }
    krylov_peer_close(&peer);
    return best;
}

static void compare(sinter_context *ctx, const contest *c, int64_t side) {
    if (!begin_case("%spoisson %" PRId64, c->name, side))
        return;
    sinter_csr_arrays host = SINTER_CSR_ARRAYS_INIT;
    if (!poisson_build(side, &host))
        give_up("out of host memory");
    sparse_peer a;
    sparse_peer_open(&a, ctx, &host);
    poisson_free(&host);
    timed_solve solve = {
        .ctx = ctx, .b = random_vector(ctx, a.rows), .report = SINTER_SOLVE_REPORT_INIT};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = a.own;
    setup.method = c->method;
    setup.preconditioner = SINTER_PRECONDITIONER_NONE;
    setup.restart = PEER_RESTART;
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &solve.x));
    must(sinter_solver_create(ctx, &setup, &solve.solver));

    const double peer = best_peer(c, &a, &solve), rows = (double)a.rows;
    report_case((measurement){
        iteration_microseconds(c, a.rows, call_solve, &solve, &solve.iterations), peer,
        c->peer ? "cuSPARSE and cuBLAS, host scalars" : "cuSPARSE and cuBLAS in a graph",
        c->products * (12.0 * (double)a.entries + 4 * rows) + c->vector_passes * 8 * rows});
    sinter_solver_destroy(solve.solver);
    sparse_peer_close(&a);
    must(sinter_tensor_free(ctx, &solve.b));
    must(sinter_tensor_free(ctx, &solve.x));
}

static void compare_small(sinter_context *ctx, const contest *c) {
    compare(ctx, c, 12);
    compare(ctx, c, 32);
    compare(ctx, c, 64);
}

void bench_cg_small(sinter_context *ctx) {
    compare_small(ctx, &cg_in_a_graph);
}

void bench_cg_host(sinter_context *ctx) {
    compare_small(ctx, &cg_from_the_host);
}

void bench_cg_large(sinter_context *ctx) {
    compare(ctx, &cg_in_a_graph, 100);
    compare(ctx, &cg_in_a_graph, 256);
}

void bench_cg_first(sinter_context *ctx) {
    bench_cg_small(ctx);
    bench_cg_large(ctx);
}

void bench_krylov(sinter_context *ctx) {
    compare(ctx, &bicgstab, 32);
    compare(ctx, &bicgstab, 128);
    compare(ctx, &gmres, 32);
    compare(ctx, &gmres, 128);
}
