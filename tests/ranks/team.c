#include "tests/ranks/team.h"

#include <stdio.h>

void team_prepare(team *crew, const char *device) {
    *crew = (team){.device = device};
    cr_assert_eq(pthread_barrier_init(&crew->barrier, NULL, TEAM_SIZE), 0);
    FOR_EACH_MEMBER(self, crew) {
        self->team = crew;
        self->rank = (int)(self - crew->members);
        self->hooks = hooks_for(self);
    }
}

sinter_status create_context(member *self, void *unused) {
    (void)unused;
    return sinter_context_create_rank(self->team->device, &self->hooks, &self->ctx);
}

void team_open(team *crew, const char *device) {
    team_prepare(crew, device);
    team_work(crew, create_context, NULL, SINTER_OK);
}

void team_close(team *crew) {
    FOR_EACH_MEMBER(self, crew) {
        cr_assert_eq(self->releases, 0, "rank %d was released early", self->rank);
        sinter_context_destroy(self->ctx);
        cr_assert_eq(self->releases, self->ctx != NULL, "rank %d was released %d times", self->rank,
                     self->releases);
    }
    pthread_barrier_destroy(&crew->barrier);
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
    return NULL;
}

void team_work(team *crew, rank_work work, void *user, sinter_status expected) {
    job jobs[TEAM_SIZE];
    for (int rank = 0; rank < TEAM_SIZE; ++rank) {
        jobs[rank] = (job){&crew->members[rank], work, .user = user};
        cr_assert_eq(pthread_create(&jobs[rank].thread, NULL, run_job, &jobs[rank]), 0);
    }
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        pthread_join(jobs[rank].thread, NULL);
    FOR_EACH_MEMBER(self, crew) {
        REQUIRE(self->status == expected, "rank %d got %s, not %s: %s", self->rank,
                sinter_status_name(self->status), sinter_status_name(expected), self->error);
        REQUIRE(!self->broken_promise, "rank %d's hooks relied on this: %s", self->rank,
                self->broken_promise);
        REQUIRE(expected != SINTER_OK || !(self->is_gathering || self->is_exchanging),
                "rank %d left a gather or an exchange unfinished", self->rank);
    }
}
