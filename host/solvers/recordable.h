/* What a solve must do without, to go into a graph or into the caller's stream capture. */
#ifndef HOST_SOLVERS_RECORDABLE_H
#define HOST_SOLVERS_RECORDABLE_H

#include "host/solvers/driver.h"

/* The other arguments of the solve have been checked. */
sinter_status check_recorded_solve(const sinter_context *ctx, const driver *own,
                                   const sinter_solve_options *options, bool history_on_host,
                                   const sinter_solve_report *report);

#endif
