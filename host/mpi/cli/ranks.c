/* sinter-solve-mpi's ranks. See docs/ranks.md. */
#include "host/cli/ranks.h"

#include "host/cli/complain.h"
#include "host/mpi/cli/transport.h"

#include <sinter/mpi.h>

#include <limits.h>
#include <string.h>

const char PROGRAM_NAME[] = "sinter-solve-mpi";

/* Only this thread calls MPI, but Sinter has others. */
void ranks_start(int *argc, char ***argv) {
    int provided;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
}

void ranks_stop(void) {
    MPI_Finalize();
}

int own_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

bool all_succeeded(bool succeeded) {
    int first_failed = succeeded ? INT_MAX : own_rank();
    MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first_failed == own_rank())
        voice_held_complaint();
    return first_failed == INT_MAX;
}

int64_t largest_of_all(int64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

sinter_status create_context(const options *chosen, sinter_context **ctx) {
    return chosen->cuda_aware
               ? sinter_mpi_context_create_cuda_aware(chosen->device, MPI_COMM_WORLD, ctx)
               : sinter_mpi_context_create(chosen->device, MPI_COMM_WORLD, ctx);
}

void collect_on_first(void *data, size_t bytes) {
    if (own_rank() > 0) {
        send_bytes(0, &bytes, sizeof bytes);
        send_bytes(0, data, bytes);
        return;
    }
    for (int rank = 1; rank < rank_count(); ++rank) {
        data = (char *)data + bytes;
        receive_bytes(rank, &bytes, sizeof bytes);
        receive_bytes(rank, data, bytes);
    }
}

void deal_from_first(const void *all, void *own, size_t bytes) {
    if (own_rank() > 0) {
        send_bytes(0, &bytes, sizeof bytes);
        receive_bytes(0, own, bytes);
        return;
    }
    memmove(own, all, bytes);
    for (int rank = 1; rank < rank_count(); ++rank) {
        all = (const char *)all + bytes;
        receive_bytes(rank, &bytes, sizeof bytes);
        send_bytes(rank, all, bytes);
    }
}
