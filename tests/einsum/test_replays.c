/* A call that keeps coming back becomes one graph launch, and only while nothing in it changes. */
#include "tests/einsum/sample.h"
#include "tests/support/tally.h"

enum { PLAIN_RUNS = 8 };

/* Returns how many operations were enqueued. */
static int run_and_check(sample *s, sinter_scalar alpha, double alpha_now) {
    tally events;
    tally_start(s->ctx, &events);
    OK(sinter_einsum(s->ctx, s->spec, alpha, s->count, s->inputs, sinter_real(-1), s->output));
    OK(sinter_set_listener(s->ctx, NULL, NULL));
    sample_check(s, alpha_now, -1);
    return events.heard[SINTER_EVENT_OPERATION_ENQUEUED];
}

/* An own sum and three products. */
static sample *open_network(sinter_context *ctx, random_source *random) {
    return sample_open(ctx, random, SINTER_F64, "ab,bcx,cd,de->ea", "a=2 b=12 c=8 d=10 e=3 x=2",
                       true);
}

BACKEND_TEST(replays, serve_calls_that_take_turns) {
    random_source random = {10};
    sample *turns[] = {open_network(ctx, &random), open_network(ctx, &random)};
    placed alpha = place_doubles(ctx, 1, &(double){0});
    for (int run = 0; run < PLAIN_RUNS + 2; ++run)
        for (int turn = 0; turn < 2; ++turn) {
            OK(sinter_upload(ctx, &(double){run + turn}, &alpha.view));
            const int operations =
                run_and_check(turns[turn], sinter_real_at(alpha.view.data), run + turn);
            cr_assert_eq(operations == 1, is_gpu(ctx) && run >= PLAIN_RUNS, "run %d", run);
        }
    sample_close(turns[0]);
    sample_close(turns[1]);
}

GPU_TEST(replays, end_when_a_host_scalar_or_the_workspace_changes) {
    random_source random = {11};
    sample *s = open_network(ctx, &random);
    for (int run = 0; run < PLAIN_RUNS; ++run)
        run_and_check(s, sinter_real(2), 2);
    cr_assert_eq(run_and_check(s, sinter_real(2), 2), 1);
    cr_assert_gt(run_and_check(s, sinter_real(3), 3), 1);
    cr_assert_eq(run_and_check(s, sinter_real(2), 2), 1);

    /* A copy onto itself needs a larger workspace, so the old one is freed. */
    sinter_tensor large;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){1 << 22}, &large));
    OK(sinter_fill(ctx, sinter_real(0), &large));
    const sinter_tensor backwards = part_of(&large, "::-1");
    OK(sinter_copy(ctx, &backwards, &large));
    run_and_check(s, sinter_real(2), 2);

    for (int alpha = 4; alpha < 8; ++alpha)
        run_and_check(s, sinter_real(alpha), alpha);
    cr_assert_gt(run_and_check(s, sinter_real(2), 2), 1, "it is not among the latest calls");
    sample_close(s);
}

/* Products of these sizes go to cuBLAS, and a sum of ones is exact. */
GPU_TEST(replays, hold_cublas_and_stay_out_of_the_callers_graph) {
    enum { SIDE = 512 };
    sinter_tensor x, sum;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 2, (int64_t[]){SIDE, SIDE}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 2, (int64_t[]){SIDE, SIDE}, &sum));
    OK(sinter_fill(ctx, sinter_real(1), &x));
    OK(sinter_fill(ctx, sinter_real(0), &sum));
    const sinter_tensor *inputs[] = {&x, &x, &x, &x};
    const sinter_scalar one = sinter_real(1);
    sinter_einsum_plan *plan;
    sinter_graph *graph;
    OK(sinter_einsum_create(ctx, NULL, "ab,bc,cd,de->ae", 4, inputs, &sum, &plan));
    for (int run = 0; run < 2 * PLAIN_RUNS; ++run)
        OK(sinter_einsum_run(ctx, plan, one, inputs, one, &sum));
    OK(sinter_graph_begin(ctx, NULL));
    for (int run = 0; run < 2 * PLAIN_RUNS; ++run)
        OK(sinter_einsum_run(ctx, plan, one, inputs, one, &sum));
    OK(sinter_graph_end(ctx, &graph));
    sinter_einsum_destroy(plan); /* while its own graph may still be running */
    OK(sinter_graph_launch(ctx, graph));
    double total;
    OK(sinter_asum(ctx, &sum, &total));
    cr_assert_eq(total, 4.0 * PLAIN_RUNS * SIDE * SIDE * SIDE * SIDE * SIDE);
}
