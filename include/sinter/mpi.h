/* libsinter_mpi: contexts that span an MPI communicator. sinter/ranks.h says how they behave.
   sinter.h does not include this header, because it needs MPI's. */
#ifndef SINTER_MPI_H
#define SINTER_MPI_H

#include <sinter/sinter.h>

#include <mpi.h>

/* sinter_context_create on every rank of `comm`. Collective: if one rank has no device, all fail.
   "cuda" and "auto" take the GPU whose number is the rank's within its machine, modulo their count.
   On the CPU, ranks that may run on the same cores divide them, unless `device` or OMP_NUM_THREADS
   gives a thread count. Under MPI_THREAD_SINGLE, as after a plain MPI_Init, the default is one
   thread. A GPU's messages pass through pinned host memory, so any MPI will do.

   The context talks on a duplicate of `comm`, which has its error handler, and only from the thread
   that makes a call. Below MPI_THREAD_SERIALIZED that must be the thread that started MPI: on
   another, this call is refused and collective calls give SINTER_RANK_ERROR, on that rank alone.
   Destroy the context on every rank before MPI_Finalize. */
SINTER_API sinter_status sinter_mpi_context_create(const char *device, MPI_Comm comm,
                                                   sinter_context **ctx);

/* The same, but a GPU's messages stay in memory from cudaMalloc, which MPI must be able to take.
   SINTER_INVALID_ARGUMENT on all ranks if one has a GPU, and its Open MPI says that CUDA support is
   missing or switched off. Any other MPI is taken at your word. */
SINTER_API sinter_status sinter_mpi_context_create_cuda_aware(const char *device, MPI_Comm comm,
                                                              sinter_context **ctx);

#endif
