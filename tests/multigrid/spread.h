/* A system whose rows are spread over ranks made of threads. */
#ifndef TESTS_MULTIGRID_SPREAD_H
#define TESTS_MULTIGRID_SPREAD_H

#include "tests/ranks/team.h"
#include "tests/solvers/system.h"

typedef struct spread_job {
    const host_matrix *a;
    sinter_solver_setup setup; /* without its operator and its tables */
    /* Each may be NULL. The tables are row-major, and a rank's coordinates need whole nodes. */
    const number *near_null, *coordinates;
    int table_columns;
    const host_matrix *later; /* new values, which the second use of the solver gets */
    sinter_status expected;   /* of the solves */
} spread_job;

typedef struct layout {
    int ranks;
    split kind;
    /* In a GPU's tests: every other rank has the CPU, or messages stay in the GPU's memory. */
    bool mixes_devices, exchanges_device_memory;
} layout;

/* Few ranks and many, with uneven and empty parts. */
#define FOR_EACH_LAYOUT(where) \
    for (const layout *(where) = some_layouts; (where)->ranks > 0; ++(where))
extern const layout some_layouts[];

typedef struct spread_outcome {
    uint64_t hash; /* of all results */
    sinter_solve_report report;
} spread_outcome;

/* The last report is the same on all ranks, and its residual is the oracle's. */
spread_outcome solve_spread(const sinter_context *like, const spread_job *job, layout where);

/* Expects every layout to give the bits and the counts of one rank. Returns that one's report. */
sinter_solve_report expect_solves_alike(const sinter_context *like, const spread_job *job,
                                        const char *about);

/* Expects M b on every layout to have the bits that `ctx` gives, which has no ranks. */
void expect_preconditioners_alike(sinter_context *ctx, const spread_job *job, const char *about);

#endif
