/* All that differs between sinter-solve, which links one_rank.c, and sinter-solve-mpi, which links
   host/mpi/cli. Rank 0 reads, writes and reports. Every rank makes each of these calls. */
#ifndef HOST_CLI_RANKS_H
#define HOST_CLI_RANKS_H

#include "host/cli/problem.h"

extern const char PROGRAM_NAME[];

void ranks_start(int *argc, char ***argv);
void ranks_stop(void);
int own_rank(void);

/* Whether every rank did. Of those that did not, only the first is heard to complain. */
bool all_succeeded(bool succeeded);

int64_t largest_of_all(int64_t value);

sinter_status create_context(const options *chosen, sinter_context **ctx);

/* problem_load, after which each rank has its own rows. All succeed or all fail. */
bool load_own_rows(const options *chosen, bool on_cpu, problem *task);

/* Appends the other ranks' bytes to rank 0's, which has room for them. */
void collect_on_first(void *data, size_t bytes);

/* The way back. Rank 0 has `all` the ranks' bytes, one after another, and each gets its `own`. */
void deal_from_first(const void *all, void *own, size_t bytes);

#endif
