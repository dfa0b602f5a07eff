/* Ranks without MPI: a context for each thread, on hooks that share memory. */
#ifndef TESTS_RANKS_TEAM_H
#define TESTS_RANKS_TEAM_H

#include "tests/ranks/partition.h"

#include <sinter/ranks.h>

#include <pthread.h>

enum { TEAM_SIZE = 3 }; /* unless a test names another */

typedef enum hook {
    NO_HOOK,
    START_GATHER,
    FINISH_GATHER,
    START_REDUCE,
    FINISH_REDUCE,
    START_EXCHANGE,
    FINISH_EXCHANGE
} hook;

/* What a network would carry. A reduction goes by recursive doubling, and a gather from each rank
   to each other. */
typedef struct traffic {
    int64_t messages, bytes;
} traffic;

/* A gather or a reduction. */
typedef struct collective {
    hook started_by; /* NO_HOOK if none is under way */
    const void *mine;
    void *result;
    size_t bytes;
    int overlaps;
    bool is_done;
} collective;

typedef struct member {
    struct team *team;
    int rank;
    sinter_ranks hooks;
    sinter_context *ctx;
    sinter_status status; /* of the latest team_work */
    char error[512];

    hook failing; /* it returns nonzero, on this rank */
    int gathers, reductions, overlapped_reductions, releases;
    int messages, device_messages; /* that exchanges brought */
    traffic sent, received;        /* by all the hooks */
    const char *broken_promise;    /* of those that sinter/ranks.h makes to hooks */

    /* The hooks' own state. */
    collective collective;
    bool is_exchanging, is_asleep;
    int undelivered;
    const sinter_message **inbox, **outbox; /* by the other rank; NULL once delivered */
    pthread_cond_t alarm;
} member;

typedef struct team {
    int size;
    member *members;
    const char *device;

    /* The hooks' own state. */
    pthread_mutex_t lock;
    int in_collective, awake;
    bool is_stuck;
} team;

#define FOR_EACH_MEMBER(self, crew) \
    for (member * (self) = (crew)->members; (self) < (crew)->members + (crew)->size; ++(self))

sinter_ranks hooks_for(member *self);
/* A rank's work has ended, so others must not count on it to wake them. */
void hooks_retire(member *self);

/* Work for one rank's thread. Criterion can assert only on the test's own thread, which may use the
   contexts between runs. */
typedef sinter_status (*rank_work)(member *self, void *user);

/* Sets up the hooks, which the test may change before it runs create_context. */
void team_prepare_of(team *crew, const char *device, int size);
void team_prepare(team *crew, const char *device);
/* Leaves out the optional hooks, so that gathers do their work. */
void team_omit_reduce_hooks(team *crew);
sinter_status create_context(member *self, void *unused);
/* Both steps. */
void team_open_of(team *crew, const char *device, int size);
void team_open(team *crew, const char *device);
void team_close(team *crew);

/* Runs `work` on all ranks at once, and asserts that each gets `expected`. Ranks that would wait
   for ever fail the test at once. */
void team_work(team *crew, rank_work work, void *user, sinter_status expected);

#endif
