/* Messages of any length on MPI_COMM_WORLD, whose errors end the program. */
#ifndef HOST_MPI_CLI_TRANSPORT_H
#define HOST_MPI_CLI_TRANSPORT_H

#include <stddef.h>

int rank_count(void);
void send_bytes(int to, const void *data, size_t bytes);
void receive_bytes(int from, void *data, size_t bytes);

#endif
