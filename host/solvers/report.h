/* What a solve tells its caller. */
#ifndef HOST_SOLVERS_REPORT_H
#define HOST_SOLVERS_REPORT_H

#include "device/solvers/formulas/control.h"
#include "host/solvers/attempt.h"

void report_add_attempt(sinter_solve_report *report, const attempt *ended,
                        const krylov_control *control);
void report_finish(sinter_solve_report *report, const krylov_control *control);

/* SINTER_NOT_CONVERGED, with the cause as the thread's latest failure. */
sinter_status report_miss(const sinter_solve_report *report);

#endif
