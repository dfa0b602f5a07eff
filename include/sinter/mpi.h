/* libsinter_mpi: contexts that span an MPI communicator. sinter/ranks.h says how they behave.
   sinter.h does not include this header, because it needs MPI's. */
#ifndef SINTER_MPI_H
#define SINTER_MPI_H

#include <sinter/sinter.h>

#include <mpi.h>

/* sinter_context_create on every rank of `comm`. Collective: if one rank has no device, all fail.
   "cuda" and "auto" take the GPU whose number is the rank's within its machine, modulo their count.
   On the CPU, ranks that may run on the same cores divide them, unless `device` or OMP_NUM_THREADS
   gives a thread count.

   The context talks on a duplicate of `comm`, which has its error handler, and only from the thread
   that makes a call. Destroy it on every rank before MPI_Finalize. */
SINTER_API sinter_status sinter_mpi_context_create(const char *device, MPI_Comm comm,
                                                   sinter_context **ctx);

#endif
