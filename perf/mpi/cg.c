/* CG and a short dot, beside a plain MPI program. */
#include "host/cli/poisson.h"
#include "perf/mpi/groups.h"
#include "perf/mpi/peer.h"
#include "tests/reference/numbers.h"

#include <mpi.h>
#include <stdlib.h>

enum { ITERATIONS = 60, LEAST_SIDE = 32 };
enum { CG, PIPELINED_CG, PEER, CONTENDERS };

/* A group's mean can be compared between runs only if its cases are fixed. */
static const char *cg_group(int ranks) {
    return ranks == 1 || ranks == 4 || ranks == 16 ? "ranks.cg.cpu" : "ranks.cg.other.cpu";
}

typedef struct poisson_system {
    sinter_context *ctx;
    sinter_solver *solvers[PEER];
    sinter_tensor b, x;
    peer_cg peer;
} poisson_system;

/* Returns the residual. */
static double solve(poisson_system *system, size_t contender) {
    if (contender == PEER)
        return peer_solve(&system->peer, ITERATIONS);
    sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    options.tolerance = 0;
    options.max_iterations = ITERATIONS;
    must(sinter_solve(system->ctx, system->solvers[contender], &options, &system->b, &system->x,
                      &report));
    return report.residual;
}

static void time_solves(poisson_system *system, int64_t side) {
    enum { MOST_TURNS = 15 };
    const int turns = side > 100 ? 3 : MOST_TURNS;
    double times[CONTENDERS][MOST_TURNS], residuals[CONTENDERS];
    for (int turn = 0; turn < turns; ++turn) {
        for (size_t s = 0; s < CONTENDERS; ++s) {
            MPI_Barrier(MPI_COMM_WORLD);
            const double start = now_microseconds();
            residuals[s] = solve(system, s);
            times[s][turn] = (now_microseconds() - start) / ITERATIONS;
        }
        must_agree(residuals[CG], residuals[PEER], 1e-4 * residuals[PEER]);
        must_agree(residuals[PIPELINED_CG], residuals[PEER], 1e-4 * residuals[PEER]);
    }
    measurement result = {median(times[CG], turns), median(times[PEER], turns), "plain MPI CG", 0};
    begin_group(cg_group(sinter_context_rank_count(system->ctx)));
    if (begin_case("poisson %d", (int)side))
        report_case(result);
    result.sinter_us = median(times[PIPELINED_CG], turns);
    begin_group("ranks.pipecg.cpu");
    if (begin_case("poisson %d", (int)side))
        report_case(result);
}

static void bench_poisson(sinter_context *ctx, int64_t side) {
    const int rank = sinter_context_rank(ctx);
    sinter_csr_arrays a;
    if (!poisson_build_part(side, rank, sinter_context_rank_count(ctx), &a))
        give_up("out of memory");
    double *b = must_allocate(a.rows, sizeof *b);
    random_source random = {(uint64_t)rank + 1};
    for (int64_t row = 0; row < a.rows; ++row)
        b[row] = creal(random_number(&random, SINTER_F64, 0));
    poisson_system system = {ctx, .b = sinter_vector(b, SINTER_F64, a.rows),
                             .peer = peer_open(a, (int)(side * side), b)};
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &system.x));
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = SINTER_CG;
    setup.preconditioner = SINTER_PRECONDITIONER_NONE;
    must(sinter_csr_create_partitioned(ctx, &a, &setup.matrix));
    must(sinter_solver_create(ctx, &setup, &system.solvers[CG]));
    setup.method = SINTER_PIPELINED_CG;
    must(sinter_solver_create(ctx, &setup, &system.solvers[PIPELINED_CG]));
    time_solves(&system, side);
    sinter_solver_destroy(system.solvers[CG]);
    sinter_solver_destroy(system.solvers[PIPELINED_CG]);
    sinter_csr_destroy(setup.matrix);
    must(sinter_tensor_free(ctx, &system.x));
    peer_close(&system.peer);
    poisson_free(&a);
    free(b);
}

void bench_ranks_cg(sinter_context *ctx) {
    if (sinter_context_rank_count(ctx) > LEAST_SIDE)
        give_up("the peer needs a plane of the grid for each rank, so at most %d ranks",
                LEAST_SIDE);
    bench_poisson(ctx, LEAST_SIDE);
    bench_poisson(ctx, 128);
}

typedef struct short_dot {
    sinter_context *ctx;
    sinter_tensor x;
    double result;
} short_dot;

static void own_dot(void *argument, int index) {
    short_dot *dot = argument;
    (void)index;
    must(sinter_dot(dot->ctx, &dot->x, &dot->x, &dot->result));
}

static void peers_dot(void *argument, int index) {
    short_dot *dot = argument;
    (void)index;
    dot->result = peer_dot((int)dot->x.shape[0], dot->x.data, dot->x.data);
}

/* So short that the collective is most of it. */
void bench_ranks_dot(sinter_context *ctx) {
    enum { LENGTH = 64, SAMPLES = 2000 };
    double x[LENGTH];
    for (int i = 0; i < LENGTH; ++i)
        x[i] = i;
    short_dot own = {ctx, sinter_vector(x, SINTER_F64, LENGTH), 0}, peer = own;
    const double own_time = wall_microseconds(own_dot, &own, SAMPLES);
    const double peer_time = wall_microseconds(peers_dot, &peer, SAMPLES);
    must_agree(own.result, peer.result, 0);
    begin_group("ranks.dot.cpu");
    if (begin_case("%d elements", LENGTH))
        report_case((measurement){own_time, peer_time, "plain MPI dot", 0});
}
