/* ilu.chain: factors whose rows wait for each other in long chains, which is a GPU's worst case.
   The baseline is the same application on one of the CPU's threads. */
#include "perf/bench.h"
#include "perf/factor/gpu/own.h"
#include "perf/factor/report.h"
#include "perf/factor/systems.h"
#include "tests/reference/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { MILLION = 1000000, GRID_SIDE = 512 };

static const chain chains[] = {
    {.name = "tridiagonal", .rows = MILLION, .line_length = MILLION},
    {.name = "pentadiagonal", .rows = MILLION, .line_length = MILLION, .reach = 2},
    {.name = "strip 30 x 30000", .rows = 30 * 30000, .line_length = 30, .reach = 30},
    {.name = "arrow", .rows = MILLION, .line_length = MILLION, .has_border = true},
};

/* Returns M x, which the caller frees. */
static double *measure(sinter_context *ctx, const problem *p, sinter_preconditioner kind,
                       factor_side *side) {
    placed_system placed = placed_open(ctx, p);
    own_factors own = own_factors_open(&placed, kind, 1, side);
    side->microseconds = own_apply_microseconds(&own, 1);
    double *y = placed_take_y(&placed);
    own_factors_close(&own);
    placed_close(&placed);
    return y;
}

/* Frees the problem. */
static void compare(sinter_context *gpu, problem p, sinter_preconditioner kind) {
    sinter_context *cpu;
    must(sinter_context_create("cpu:1", &cpu));
    factor_row row = {.rows = p.rows, .baseline = "Sinter on one thread"};
    double *on_gpu = measure(gpu, &p, kind, &row.own), *on_cpu = measure(cpu, &p, kind, &row.peer);
    if (memcmp(on_gpu, on_cpu, (size_t)p.rows * sizeof *on_gpu) != 0)
        row.failure = "the GPU and the CPU differ in the bits of M x";
    report_factors(&row);
    free(on_gpu);
    free(on_cpu);
    sinter_context_destroy(cpu);
    problem_free(&p);
}

void bench_ilu_chain(sinter_context *ctx) {
    for (size_t c = 0; c < COUNT_OF(chains); ++c)
        if (begin_case("%s", chains[c].name))
            compare(ctx, system_of_chain(&chains[c]), SINTER_PRECONDITIONER_ILU);
    if (begin_case("complete LU of plane %d", GRID_SIDE))
        compare(ctx, system_of_model(&model_plane, GRID_SIDE), SINTER_PRECONDITIONER_LU);
}
