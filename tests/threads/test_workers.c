#include "host/cli/poisson.h"
#include "tests/support/backends.h"
#include "tests/threads/jobs.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

TestSuite(cpu_workers, .timeout = 300);

Test(cpu_workers, start_when_needed_and_end_with_their_context) {
    const int before = other_threads(NULL);
    sinter_context *ctx = open_backend("cpu:4");
    cr_assert(dot_is_right(ctx, 100));
    cr_assert_eq(other_threads(NULL), before);
    cr_assert(dot_is_right(ctx, LONG_DOT));
    cr_assert_eq(other_threads(NULL), before + 3);
    sinter_context_destroy(ctx);
    while (other_threads(NULL) > before) /* /proc lists a thread for a moment after it is joined */
        sched_yield();
}

Test(cpu_workers, number_at_most_four_for_each_core) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const int before = other_threads(NULL);
    sinter_context *ctx = open_backend("cpu:1024");
    cr_assert(dot_is_right(ctx, LONG_DOT));
    cr_assert_eq(other_threads(NULL), before + 3);
    sinter_context_destroy(ctx);
}

static void let_no_thread_start(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, (size_t)1 << 60), 0);
    cr_assert_eq(pthread_setattr_default_np(&attributes), 0);
    pthread_attr_destroy(&attributes);
}

Test(cpu_workers, that_cannot_start_are_done_without) {
    const int before = other_threads(NULL);
    sinter_context *some = open_backend("cpu:4"), *none = open_backend("cpu:4");
    cr_assert(dot_is_right(some, 10000)); /* enough for two threads */
    let_no_thread_start();
    cr_assert(dot_is_right(some, LONG_DOT) && product_is_right(some, 1));
    cr_assert(dot_is_right(none, LONG_DOT) && product_is_right(none, 1));
    cr_assert_eq(other_threads(NULL), before + 1);
    sinter_context_destroy(some);
    sinter_context_destroy(none);
}

/* /proc lists threads in the order of their start. */
static pid_t latest_thread(void) {
    pid_t ids[MOST_LISTED_THREADS];
    const int count = other_threads(ids);
    cr_assert_gt(count, 0);
    return ids[count - 1];
}

static sem_t is_held, may_go_on;

static void hold_thread(int number) {
    (void)number;
    sem_post(&is_held);
    while (sem_wait(&may_go_on) != 0)
        ;
}

Test(cpu_workers, that_get_no_core_hold_nobody_up) {
    sinter_context *ctx = open_backend("cpu:3");
    cr_assert(dot_is_right(ctx, LONG_DOT));
    sem_init(&is_held, 0, 0);
    sem_init(&may_go_on, 0, 0);
    cr_assert_eq(sigaction(SIGSYS, &(struct sigaction){.sa_handler = hold_thread}, NULL), 0);
    cr_assert_eq(tgkill(getpid(), latest_thread(), SIGSYS), 0);
    cr_assert_eq(sem_wait(&is_held), 0);
    cr_assert(dot_is_right(ctx, 100000) && dot_is_right(ctx, LONG_DOT) && product_is_right(ctx, 1));
    sem_post(&may_go_on);
    cr_assert(dot_is_right(ctx, LONG_DOT));
    sinter_context_destroy(ctx);
}

static unsigned long long blocked_in(pid_t thread) {
    return thread_status(thread, "SigBlk:", 16);
}

static unsigned long long bit_of(int number) {
    return 1ULL << (number - 1);
}

Test(cpu_workers, take_no_signals_but_their_own_faults) {
    const unsigned long long own = blocked_in(gettid());
    sinter_context *ctx = open_backend("cpu:2");
    cr_assert(dot_is_right(ctx, LONG_DOT));
    cr_assert_eq(blocked_in(gettid()), own);
    const pid_t worker = latest_thread();
    while (blocked_in(worker) & bit_of(SIGSEGV)) /* a thread is born with all of them blocked */
        sched_yield();
    const unsigned long long wanted = bit_of(SIGINT) | bit_of(SIGTERM) | bit_of(SIGALRM);
    cr_assert_eq(blocked_in(worker) & wanted, wanted);
    sinter_context_destroy(ctx);
}

#ifdef __x86_64__
Test(cpu_workers, do_not_inherit_the_flushing_of_subnormals) {
    enum { FLUSHES = 0x8040 };
    sinter_context *ctx = open_backend("cpu:2");
    sinter_csr_arrays arrays;
    sinter_csr *matrix;
    cr_assert(poisson_build(40, &arrays));
    const unsigned mode = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode | FLUSHES);
    OK(sinter_csr_wrap(ctx, &arrays, &matrix)); /* its checks start the threads */
    __builtin_ia32_ldmxcsr(mode);
    cr_assert(product_is_right(ctx, 0x1p-1070));
    sinter_context_destroy(ctx);
    poisson_free(&arrays);
}
#endif
