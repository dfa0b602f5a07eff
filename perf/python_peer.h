/* A peer that only Python can call. It is a script in perf/peers, which runs beside this program,
   so that the two sides get the same data and can take turns. perf/peers/serve.py lists the
   requests. */
#ifndef PERF_PYTHON_PEER_H
#define PERF_PYTHON_PEER_H

#include "perf/bench.h"

#include <sys/types.h>

typedef struct python_peer {
    const char *script, *name;
    pid_t process; /* 0 until a case needs it */
    int socket;
    bool is_ready;
} python_peer;

/* Starts the script if this is the first case. If it cannot start, skips the case that has begun.
 */
bool peer_takes_case(python_peer *peer);
void peer_stop(python_peer *peer);

void peer_request(python_peer *peer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void peer_send(python_peer *peer, const void *data, size_t bytes);
void peer_receive(python_peer *peer, void *data, size_t bytes);

/* In how many ways the peer has run the case. The results of each come next. */
int peer_count_ways(python_peer *peer);

/* Times Sinter's call and the peer's latest case in turns, each of `calls` calls and a wait. */
measurement time_against_peer(python_peer *peer, sinter_context *ctx, timed_call call,
                              void *argument, int calls);

#endif
