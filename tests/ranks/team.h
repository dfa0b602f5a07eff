/* Ranks without MPI: a context for each thread, on hooks that share memory and a barrier. */
#ifndef TESTS_RANKS_TEAM_H
#define TESTS_RANKS_TEAM_H

#include "tests/ranks/partition.h"

#include <sinter/ranks.h>

#include <pthread.h>

enum { TEAM_SIZE = 3 };

typedef enum hook { NO_HOOK, START_GATHER, FINISH_GATHER, START_EXCHANGE, FINISH_EXCHANGE } hook;

typedef struct member {
    struct team *team;
    int rank;
    sinter_ranks hooks;
    sinter_context *ctx;
    sinter_status status; /* of the latest team_work */
    char error[512];

    hook failing; /* it returns nonzero, on this rank */
    int gathers, overlapped_gathers, messages, device_messages, releases;
    const char *broken_promise; /* of those that sinter/ranks.h makes to hooks */

    /* What is under way. */
    bool is_gathering, is_exchanging;
    const void *mine;
    void *all;
    size_t bytes;
    int overlaps, receive_count, send_count;
    const sinter_message *receives, *sends;
} member;

typedef struct team {
    member members[TEAM_SIZE];
    pthread_barrier_t barrier;
    const char *device;
} team;

#define FOR_EACH_MEMBER(self, crew) \
    for (member * (self) = (crew)->members; (self) < (crew)->members + TEAM_SIZE; ++(self))

sinter_ranks hooks_for(member *self);

/* Work for one rank's thread. Criterion can assert only on the test's own thread, which may use the
   contexts between runs. */
typedef sinter_status (*rank_work)(member *self, void *user);

/* Sets up the hooks, which the test may change before it runs create_context. */
void team_prepare(team *crew, const char *device);
sinter_status create_context(member *self, void *unused);
/* Both steps. */
void team_open(team *crew, const char *device);
void team_close(team *crew);

/* Runs `work` on all ranks at once, and asserts that each gets `expected`. */
void team_work(team *crew, rank_work work, void *user, sinter_status expected);

#endif
