/* Only C can turn a Fortran communicator into an MPI_Comm. */
#include <sinter/mpi.h>

#include <stdbool.h>

/* MPI_Comm_f2c may abort unless MPI is running. Sinter refuses that case with a message. */
static MPI_Comm from_fortran(int handle) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended ? MPI_Comm_f2c((MPI_Fint)handle) : MPI_COMM_NULL;
}

sinter_status sinter_fortran_mpi_context_create(const char *device, int comm, bool is_cuda_aware,
                                                sinter_context **ctx) {
    return is_cuda_aware ? sinter_mpi_context_create_cuda_aware(device, from_fortran(comm), ctx)
                         : sinter_mpi_context_create(device, from_fortran(comm), ctx);
}
