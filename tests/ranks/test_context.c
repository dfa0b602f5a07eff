/* Making a context on hooks. team_close checks that each is released once, and only if it was
   made. */
#include "tests/ranks/team.h"

#include <string.h>

Test(cpu_context, knows_its_place_and_takes_the_hooks_thread_count) {
    team crew;
    team_open(&crew, "cpu");
    FOR_EACH_MEMBER(self, &crew) {
        cr_assert_eq(sinter_context_rank(self->ctx), self->rank);
        cr_assert_eq(sinter_context_rank_count(self->ctx), TEAM_SIZE);
        cr_assert_str_eq(sinter_context_device(self->ctx), "cpu:1");
        REFUSED(sinter_graph_begin(self->ctx, NULL), "rank");
    }
    team_close(&crew);
}

VALIDATION_TEST(context, without_ranks_is_rank_0_of_1) {
    cr_assert(sinter_context_rank(ctx) == 0 && sinter_context_rank_count(ctx) == 1);
    OK(sinter_agree(ctx, SINTER_OK));
    assert_refusal(sinter_agree(ctx, sinter_fail(SINTER_IO_ERROR, "disk full")), SINTER_IO_ERROR,
                   "disk full", "sinter_agree");
}

GPU_TEST(context, takes_the_gpu_of_its_local_rank_modulo_their_count) {
    enum { MULTIPLE_OF_ANY_GPU_COUNT = 720720 };
    team crew;
    team_prepare(&crew, "cuda");
    crew.members[1].hooks.local_rank = MULTIPLE_OF_ANY_GPU_COUNT;
    team_work(&crew, create_context, NULL, SINTER_OK);
    cr_assert_str_eq(sinter_context_device(crew.members[1].ctx), sinter_context_device(ctx));
    team_close(&crew);
}

static sinter_status create_on_a_bad_device(member *self, void *unused) {
    (void)unused;
    return sinter_context_create_rank(self->rank == 1 ? "abacus" : "cpu", &self->hooks, &self->ctx);
}

Test(cpu_context, one_ranks_bad_device_fails_all) {
    team crew;
    team_prepare(&crew, "cpu");
    team_work(&crew, create_on_a_bad_device, NULL, SINTER_INVALID_ARGUMENT);
    FOR_EACH_MEMBER(self, &crew) {
        cr_assert_null(self->ctx);
        cr_assert(strstr(self->error, "rank 1: ") && strstr(self->error, "abacus"), "%s",
                  self->error);
    }
    team_close(&crew);
}

Test(cpu_context, one_ranks_bad_local_rank_or_thread_count_fails_all) {
    team crew;
    team_prepare(&crew, "cpu");
    crew.members[2].hooks.local_rank = -1;
    team_work(&crew, create_context, NULL, SINTER_INVALID_ARGUMENT);
    cr_assert_not_null(strstr(crew.members[0].error, "local_rank"), "%s", crew.members[0].error);
    crew.members[1].hooks.threads = -1;
    team_work(&crew, create_context, NULL, SINTER_INVALID_ARGUMENT);
    cr_assert_not_null(strstr(crew.members[0].error, "threads"), "%s", crew.members[0].error);
    team_close(&crew);
}

Test(cpu_context, a_failing_hook_makes_none) {
    team crew;
    team_prepare(&crew, "cpu");
    FOR_EACH_MEMBER(self, &crew) {
        self->failing = FINISH_REDUCE;
    }
    team_work(&crew, create_context, NULL, SINTER_RANK_ERROR);
    cr_assert_null(crew.members[0].ctx);
    team_close(&crew);
}

#define REFUSED_WITH(field, value, words)                                  \
    do {                                                                   \
        sinter_ranks hooks = hooks_for(&lone);                             \
        hooks.field = (value);                                             \
        REFUSED(sinter_context_create_rank("cpu", &hooks, &ctx), (words)); \
    } while (0)

Test(cpu_context, bad_hooks_are_refused_without_a_call_to_them) {
    member lone = {&(team){.size = TEAM_SIZE}, .failing = START_REDUCE}; /* for another status */
    sinter_context *ctx = NULL;
    REFUSED(sinter_context_create_rank("cpu", NULL, &ctx), "NULL");
    REFUSED_WITH(size, 0, "size");
    REFUSED_WITH(count, 0, "rank");
    REFUSED_WITH(rank, -1, "rank");
    REFUSED_WITH(rank, TEAM_SIZE, "rank");
    REFUSED_WITH(start_gather, NULL, "gather");
    REFUSED_WITH(finish_gather, NULL, "gather");
    REFUSED_WITH(finish_reduce, NULL, "reduce");
    cr_assert(!ctx && lone.releases == 0);
}
