/* When the automatic choice leaves Jacobi for multigrid, and when it comes back. The costs are
   fixed counts of iterations, so every device chooses alike. */
#ifndef HOST_SOLVERS_UPGRADE_H
#define HOST_SOLVERS_UPGRADE_H

#include "host/solvers/attempt.h"

/* What a solver remembers. Starts zeroed. */
typedef struct upgrade_record {
    int64_t missed_savings; /* iterations that multigrid would have spared the earlier solves */
    int64_t jacobi_left;    /* iterations that Jacobi seemed to need when it gave way */
    /* What a slow solve with multigrid has cost. Jacobi gets one chance to take less. */
    int64_t cost_to_beat;
    bool is_adopted, has_failed, has_won_rematch;
    bool is_ruled_out; /* for the rest of this solve */
} upgrade_record;

/* Multigrid, if a solve should start with it. Otherwise `why` is NULL. */
choice upgrade_at_start(const upgrade_record *record, const linear_system *system);

/* Whether multigrid is what the attempt would give way to. */
bool upgrade_may_follow(const upgrade_record *record, const attempt *self);

/* Adds to an attempt's patience the price at which it gives way. */
patience upgrade_patience(const upgrade_record *record, const attempt *next,
                          const sinter_solve_options *options, patience limits);

/* Notes how an attempt has ended. `goes_on` says that it failed, and that another may follow. The
   result is multigrid if that is to be next, and otherwise its `why` is NULL. */
choice upgrade_after(upgrade_record *record, const attempt *last, const krylov_control *control,
                     bool goes_on);

#endif
