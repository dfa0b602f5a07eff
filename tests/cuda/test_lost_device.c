/* A kernel faults while the host waits. Whatever the wait is, it ends and says why. */
#include "tests/cuda/streams.h"
#include "tests/tour/tour.h"

static void assert_lost(kit *k, sinter_status status) {
    assert_refusal(status, SINTER_DEVICE_ERROR, "the device is lost", "the call");
    assert_refusal(sinter_synchronize(k->ctx), SINTER_DEVICE_ERROR, "the device is lost", "a wait");
    kit_close(k);
}

/* The first run loads all that is needed, so that the second reaches its wait before the fault. */
static void lose_during(sinter_context *ctx, errand run) {
    kit k;
    OK(kit_open(&k, ctx));
    OK(kit_run(&k, run));
    CUDA_OK(launch_late_trap(sinter_get_stream(ctx)));
    assert_lost(&k, kit_run(&k, run));
}

#define LOST_TEST(name)                  \
    GPU_TEST(lost, during_##name) {      \
        lose_during(ctx, errand_##name); \
    }
LOST_TEST(transfers)
LOST_TEST(reductions)
LOST_TEST(blocks)
LOST_TEST(reducers)
LOST_TEST(tuning)

static int trap(void *user, void *stream) {
    (void)user;
    return (int)launch_late_trap(stream);
}

GPU_TEST(lost, in_a_graphs_loop) {
    kit k;
    OK(kit_open(&k, ctx));
    const sinter_tensor x = doubles(k.device->x, AREA);
    OK(sinter_graph_begin(ctx, NULL));
    OK(sinter_loop_begin(ctx, sinter_real(1), sinter_real(0), INT64_MAX, NULL));
    OK(sinter_enqueue(ctx, trap, NULL));
    OK(sinter_asum(ctx, &x, k.host->results));
    OK(sinter_loop_end(ctx));
    OK(sinter_graph_end(ctx, &k.graph));
    OK(sinter_graph_launch(ctx, k.graph));
    assert_lost(&k, sinter_synchronize(ctx));
}

static int apply_by_trapping(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)x, (void)y;
    (void)trap(user, stream); /* so that only Sinter can report it */
    return 0;
}

static void lose_in_a_solve(sinter_context *ctx, bool is_recordable) {
    kit k;
    OK(kit_open(&k, ctx));
    const sinter_tensor b = doubles(k.device->x, AREA);
    sinter_tensor x = doubles(k.device->out, AREA);
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    setup.rows = AREA;
    setup.apply = apply_by_trapping;
    setup.callbacks_are_recordable = is_recordable;
    OK(sinter_solver_create(ctx, &setup, &k.solver));
    assert_lost(&k, sinter_solve(ctx, k.solver, NULL, &b, &x, &report));
}

GPU_TEST(lost, in_a_recorded_solve) {
    lose_in_a_solve(ctx, true);
}

GPU_TEST(lost, in_a_paced_solve) {
    lose_in_a_solve(ctx, false);
}
