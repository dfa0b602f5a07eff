/* Ranks that differed in these settings would take different steps, and wait for each other for
   ever. Without ranks there is nothing to compare. */
#ifndef HOST_SOLVERS_AGREEMENT_H
#define HOST_SOLVERS_AGREEMENT_H

#include "host/ranks/group.h"
#include "host/solvers/system.h"

/* Takes the status of this rank's checks. If all ranks have passed theirs and have the same
   `setup`, it fills in the system's `size` and `serial`. */
sinter_status agree_on_system(sinter_context *ctx, sinter_status checked, linear_system *system);

/* `serial` is the solver's. Also sets monitor_every to that of the ranks with a monitor, or to 0 if
 * none has one. */
sinter_status agree_on_options(sinter_context *ctx, int64_t serial, sinter_solve_options *options);

#endif
