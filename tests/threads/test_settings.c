/* What the environment and the limits of a process do to the threads. */
#include "tests/support/backends.h"

#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct guest_report {
    long threads, cores_of_workers;
} guest_report;

static void clear_settings(void) {
    static const char *const names[] = {"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OMP_DYNAMIC",
                                        "OMP_PROC_BIND",   "OMP_PLACES",       "GOMP_CPU_AFFINITY"};
    for (size_t n = 0; n < sizeof names / sizeof *names; ++n)
        unsetenv(names[n]);
}

TestSuite(cpu_settings, .init = clear_settings);

static guest_report run_guest(char *const arguments[]) {
    int ends[2], ending = 0;
    pid_t child;
    posix_spawn_file_actions_t actions;
    cr_assert_eq(pipe(ends), 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    cr_assert_eq(posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    cr_assert_eq(waitpid(child, &ending, 0), child);
    cr_assert_eq(ending, 0, "the program ended with %#x", ending);
    char text[64] = "", *rest;
    cr_assert_gt(read(ends[0], text, sizeof text - 1), 0);
    close(ends[0]);
    const long threads = strtol(text + sizeof "cpu", &rest, 10);
    return (guest_report){threads, strtol(rest, NULL, 10)};
}

#define RUN(...) run_guest((char *[]){__VA_ARGS__, NULL})

static long default_with(const char *name, const char *value) {
    setenv(name, value, 1);
    return RUN(GUEST, "cpu").threads;
}

static int own_cores(void) {
    cpu_set_t cores;
    cr_assert_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    return CPU_COUNT(&cores);
}

Test(cpu_settings, the_default_count_is_that_of_the_affinity_mask) {
    cr_assert_eq(RUN(GUEST, "cpu").threads, own_cores());
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_assert_eq(RUN(GUEST, "cpu").threads, 1);
    cr_assert_eq(RUN(GUEST, "cpu:3").cores_of_workers, 1);
}

Test(cpu_settings, omp_num_threads_gives_the_default_count) {
    cr_assert_eq(default_with("OMP_NUM_THREADS", "3"), 3);
    cr_assert_eq(default_with("OMP_NUM_THREADS", " 5 ,2"), 5);
    cr_assert_eq(RUN(GUEST, "cpu:2").threads, 2);
    cr_assert_eq(default_with("OMP_THREAD_LIMIT", "4"), 4);
}

Test(cpu_settings, what_is_no_count_is_ignored) {
    static const char *const values[] = {"", "0", "-3", "7 cores"};
    for (size_t v = 0; v < sizeof values / sizeof *values; ++v)
        cr_assert_eq(default_with("OMP_NUM_THREADS", values[v]), own_cores(), "%s", values[v]);
}

Test(cpu_settings, a_huge_count_is_cut_to_the_limit) {
    cr_assert_eq(default_with("OMP_NUM_THREADS", "100000"), 1024);
}

Test(cpu_settings, a_product_ends_where_openmp_may_give_fewer_threads) {
    setenv("OMP_DYNAMIC", "true", 1);
    RUN(GUEST, "cpu:16");
}

Test(cpu_settings, a_product_ends_where_openmp_may_give_one_thread) {
    setenv("OMP_THREAD_LIMIT", "1", 1);
    cr_assert_eq(RUN(GUEST, "cpu:4").threads, 4);
}

Test(cpu_settings, a_product_ends_in_a_small_address_space) {
    static char *const mebibytes[] = {"100", "250", "400", "550", "800", "1100"};
    for (size_t m = 0; m < sizeof mebibytes / sizeof *mebibytes; ++m)
        RUN(GUEST, "cpu:4", mebibytes[m]);
}

Test(cpu_settings, a_product_ends_when_the_address_space_has_run_out_since_the_first) {
    RUN(GUEST, "cpu:4", "100", "late");
}

Test(cpu_settings, loading_openblas_binds_no_thread) {
    setenv("OMP_PROC_BIND", "true", 1);
    cr_assert_eq(RUN(GUEST, "cpu:2").cores_of_workers, own_cores());
}

#ifdef GUEST_WITH_OPENMP
Test(cpu_settings, a_program_with_openmp_gives_its_count_and_its_places) {
    setenv("OMP_PROC_BIND", "true", 1);
    const guest_report report = RUN(GUEST_WITH_OPENMP, "cpu");
    cr_assert_eq(report.threads, GUEST_OPENMP_THREADS);
    cr_assert_eq(report.cores_of_workers, own_cores());
}
#endif
