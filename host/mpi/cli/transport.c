#include "host/mpi/cli/transport.h"

#include <mpi.h>

enum { PIECE_BYTES = 1 << 30 }; /* MPI counts in ints */

static int piece_of(size_t left) {
    return left < PIECE_BYTES ? (int)left : PIECE_BYTES;
}

int rank_count(void) {
    int count;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

void send_bytes(int to, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        MPI_Send((const char *)data + done, piece_of(bytes - done), MPI_BYTE, to, 0,
                 MPI_COMM_WORLD);
}

void receive_bytes(int from, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        MPI_Recv((char *)data + done, piece_of(bytes - done), MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}
