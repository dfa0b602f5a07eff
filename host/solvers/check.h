/* The steps of a check. Their decisions are in device/solvers/formulas/check.h. `control` is in the
   executor's state. */
#ifndef HOST_SOLVERS_CHECK_H
#define HOST_SOLVERS_CHECK_H

#include "device/solvers/formulas/control.h"
#include "host/solvers/system.h"

/* Measures b and sets x to 0. Unless the rules have a guess, that is also the first check. */
sinter_status check_b(const linear_system *system, krylov_control *control, const sinter_tensor *b);

/* Adds the method's correction to x. */
sinter_status check_correct_x(const linear_system *system, const krylov_control *control);

/* Recomputes the residual and judges x. It zeroes the correction, keeps x if it is the best, and
   hands the method a new r if that is to start again. It changes the skip flag. */
sinter_status check_x(const linear_system *system, krylov_control *control);

#endif
