#include "perf/solves/peer.h"

#include "perf/bench.h"
#include "tests/reference/numbers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* One setting with one kernel. */
typedef struct candidate {
    int setting, kernel, attempts;
    outcome result;
} candidate;

typedef struct search {
    const peer_module *module;
    problem *p;
    peer_system *system;
    candidate *candidates; /* all settings with the first kernel, then with the next */
    int count;
    outcome result;
} search;

/* A GPU loads each kernel at its first launch, which must not count against a setting. */
static void warm_up(const peer_module *module, const problem_ranks *ranks) {
    problem small;
    if (!problem_generate_part(&model_poisson, 24, ranks, &small))
        give_up("out of host memory");
    peer_system *system = module->open(&small);
    solve_run run;
    for (int setting = 0; setting < module->settings; ++setting)
        module->solve(system, setting, setting % module->kernels, &run, NULL);
    module->close(system);
    problem_free(&small);
}

bool peer_is_present(solve_peer *peer) {
    if (peer->module || peer->absence[0])
        return peer->module;
    char path[64];
    snprintf(path, sizeof path, "$ORIGIN/%s", peer->file);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const peer_module *module = library ? dlsym(library, PEER_MODULE_SYMBOL) : NULL;
    const char *obstacle = module ? module->start() : dlerror();
    if (!module || obstacle) {
        snprintf(peer->absence, sizeof peer->absence, "no hypre: %s", obstacle);
        return false;
    }
    warm_up(module, peer->ranks);
    peer->module = module;
    return true;
}

static void attempt(search *s, candidate *c) {
    solve_run run;
    ++c->attempts;
    if (s->module->solve(s->system, c->setting, c->kernel, &run, NULL) && problem_accepts_x(s->p)) {
        outcome_add(&c->result, &run);
        outcome_add(&s->result, &run);
    }
}

static candidate *leader(const search *s, phase which) {
    candidate *best = s->candidates;
    for (candidate *c = best + 1; c < s->candidates + s->count; ++c)
        if (outcome_microseconds(&c->result, which) < outcome_microseconds(&best->result, which))
            best = c;
    return best;
}

/* The leading setting gets the other kernels. A first run can be unlucky, so all that are near the
   leader then get a second, and whichever leads gets the rest of its runs. */
static void refine(search *s, phase which) {
    const double near = 1.15;
    const int setting = leader(s, which)->setting;
    for (candidate *c = s->candidates; c < s->candidates + s->count; ++c)
        if (c->setting == setting && c->attempts == 0)
            attempt(s, c);
    for (candidate *c = s->candidates; c < s->candidates + s->count; ++c)
        if (c->attempts == 1 && outcome_microseconds(&c->result, which) <
                                    near * outcome_microseconds(&s->result, which))
            attempt(s, c);
    while (leader(s, which)->attempts < REPEATS)
        attempt(s, leader(s, which));
}

static void record_residuals(search *s, history *residuals) {
    const candidate *best = leader(s, WHOLE);
    solve_run run;
    residuals->residuals = must_allocate(PEER_ITERATION_LIMIT + 1, sizeof *residuals->residuals);
    if (s->module->solve(s->system, best->setting, best->kernel, &run, residuals->residuals))
        residuals->count = run.iterations + 1;
}

outcome peer_solves(const solve_peer *peer, problem *p, bool for_solve_too, history *residuals) {
    const peer_module *module = peer->module;
    search s = {.module = module, .p = p, .count = module->settings * module->kernels};
    s.system = module->open(p);
    s.candidates = must_allocate(s.count, sizeof *s.candidates);
    for (int c = 0; c < s.count; ++c) {
        s.candidates[c].setting = c % module->settings;
        s.candidates[c].kernel = c / module->settings;
        if (s.candidates[c].kernel == 0)
            attempt(&s, &s.candidates[c]);
    }
    if (s.result.runs == 0) {
        outcome_fail(&s.result, "hypre converges with none of its settings");
    } else {
        refine(&s, WHOLE);
        if (for_solve_too)
            refine(&s, SOLVE);
        if (residuals)
            record_residuals(&s, residuals);
    }
    free(s.candidates);
    module->close(s.system);
    return s.result;
}
