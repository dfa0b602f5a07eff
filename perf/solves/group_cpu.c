/* amg.cpu: set-up and solve on one thread, against hypre. */
#include "perf/bench.h"
#include "perf/solves/one_thread.h"

void bench_amg_cpu(sinter_context *ctx) {
    static solve_peer hypre = {.file = HYPRE_CPU_MODULE};
    (void)ctx; /* it has all cores */
    compare_on_one_thread(&hypre, &model_poisson, 64);
    compare_on_one_thread(&hypre, &model_plane, 1024);
    compare_on_one_thread(&hypre, &model_jumps, 64);
    compare_on_one_thread(&hypre, &model_elasticity, 32);
}
