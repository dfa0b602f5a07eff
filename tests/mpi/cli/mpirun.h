/* Runs $SINTER_SOLVE_MPI under $SINTER_MPIRUN, in the directory that prepare_command makes. */
#ifndef TESTS_MPI_CLI_MPIRUN_H
#define TESTS_MPI_CLI_MPIRUN_H

#include "tests/cli/command.h"

/* `job` is shell text for mpirun, and the run must exit with `status`. */
command_result run_job(int status, const char *job);

/* The arguments are shell text too. The run gets --device cpu:1 unless it names another. */
__attribute__((format(printf, 3, 4))) command_result run_ranks(int status, int ranks,
                                                               const char *format, ...);

/* Standard error has exactly one message, which holds `cause`, and standard output nothing. */
void expect_one_complaint(const command_result *run, const char *cause);

/* Skips the test if there is no GPU. */
void require_gpu(void);

#endif
