/* amg.scaling: how iterations, time and memory grow with 64 times the rows. The baseline is a fixed
   count of products with the same matrix, so a solver whose cost is linear keeps its ratio. */
#include "perf/solves/own.h"
#include "perf/solves/report.h"

#include <stdio.h>

static void measure(const sinter_context *ctx, const model *kind, int side, int repeats) {
    if (!begin_case("%s %d", kind->name, side))
        return;
    problem p;
    if (!problem_generate(kind, side, &p)) {
        skip_case("the host lacks the memory");
        return;
    }
    double products_us = 0;
    const own_trial trial = {
        .way = WITH_MULTIGRID, .repeats = repeats, .products_us = &products_us};
    const outcome own = own_solves(sinter_context_device(ctx), &p, trial);
    char baseline[32];
    snprintf(baseline, sizeof baseline, "%d sparse products", BASELINE_PRODUCTS);
    if (can_report(&own))
        report_solve(
            &(solve_row){.times = {outcome_microseconds(&own, WHOLE), products_us, baseline, 0},
                         .rows = p.rows,
                         .matrix_bytes = problem_matrix_bytes(&p),
                         .peak_bytes = own.peak_bytes,
                         .sides = {{.name = "sinter", .run = &own.fastest[WHOLE]}}});
    problem_free(&p);
}

void bench_amg_scaling(sinter_context *ctx) {
    measure(ctx, &model_poisson, 32, REPEATS);
    measure(ctx, &model_poisson, 128, REPEATS);
    measure(ctx, &model_poisson, 512, 1);
    measure(ctx, &model_plane, 256, REPEATS);
    measure(ctx, &model_plane, 2048, REPEATS);
}
