#include "perf/solves/one_thread.h"

#include "perf/solves/own.h"
#include "perf/solves/report.h"

void compare_on_one_thread(solve_peer *hypre, const model *kind, int side) {
    if (!begin_case("%s %d", kind->name, side))
        return;
    if (!peer_is_present(hypre)) {
        skip_case(hypre->absence);
        return;
    }
    problem p;
    if (!problem_generate_part(kind, side, hypre->ranks, &p))
        give_up("out of host memory");
    const outcome own =
        own_solves("cpu:1", &p, (own_trial){.way = WITH_MULTIGRID, .repeats = REPEATS});
    if (can_report(&own)) {
        const outcome peer = peer_solves(hypre, &p, false, NULL);
        if (can_report(&peer))
            report_solve(&(solve_row){.times = {outcome_microseconds(&own, WHOLE),
                                                outcome_microseconds(&peer, WHOLE), "hypre", 0},
                                      .rows = problem_all_rows(&p),
                                      .matrix_bytes = problem_matrix_bytes(&p),
                                      .peak_bytes = own.peak_bytes,
                                      .sides = {{.name = "sinter", .run = &own.fastest[WHOLE]},
                                                {.name = "hypre", .run = &peer.fastest[WHOLE]}}});
    }
    problem_free(&p);
}
