#include "tests/ranks/team.h"

#include <stdio.h>
#include <stdlib.h>

void team_prepare_of(team *crew, const char *device, int size) {
    cr_assert(size >= 1 && size <= MOST_RANKS);
    *crew = (team){size, must_allocate(size, sizeof(member)), device,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    FOR_EACH_MEMBER(self, crew) {
        self->team = crew;
        self->rank = (int)(self - crew->members);
        self->hooks = hooks_for(self);
        self->inbox = must_allocate(2 * size, sizeof(void *));
        self->outbox = self->inbox + size;
        pthread_cond_init(&self->alarm, NULL);
    }
}

void team_prepare(team *crew, const char *device) {
    team_prepare_of(crew, device, TEAM_SIZE);
}

void team_omit_reduce_hooks(team *crew) {
    FOR_EACH_MEMBER(self, crew) {
        self->hooks.start_reduce = NULL;
        self->hooks.finish_reduce = NULL;
    }
}

sinter_status create_context(member *self, void *unused) {
    (void)unused;
    return sinter_context_create_rank(self->team->device, &self->hooks, &self->ctx);
}

void team_open_of(team *crew, const char *device, int size) {
    team_prepare_of(crew, device, size);
    team_work(crew, create_context, NULL, SINTER_OK);
}

void team_open(team *crew, const char *device) {
    team_open_of(crew, device, TEAM_SIZE);
}

void team_close(team *crew) {
    FOR_EACH_MEMBER(self, crew) {
        REQUIRE(self->releases == 0, "rank %d was released early", self->rank);
        sinter_context_destroy(self->ctx);
        REQUIRE(self->releases == (self->ctx != NULL), "rank %d was released %d times", self->rank,
                self->releases);
        pthread_cond_destroy(&self->alarm);
        free(self->inbox);
    }
    free(crew->members);
}

typedef struct job {
    member *self;
    rank_work work;
    void *user;
    pthread_t thread;
} job;

static void *run_job(void *argument) {
    const job *own = argument;
    own->self->status = own->work(own->self, own->user);
    snprintf(own->self->error, sizeof own->self->error, "%s", sinter_last_error());
    hooks_retire(own->self);
    return NULL;
}

static void run_jobs(team *crew, rank_work work, void *user) {
    enum { STACK_BYTES = 2 << 20 };
    job jobs[MOST_RANKS];
    const int size = crew->awake = crew->size;
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, STACK_BYTES);
    for (int rank = 0; rank < size; ++rank) {
        jobs[rank] = (job){&crew->members[rank], work, .user = user};
        REQUIRE(pthread_create(&jobs[rank].thread, &small_stack, run_job, &jobs[rank]) == 0,
                "rank %d got no thread", rank);
    }
    for (int rank = 0; rank < size; ++rank)
        pthread_join(jobs[rank].thread, NULL);
    pthread_attr_destroy(&small_stack);
}

void team_work(team *crew, rank_work work, void *user, sinter_status expected) {
    run_jobs(crew, work, user);
    FOR_EACH_MEMBER(self, crew) {
        if (self->broken_promise || (crew->is_stuck && self->status != SINTER_OK))
            fprintf(stderr, "rank %d got %s: %s\n", self->rank, sinter_status_name(self->status),
                    self->error);
    }
    FOR_EACH_MEMBER(self, crew) {
        REQUIRE(!self->broken_promise, "rank %d's hooks relied on this: %s", self->rank,
                self->broken_promise);
    }
    FOR_EACH_MEMBER(self, crew) {
        REQUIRE(self->status == expected, "rank %d got %s, not %s: %s", self->rank,
                sinter_status_name(self->status), sinter_status_name(expected), self->error);
        REQUIRE(expected != SINTER_OK || !(self->collective.started_by || self->is_exchanging),
                "rank %d left a gather, a reduction or an exchange unfinished", self->rank);
    }
}
