/* The CPU's threads, and the floating-point mode that they work in. */
#ifndef SINTER_REDUCTIONS_THREADS_TEAM_H
#define SINTER_REDUCTIONS_THREADS_TEAM_H

#include "reductions/plan.h"

#include <fenv.h>

typedef struct worker_pool worker_pool;

typedef struct cpu_team {
    int threads;
    sinter_simd simd;
    worker_pool *workers; /* may be NULL if there is one thread */
} cpu_team;

/* Runs `statement` with IEEE 754's defaults, as a GPU would. A program that is linked with
   -ffast-math flushes subnormals to zero in all its threads. */
#define IN_IEEE_MODE(statement)    \
    do {                           \
        femode_t callers_mode_;    \
        fegetmode(&callers_mode_); \
        fesetmode(FE_DFL_MODE);    \
        statement;                 \
        fesetmode(&callers_mode_); \
    } while (0)

/* For a feature's list of operations: see host/backend/operations.h. Each is called in IEEE mode.
   Hidden, so that the library does not link if one is never defined. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type
#define DECLARE_CPU_OPERATION(name, type) \
    __attribute__((visibility("hidden"))) void cpu_##name(const cpu_team *team, const type *plan);

typedef void (*team_work)(const void *job, int64_t share, int64_t shares);

/* Splits a job of `pieces` independent pieces, which move `bytes` in all, into as many shares as
   pays, and runs `work` on each. Shares may run one after another, so none may wait for another.
   The calling thread must be in IEEE mode already. */
void team_run(const cpu_team *team, int64_t pieces, double bytes, team_work work, const void *job);

/* The first piece of a share. Share `shares` starts at the end. */
static inline int64_t share_start(int64_t pieces, int64_t share, int64_t shares) {
    return pieces / shares * share + pieces % shares * share / shares;
}

#endif
