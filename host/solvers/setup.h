/* Validation of what a solver or a preconditioner is made from, and of its vectors. */
#ifndef HOST_SOLVERS_SETUP_H
#define HOST_SOLVERS_SETUP_H

#include "host/solvers/system.h"

/* Checks the caller's setup, and copies it with a matrix's type and rows filled in. */
sinter_status setup_read(const sinter_context *ctx, const sinter_solver_setup *given,
                         sinter_solver_setup *setup);

/* What only all ranks together can show: that the named preconditioner can serve the matrix, and
   that the nodes divide it. */
sinter_status setup_check_size(const sinter_solver_setup *setup, const system_size *size);

/* Checks a vector that its operator reads and one that it writes, and fills in their views. */
sinter_status setup_check_vectors(const sinter_context *ctx, const sinter_solver_setup *setup,
                                  const char *input_name, const sinter_tensor *read, view *input,
                                  const char *output_name, const sinter_tensor *written,
                                  view *output);

#endif
