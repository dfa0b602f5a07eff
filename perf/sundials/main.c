/* sinter-perf-sundials: times CVODE on the GPU, with Sinter's vector and with SUNDIALS' own. Both
   have the same right-hand side and the same SPGMR. Sinter's GMRES is timed beside them. */
#include "perf/sundials/tuning.h"
#include "tests/reference/numbers.h"

#include <sinter/sundials.h>

#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OWN, PEER, OWN_SOLVER, CONTENDERS };
enum { BAD_USAGE = 2 };

static const char usage[] =
    "Usage: sinter-perf-sundials [--json]\n"
    "  --json  print one JSON object, as sinter-perf does; the table goes to standard error\n";

static bool prints_json;

static cvode_run *open_own(sinter_context *ctx, workload job, bool has_own_solver) {
    N_Vector y = N_VNew_Sinter(ctx, unknowns_of(job), job.sunctx);
    SUNLinearSolver solver =
        has_own_solver ? SUNLinSol_Sinter(y, SINTER_GMRES, SUN_PREC_NONE, MAXL, job.sunctx) : NULL;
    if (!y || (has_own_solver && !solver))
        give_up("%s", sinter_last_error());
    return open_run(job, y, sinter_get_stream(ctx), solver);
}

static void report(workload job, cvode_run *const *runs, const double *times,
                   const char *settings) {
    char name[64], details[1024];
    snprintf(name, sizeof name, "%ld unknowns, coupling %g, %s", (long)unknowns_of(job),
             job.grid.coupling,
             job.gram_schmidt == SUN_MODIFIED_GS ? "modified GS" : "classical GS");
    snprintf(details, sizeof details,
             "{\"steps\": %ld, \"iterations\": %ld, \"baseline_steps\": %ld, "
             "\"baseline_iterations\": %ld, \"baseline_settings\": \"%s\", \"sinter_gmres\": "
             "{\"us\": %.3f, \"steps\": %ld, \"iterations\": %ld}}",
             runs[OWN]->steps, runs[OWN]->iterations, runs[PEER]->steps, runs[PEER]->iterations,
             settings, times[OWN_SOLVER], runs[OWN_SOLVER]->steps, runs[OWN_SOLVER]->iterations);
    const measurement result = {times[OWN], times[PEER], "SUNDIALS' CUDA vector", 0};
    fprintf(prints_json ? stderr : stdout,
            "sundials.cvode %-42s %10.0f us, %s %.0f us, ratio %.2f\n  %s\n", name,
            result.sinter_us, result.baseline, result.baseline_us,
            result.baseline_us / result.sinter_us, details);
    if (prints_json)
        json_add_case("sundials.cvode", name, result, details);
}

static void bench_workload(sinter_context *ctx, workload job) {
    enum { MOST_TURNS = 9 };
    char settings[256];
    cvode_run *runs[CONTENDERS];
    runs[PEER] = open_tuned_peer(job, settings, sizeof settings);
    runs[OWN] = open_own(ctx, job, false);
    runs[OWN_SOLVER] = open_own(ctx, job, true);
    for (int c = 0; c < CONTENDERS; ++c)
        time_run(runs[c], END_TIME / 10000);

    const int turns = is_long(job) ? 3 : MOST_TURNS;
    double own_times[MOST_TURNS], peer_times[MOST_TURNS];
    for (int turn = 0; turn < turns; ++turn) {
        own_times[turn] = time_run(runs[OWN], END_TIME);
        peer_times[turn] = time_run(runs[PEER], END_TIME);
    }
    const double times[] = {[OWN] = median(own_times, turns),
                            [PEER] = median(peer_times, turns),
                            [OWN_SOLVER] = time_run(runs[OWN_SOLVER], END_TIME)};

    const workload tile = {tile_of(job.grid), job.gram_schmidt, job.sunctx};
    cvode_run *serial = open_run(tile, N_VNew_Serial(unknowns_of(tile), job.sunctx), NULL, NULL);
    time_run(serial, END_TIME);
    for (int c = 0; c < CONTENDERS; ++c)
        check_run(runs[c], serial);
    report(job, runs, times, settings);
    for (int c = 0; c < CONTENDERS; ++c)
        close_run(runs[c]);
    close_run(serial);
}

int main(int argc, char **argv) {
    prints_json = argc == 2 && strcmp(argv[1], "--json") == 0;
    if (argc > 1 && !prints_json) {
        const bool wants_help = strcmp(argv[1], "--help") == 0;
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : BAD_USAGE;
    }
    sinter_context *ctx;
    must(sinter_context_create("cuda", &ctx));
    SUNContext sunctx;
    if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != 0)
        give_up("SUNDIALS could not start");
    if (prints_json)
        json_begin(sinter_context_name(ctx), SINTER_COMMIT);
    /* The stiffer problem takes more of GMRES's iterations in each step. */
    const double couplings[] = {100, 1000};
    for (size_t c = 0; c < COUNT_OF(couplings); ++c) {
        const brusselator small = {TILE_WIDTH, TILE_HEIGHT, couplings[c]},
                          large = {25 * TILE_WIDTH, 40 * TILE_HEIGHT, couplings[c]};
        bench_workload(ctx, (workload){small, SUN_MODIFIED_GS, sunctx});
        bench_workload(ctx, (workload){small, SUN_CLASSICAL_GS, sunctx});
        bench_workload(ctx, (workload){large, SUN_MODIFIED_GS, sunctx});
        bench_workload(ctx, (workload){large, SUN_CLASSICAL_GS, sunctx});
    }
    if (prints_json)
        json_end();
    SUNContext_Free(&sunctx);
    sinter_context_destroy(ctx);
    return 0;
}
