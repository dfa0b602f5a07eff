/* Validation of what a solver or a preconditioner is made from, and of its vectors. */
#ifndef HOST_SOLVERS_SETUP_H
#define HOST_SOLVERS_SETUP_H

#include "host/core/view.h"

#include <sinter/solver.h>

/* Checks the caller's setup, and copies it with a matrix's type and rows filled in. */
sinter_status setup_read(const sinter_context *ctx, const sinter_solver_setup *given,
                         sinter_solver_setup *setup);

/* Refuses a matrix or a context that the named preconditioner cannot serve. */
sinter_status setup_check_kind(const sinter_context *ctx, const sinter_solver_setup *setup);

/* Checks a vector that its operator reads and one that it writes, and fills in their views. */
sinter_status setup_check_vectors(const sinter_context *ctx, const sinter_solver_setup *setup,
                                  const char *input_name, const sinter_tensor *read, view *input,
                                  const char *output_name, const sinter_tensor *written,
                                  view *output);

#endif
