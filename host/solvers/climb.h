/* When the automatic choice goes on to a factorization, and to which. The costs are fixed counts,
   so every device chooses alike. */
#ifndef HOST_SOLVERS_CLIMB_H
#define HOST_SOLVERS_CLIMB_H

#include "host/solvers/attempt.h"

/* What a solver remembers. Starts zeroed. */
typedef struct climb_record {
    /* The factorizations that were HALTED, as bits by preconditioner, and a fingerprint of the
     * values. */
    unsigned ruled_out;
    uint64_t ruled_for;
    /* Of this solve. */
    bool has_outgrown_jacobi;
    double jacobi_left; /* the price of what it seemed to need when it last gave way, or 0 */
} climb_record;

/* Estimates complete LU if a solve might do best to start with it. May be HALTED, but only by a
 * stop. */
sinter_status climb_prepare(climb_record *record, const linear_system *system);

/* Complete LU, if a solve should start with it. Otherwise `why` is NULL. */
choice climb_at_start(const climb_record *record, const linear_system *system);

/* Whether a choice that has worked before is a factorization that still suits the system. */
bool climb_can_repeat(const climb_record *record, const linear_system *system,
                      const choice *worked);

/* Adds to an attempt's patience the price at which it gives way to a factorization. If a cheaper
   successor `has_first_claim`, it only sees to it that some iterations are left. */
patience climb_patience(const climb_record *record, const attempt *next,
                        const sinter_solve_report *report, const sinter_solve_options *options,
                        bool has_first_claim, patience limits);

/* Notes how an attempt has ended. */
void climb_note(climb_record *record, const choice *ended, const krylov_control *control);

/* What follows the attempts in the report. On entry, *next is the ladder's own next rung, which it
   may leave. May be HALTED, but only by a stop. */
sinter_status climb_on(climb_record *record, const linear_system *system,
                       const sinter_solve_report *report, choice *next);

/* Takes the status of preparing a choice. One that the budget has HALTED is ruled out, and then the
   result is true. */
bool climb_rules_out(climb_record *record, const linear_system *system, const choice *chosen,
                     sinter_status status);

/* Fills in what is known of complete LU. */
void climb_report(const climb_record *record, const linear_system *system,
                  sinter_solve_report *report);

#endif
