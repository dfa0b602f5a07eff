/* The progress line, which rank 0 shows on standard error if that is a terminal. */
#ifndef HOST_CLI_PROGRESS_H
#define HOST_CLI_PROGRESS_H

#include <sinter/solver.h>

/* These set the callbacks that write it. */
void progress_watch_setup(sinter_solver_setup *setup);
void progress_watch_solve(int64_t matrix_entries, sinter_solve_options *limits);

/* Call it before anything else is printed. */
void progress_erase(void);

#endif
