/* Calls that are large enough for threads, with each start of one failing in turn. */
#include "tests/faults/sweep.h"
#include "tests/threads/jobs.h"

static void try_long_calls(const char *device, attempt *tried, void *user) {
    (void)user;
    sinter_context *ctx = open_backend(device);
    fault_arm(tried->kind, tried->after);
    const bool is_right = dot_is_right(ctx, LONG_DOT);
    judge(tried, SINTER_OK);
    EXPECT(tried, is_right, "the threads that started did not do all of the work");
    sinter_context_destroy(ctx);
}

Test(cpu_threads, may_fail_to_start) {
    sweep("cpu:4", try_long_calls, NULL);
}
