/* Reductions on a user's own hooks. */
#include "tests/ranks/team.h"

#include <string.h>

typedef struct reduction {
    sinter_tensor x[TEAM_SIZE], y[TEAM_SIZE];
    double dot[TEAM_SIZE], most[TEAM_SIZE];
    int64_t index[TEAM_SIZE];
} reduction;

static sinter_status take_dot(member *self, void *user) {
    reduction *task = user;
    return sinter_dot(self->ctx, &task->x[self->rank], &task->y[self->rank],
                      &task->dot[self->rank]);
}

static sinter_status take_max_loc(member *self, void *user) {
    reduction *task = user;
    return sinter_max_loc(self->ctx, &task->x[self->rank], &task->most[self->rank],
                          &task->index[self->rank]);
}

/* The contexts free the vectors. */
static reduction spread_vectors(team *crew, split kind) {
    static const double x[] = {1, 1e16, 1, -1e16, 1e16, -1e16}, ones[] = {1, 1, 1, 1, 1, 1};
    reduction task = {0};
    FOR_EACH_MEMBER(self, crew) {
        const part own = part_for(kind, COUNT_OF(x), self->rank, TEAM_SIZE);
        task.x[self->rank] = place_doubles(self->ctx, own.count, x + own.first).view;
        task.y[self->rank] = place_doubles(self->ctx, own.count, ones).view;
    }
    return task;
}

static const char *device_of(const sinter_context *ctx) {
    return is_gpu(ctx) ? "cuda" : "cpu";
}

BACKEND_TEST(reductions, are_global_with_one_reduction_each) {
    team crew;
    team_prepare(&crew, device_of(ctx));
    FOR_EACH_MEMBER(self, &crew) {
        self->hooks.start_exchange = NULL;
        self->hooks.finish_exchange = NULL;
    }
    team_work(&crew, create_context, NULL, SINTER_OK);
    FOR_EACH_SPLIT(kind) {
        reduction task = spread_vectors(&crew, kind);
        const int before = crew.members[0].reductions;
        team_work(&crew, take_dot, &task, SINTER_OK);
        team_work(&crew, take_max_loc, &task, SINTER_OK);
        for (int rank = 0; rank < TEAM_SIZE; ++rank) {
            cr_assert_eq(task.dot[rank], 2, "split %d, rank %d: %g", kind, rank, task.dot[rank]);
            cr_assert(task.most[rank] == 1e16 && task.index[rank] == 1, "split %d", kind);
            cr_assert_eq(crew.members[rank].reductions - before, 2);
        }
    }
    team_close(&crew);
}

BACKEND_TEST(reductions, report_a_hook_that_fails) {
    team crew;
    team_open(&crew, device_of(ctx));
    reduction task = spread_vectors(&crew, EVEN);
    for (hook failing = START_REDUCE; failing <= FINISH_REDUCE; ++failing) {
        FOR_EACH_MEMBER(self, &crew) {
            self->failing = failing;
        }
        team_work(&crew, take_dot, &task, SINTER_RANK_ERROR);
        cr_assert_not_null(strstr(crew.members[1].error, "sinter_dot"), "%s",
                           crew.members[1].error);
        team_work(&crew, take_max_loc, &task, SINTER_RANK_ERROR);
    }
    FOR_EACH_MEMBER(self, &crew) {
        self->failing = NO_HOOK;
    }
    team_work(&crew, take_dot, &task, SINTER_OK);
    cr_assert_eq(task.dot[2], 2);
    team_close(&crew);
}

Test(cpu_reductions, the_check_device_shares_its_refusals) {
    team crew;
    team_open(&crew, "check");
    reduction task = {0};
    for (int rank = 0; rank < TEAM_SIZE; ++rank)
        task.x[rank] = task.y[rank] = sinter_vector(NULL, SINTER_F64, 5 * rank);
    team_work(&crew, take_dot, &task, SINTER_OK);
    team_work(&crew, take_max_loc, &task, SINTER_OK);
    ++task.y[2].shape[0];
    team_work(&crew, take_dot, &task, SINTER_INVALID_ARGUMENT);
    FOR_EACH_MEMBER(self, &crew) {
        cr_assert_not_null(strstr(self->error, "sinter_dot: rank 2: "), "%s", self->error);
    }
    team_close(&crew);
}
