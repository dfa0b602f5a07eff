#include "perf/python_peer.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void start(python_peer *peer) {
    char script[sizeof SOURCE_DIR + 64];
    snprintf(script, sizeof script, "%s/perf/peers/%s", SOURCE_DIR, peer->script);
    char imports[] = "PYTHONPATH=" SOURCE_DIR "/examples";
    char *command[] = {"env", imports, "python3", "-B", script, NULL};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        give_up("cannot make a socket for %s", peer->script);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO); /* spares the JSON */
    if (posix_spawnp(&peer->process, command[0], &files, NULL, command, environ) != 0)
        give_up("cannot start %s", peer->script);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    peer->socket = ends[0];
    char greeting;
    peer->is_ready = recv(peer->socket, &greeting, 1, 0) == 1;
}

bool peer_takes_case(python_peer *peer) {
    if (!peer->process)
        start(peer);
    if (!peer->is_ready)
        skip_case("python3 cannot start the peer");
    return peer->is_ready;
}

void peer_stop(python_peer *peer) {
    if (!peer->process)
        return;
    close(peer->socket);
    waitpid(peer->process, NULL, 0);
}

void peer_send(python_peer *peer, const void *data, size_t bytes) {
    if (send(peer->socket, data, bytes, MSG_NOSIGNAL) != (ssize_t)bytes)
        give_up("%s has failed", peer->script);
}

void peer_receive(python_peer *peer, void *data, size_t bytes) {
    if (recv(peer->socket, data, bytes, MSG_WAITALL) != (ssize_t)bytes)
        give_up("%s has failed", peer->script);
}

void peer_request(python_peer *peer, const char *format, ...) {
    char line[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    peer_send(peer, line, strlen(line));
    peer_send(peer, "\n", 1);
}

int peer_count_ways(python_peer *peer) {
    unsigned char ways;
    peer_receive(peer, &ways, 1);
    return ways;
}

static double burst_microseconds(sinter_context *ctx, timed_call call, void *argument, int calls) {
    call(argument, 0);
    must(sinter_synchronize(ctx));
    const double start = now_microseconds();
    for (int i = 0; i < calls; ++i)
        call(argument, i);
    must(sinter_synchronize(ctx));
    return (now_microseconds() - start) / calls;
}

measurement time_against_peer(python_peer *peer, sinter_context *ctx, timed_call call,
                              void *argument, int calls) {
    enum { TURNS = 7 };
    double own_times[TURNS], peer_times[TURNS];
    for (int turn = 0; turn < TURNS; ++turn) {
        own_times[turn] = burst_microseconds(ctx, call, argument, calls);
        peer_request(peer, "time %d", calls);
        peer_receive(peer, &peer_times[turn], sizeof *peer_times);
    }
    return (measurement){median(own_times, TURNS), median(peer_times, TURNS), peer->name, 0};
}
