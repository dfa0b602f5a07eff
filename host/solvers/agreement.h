/* Ranks that differed in these settings would take different steps, and wait for each other for
   ever. Without ranks there is nothing to compare. */
#ifndef HOST_SOLVERS_AGREEMENT_H
#define HOST_SOLVERS_AGREEMENT_H

#include "host/ranks/group.h"
#include "host/solvers/system.h"

sinter_status agree_on_setup(sinter_context *ctx, const sinter_solver_setup *setup,
                             system_size *size);

/* `serial` is the solver's. Also sets monitor_every to that of the ranks with a monitor, or to 0 if
 * none has one. */
sinter_status agree_on_options(sinter_context *ctx, int64_t serial, sinter_solve_options *options);

#endif
