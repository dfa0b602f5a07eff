#include "perf/sundials/tuning.h"

#include "tests/reference/numbers.h"

#include <cvode/cvode.h>
#include <stdio.h>

/* The first of each is SUNDIALS' default. */
static const launch_shape update_shapes[] = {{256, 0, false},  {128, 0, false}, {512, 0, false},
                                             {1024, 0, false}, {256, 8, false}, {256, 32, false}},
                          reduction_shapes[] = {
                              {256, 0, false},  {1024, 0, false}, {256, 1, false},
                              {256, 8, false},  {512, 4, false},  {1024, 2, false},
                              {256, 32, false}, {256, 0, true},   {1024, 2, true}};

enum {
    REDUCTIONS,
    UPDATES,
    OWN_STREAM,
    CVODE_KERNELS,
    FUSED,
    KNOBS = FUSED + PEER_FUSED_OPERATIONS
};

typedef struct settings {
    int at[KNOBS];
} settings;

static int positions_of(int knob) {
#ifndef HAS_FUSED_KERNELS
    if (knob == CVODE_KERNELS)
        return 1;
#endif
    return knob == UPDATES      ? (int)COUNT_OF(update_shapes)
           : knob == REDUCTIONS ? (int)COUNT_OF(reduction_shapes)
                                : 2;
}

static cvode_run *open_peer(workload job, settings chosen) {
    void *stream = chosen.at[OWN_STREAM] ? peer_stream() : NULL;
    N_Vector y = peer_vector(unknowns_of(job), update_shapes[chosen.at[UPDATES]],
                             reduction_shapes[chosen.at[REDUCTIONS]], stream, job.sunctx);
    for (int operation = 0; y && operation < PEER_FUSED_OPERATIONS; ++operation)
        if (chosen.at[FUSED + operation])
            peer_fuse(y, operation);
    cvode_run *run = open_run(job, y, stream, NULL);
    if (chosen.at[CVODE_KERNELS] && CVodeSetUseIntegratorFusedKernels(run->cvode, SUNTRUE) != 0)
        give_up("CVODE refused its fused kernels");
    return run;
}

static cvode_run *open_warm_peer(workload job, settings chosen) {
    cvode_run *run = open_peer(job, chosen);
    time_run(run, END_TIME / 10000);
    return run;
}

/* Of a part of the integration. It is for each iteration, since their count varies a little. */
static double cost_of(workload job, cvode_run *run) {
    const double time = time_run(run, END_TIME / (is_long(job) ? 100 : 10));
    return time / (double)run->iterations;
}

/* It must win every turn, since a shared host changes its speed by more than most settings do. */
static bool is_faster(workload job, cvode_run *tried, cvode_run *best) {
    for (int turn = 0; turn < (is_long(job) ? 1 : 4); ++turn)
        if (cost_of(job, tried) >= cost_of(job, best))
            return false;
    return true;
}

static void describe(settings best, char *text, size_t capacity) {
    const launch_shape updates = update_shapes[best.at[UPDATES]],
                       reductions = reduction_shapes[best.at[REDUCTIONS]];
    const int *fused = best.at + FUSED;
    snprintf(text, capacity,
             "updates in blocks of %d, %d for each SM; %s reductions in blocks of %d, %d for each "
             "SM; %s stream; fused:%s%s%s%s%s",
             updates.threads, updates.blocks_per_processor,
             reductions.avoids_atomics ? "tree" : "atomic", reductions.threads,
             reductions.blocks_per_processor, best.at[OWN_STREAM] ? "own" : "default",
             best.at[CVODE_KERNELS] ? " CVODE" : "", fused[0] ? " LinearCombination" : "",
             fused[1] ? " ScaleAddMulti" : "", fused[2] ? " DotProdMulti" : "",
             fused[3] ? " ScaleVectorArray" : "");
}

/* What is usually best on an H100: SUNDIALS' own shapes, with the fusions that save many launches.
 */
static settings first_guess(void) {
    settings guess = {{[OWN_STREAM] = 1, [FUSED] = 1, [FUSED + 1] = 1}};
    guess.at[CVODE_KERNELS] = positions_of(CVODE_KERNELS) - 1;
    return guess;
}

/* One knob at a time, since each governs kernels of its own. */
cvode_run *open_tuned_peer(workload job, char *description, size_t capacity) {
    settings best = first_guess();
    cvode_run *best_run = open_warm_peer(job, best);
    for (int knob = 0; knob < KNOBS; ++knob) {
        const int first = best.at[knob], positions = positions_of(knob);
        for (int step = 1; step < positions; ++step) {
            settings tried = best;
            tried.at[knob] = (first + step) % positions;
            cvode_run *run = open_warm_peer(job, tried);
            if (is_faster(job, run, best_run)) {
                close_run(best_run);
                best = tried;
                best_run = run;
            } else {
                close_run(run);
            }
        }
    }
    describe(best, description, capacity);
    return best_run;
}
