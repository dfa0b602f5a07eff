/* amg.cpu: set-up and solve on one thread, against hypre. */
#include "perf/solves/own.h"
#include "perf/solves/peer.h"
#include "perf/solves/report.h"

static solve_peer hypre = {.file = "sinter-perf-hypre-cpu.so"};

static void compare(const model *kind, int side) {
    if (!begin_case("%s %d", kind->name, side))
        return;
    if (!peer_is_present(&hypre)) {
        skip_case(hypre.absence);
        return;
    }
    problem p;
    if (!problem_generate(kind, side, &p))
        give_up("out of host memory");
    const outcome own =
        own_solves("cpu:1", &p, (own_trial){.way = WITH_MULTIGRID, .repeats = REPEATS});
    if (can_report(&own)) {
        const outcome peer = peer_solves(&hypre, &p, false, NULL);
        if (can_report(&peer))
            report_solve(&(solve_row){.times = {outcome_microseconds(&own, WHOLE),
                                                outcome_microseconds(&peer, WHOLE), "hypre", 0},
                                      .rows = p.rows,
                                      .matrix_bytes = problem_matrix_bytes(&p),
                                      .peak_bytes = own.peak_bytes,
                                      .sides = {{.name = "sinter", .run = &own.fastest[WHOLE]},
                                                {.name = "hypre", .run = &peer.fastest[WHOLE]}}});
    }
    problem_free(&p);
}

void bench_amg_cpu(sinter_context *ctx) {
    (void)ctx; /* it has all cores */
    compare(&model_poisson, 64);
    compare(&model_plane, 1024);
    compare(&model_jumps, 64);
    compare(&model_elasticity, 32);
}
