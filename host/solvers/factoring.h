/* A system's side of the factorizations on the host: their analysis, their budget, the callbacks
   that hear of them, and what the caller is told when one halts. */
#ifndef HOST_SOLVERS_FACTORING_H
#define HOST_SOLVERS_FACTORING_H

#include "host/factor/analysis.h"
#include "host/factor/factored_rows.h"

enum { COST_OF_ILUT, COST_OF_LU, COSTS };

/* What the latest work on the host has shown on all ranks, which is all that a choice may go by. */
typedef struct factor_verdict {
    int64_t rows;
    bool is_ordered;
    factor_cost total[COSTS], largest[COSTS]; /* of all ranks, and of one; if they are ordered */
    /* The values with this fingerprint have left some ordering singular, and maybe that row. */
    bool is_singular;
    uint64_t singular_for;
    int64_t singular_row;
    halt halted;
    int progress_code;
    char stage[32]; /* that has halted */
} factor_verdict;

typedef struct factoring {
    analysis known; /* of the rank's own rows */
    factor_verdict verdict;
    const factored_rows *rows;
    const sinter_solver_setup *setup;
    double estimate_seconds; /* adds up until the driver takes it */
    /* Between two attempts: the solve's options or NULL, and what their monitor is to hear. */
    const sinter_solve_options *options;
    int64_t iterations;
    double relative_residual;
    /* Of the last news: what the setup's callback returned, and how coming back to the device went.
     */
    int progress_code;
    sinter_status entry_status;
} factoring;

/* `self` starts zeroed. The setup has a matrix, and outlives it. */
void factoring_open(sinter_context *ctx, const sinter_solver_setup *setup,
                    const factored_rows *rows, factoring *self);
void factoring_close(factoring *self);

static inline drop_rule factoring_drop_rule(const factoring *self) {
    return (drop_rule){self->setup->drop_tolerance, self->setup->fill_ratio};
}

/* Takes the status of the rank's work on `known`, and brings the verdict up to date. Collective,
   and gives all ranks the same status, which may be HALTED. */
sinter_status factoring_share(factoring *self, sinter_status status);

/* Of threshold ILU or complete LU, once the matrix has been ordered. The cost is that of all ranks,
   but each has the whole budget. */
factor_cost factoring_cost(const factoring *self, sinter_preconditioner which);
bool factoring_affords(const factoring *self, sinter_preconditioner which);

/* The row that shows the values with this fingerprint to be structurally singular, or -1. */
int64_t factoring_singular_row(const factoring *self, uint64_t fingerprint);

/* Whether the work was HALTED by the solve's monitor, which is no error. */
static inline bool factoring_was_stopped_by_monitor(const factoring *self) {
    return self->verdict.halted == HALT_STOPPED && self->verdict.progress_code == 0;
}

/* Passes on a status, but makes an error of HALTED. */
sinter_status factoring_explain(const factoring *self, sinter_preconditioner which,
                                sinter_status status);

#endif
