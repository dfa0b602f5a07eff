/* What must hold after a collective call has failed. */
#ifndef TESTS_MPI_LIBRARY_ERRORS_H
#define TESTS_MPI_LIBRARY_ERRORS_H

#include "tests/mpi/library/launch.h"

/* Every rank got `wanted` and the same message after its own call's name, and the context still
   works. Collective. */
void require_same_error(sinter_context *ctx, sinter_status got, sinter_status wanted);

/* The last error reads "<call>: rank <culprit>: ", and then holds `cause`. */
void require_blame(const char *call, int culprit, const char *cause);

#endif
