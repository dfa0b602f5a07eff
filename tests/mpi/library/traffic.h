/* Writes down MPI calls through the profiling interface, with a letter for each:
     A  MPI_Allreduce    I  MPI_Iallreduce    w  MPI_Wait
     r  MPI_Irecv        s  MPI_Isend         W  MPI_Waitall
     ?  any other collective or message       e  an operation that the context enqueued */
#ifndef TESTS_MPI_LIBRARY_TRAFFIC_H
#define TESTS_MPI_LIBRARY_TRAFFIC_H

#include "tests/support/backends.h"

void traffic_start(sinter_context *ctx);
void traffic_note(char letter);
/* The letters, which stay until the next start. */
const char *traffic_stop(sinter_context *ctx);

/* Of the latest MPI_Allreduce that was written down. */
int traffic_reduced_bytes(void);

/* How often an extended regular expression matches, without overlaps. */
int count_matches(const char *text, const char *pattern);

#endif
