#include "tests/support/backends.h"
#include "tests/threads/jobs.h"

#include <sys/wait.h>
#include <unistd.h>

typedef bool (*child_work)(sinter_context *inherited);

static bool works(sinter_context *ctx) {
    return dot_is_right(ctx, LONG_DOT) && product_is_right(ctx, 1) && other_threads(NULL) > 0;
}

static bool child_succeeds(child_work work, sinter_context *ctx) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120); /* a hang must not outlive the test */
        const bool is_right = work(ctx);
        sinter_context_destroy(ctx);
        _exit(!is_right);
    }
    int ending = 0;
    return child > 0 && waitpid(child, &ending, 0) == child && ending == 0;
}

static void check_child(child_work work) {
    sinter_context *ctx = open_backend("cpu:3");
    cr_assert(works(ctx));
    cr_assert(child_succeeds(work, ctx));
    cr_assert(works(ctx));
    sinter_context_destroy(ctx);
}

static bool use_a_new_context(sinter_context *inherited) {
    (void)inherited;
    sinter_context *ctx = NULL;
    const bool is_right = sinter_context_create("cpu:3", &ctx) == SINTER_OK && works(ctx);
    sinter_context_destroy(ctx);
    return is_right;
}

static bool do_nothing(sinter_context *inherited) {
    return inherited != NULL;
}

static bool fork_again(sinter_context *inherited) {
    return works(inherited) && child_succeeds(works, inherited);
}

Test(cpu_fork, a_child_has_threads_in_a_new_context) {
    check_child(use_a_new_context);
}

Test(cpu_fork, a_child_and_its_child_have_threads_in_the_inherited_context) {
    check_child(fork_again);
}

Test(cpu_fork, a_child_may_destroy_the_inherited_context_unused) {
    check_child(do_nothing);
}
