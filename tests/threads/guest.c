/* guest DEVICE [MIB [late]]: a user's program, for settings that count from a process's start. It
   does a dot and a product, and prints its device and the fewest cores that a worker may use. MIB
   limits the growth of its address space: at once, or after a first product on one thread. */
#include "tests/threads/jobs.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef GUEST_OPENMP_THREADS
void omp_set_num_threads(int threads);
#endif

static bool limit_growth(const char *mebibytes) {
    const rlim_t bytes =
        (thread_status(getpid(), "VmSize:", 10) << 10) + (strtoull(mebibytes, NULL, 10) << 20);
    return setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0;
}

static int cores_of(pid_t thread) {
    cpu_set_t cores;
    return sched_getaffinity(thread, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

static int fewest_cores_of_a_worker(void) {
    pid_t ids[MOST_LISTED_THREADS];
    int fewest = 0;
    for (int t = other_threads(ids) - 1; t >= 0; --t)
        fewest = fewest == 0 || cores_of(ids[t]) < fewest ? cores_of(ids[t]) : fewest;
    return fewest;
}

static bool multiplies_on(const char *device) {
    sinter_context *ctx = NULL;
    const bool is_right =
        sinter_context_create(device, &ctx) == SINTER_OK && product_is_right(ctx, 1);
    sinter_context_destroy(ctx);
    return is_right;
}

int main(int argc, char **argv) {
    alarm(120); /* a hang must not outlive the test */
#ifdef GUEST_OPENMP_THREADS
    omp_set_num_threads(GUEST_OPENMP_THREADS);
#endif
    const int own_cores = cores_of(0);
    sinter_context *ctx = NULL;
    const bool is_right =
        argc > 1 && (argc < 4 || multiplies_on("cpu:1")) && (argc < 3 || limit_growth(argv[2])) &&
        sinter_context_create(argv[1], &ctx) == SINTER_OK && product_is_right(ctx, 1) &&
        dot_is_right(ctx, LONG_DOT) && cores_of(0) == own_cores;
    if (is_right)
        printf("%s %d\n", sinter_context_device(ctx), fewest_cores_of_a_worker());
    sinter_context_destroy(ctx);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
