/* ranks.amg.cpu: set-up and solve with multigrid, against hypre on the same ranks. */
#include "perf/mpi/groups.h"
#include "perf/solves/one_thread.h"

#include <sinter/mpi.h>

static sinter_status create_context(const char *device, sinter_context **ctx) {
    return sinter_mpi_context_create(device, MPI_COMM_WORLD, ctx);
}

static void complete_x(const problem *p) {
    double *part = p->x - p->rows_before;
    for (int owner = 0; owner < p->ranks->count; ++owner) {
        int rows = (int)p->rows;
        MPI_Bcast(&rows, 1, MPI_INT, owner, MPI_COMM_WORLD);
        MPI_Bcast(part, rows, MPI_DOUBLE, owner, MPI_COMM_WORLD);
        part += rows;
    }
}

static double add_up(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

void bench_ranks_multigrid(sinter_context *ctx) {
    const problem_ranks ranks = {sinter_context_rank(ctx), sinter_context_rank_count(ctx),
                                 create_context, complete_x, add_up};
    solve_peer hypre = {.file = HYPRE_CPU_MODULE, .ranks = &ranks};
    if (ranks.count != 4 && ranks.count != 16) /* a group's cases are fixed */
        return;
    begin_group("ranks.amg.cpu");
    compare_on_one_thread(&hypre, &model_poisson, 128);
    compare_on_one_thread(&hypre, &model_jumps, 128);
}
