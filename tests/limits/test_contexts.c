#include "tests/limits/contexts.h"
#include "tests/support/lone_rank.h"

Test(cpu_threads, may_number_1024) {
    sinter_context *ctx = open_backend("cpu:1024");
    double elements[2] = {3, 4}, result = 0;
    const sinter_tensor x = sinter_vector(elements, SINTER_F64, 2);
    OK(sinter_sqnorm(ctx, &x, &result));
    cr_assert_eq(result, 25);
    sinter_context_destroy(ctx);
}

Test(cpu_threads, a_count_that_would_wrap_is_refused) {
    sinter_context *ctx = NULL;
    REFUSED(sinter_context_create("cpu:4294967297", &ctx), "1 to 1024");
    REFUSED(sinter_context_create("cpu:18446744073709551617", &ctx), "1 to 1024");
}

Test(cpu_threads, a_rank_may_have_1024_and_no_more) {
    sinter_ranks ranks = SINTER_RANKS_INIT;
    set_lone_gather(&ranks);
    sinter_context *ctx = NULL;
    ranks.threads = 1024;
    OK(sinter_context_create_rank("cpu", &ranks, &ctx));
    sinter_context_destroy(ctx);
    ranks.threads = 1025;
    REFUSED(sinter_context_create_rank("cpu", &ranks, &ctx), "is 1025, but must be 0 to 1024");
}

Test(cpu_ranks, number_at_most_2_to_the_18) {
    sinter_ranks ranks = SINTER_RANKS_INIT;
    set_lone_gather(&ranks);
    ranks.count = (1 << 18) + 1;
    sinter_context *ctx = NULL;
    REFUSED(sinter_context_create_rank("cpu", &ranks, &ctx),
            "is 262145, but must be at most 262144");
}

CPU_TEST(loops, may_be_allowed_2_to_the_63_trips) {
    double value = 8;
    int64_t trips = 0;
    sinter_graph *graph;
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real_at(&value), sinter_real(1), INT64_MAX, &trips));
    OK(sinter_scalar_store(ctx, sinter_div(sinter_real_at(&value), sinter_real(2)), &value));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    OK(sinter_synchronize(ctx));
    cr_assert(trips == 3 && value == 1);
}
