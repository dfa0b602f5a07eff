/* How a pool's threads divide the shares of a job. */
#include "reductions/threads/bell.h"
#include "reductions/threads/workers.h"
#include "tests/support/placed.h"

#include <sched.h>

enum { THREADS = 4, MOST_SHARES = 100 };

typedef struct tally {
    atomic_int times_run[MOST_SHARES], finished;
    int64_t held_up; /* the share that waits for all the others, or -1 */
    bool waited_in_vain;
} tally;

static bool others_finish(const tally *seen, int64_t shares) {
    const int64_t deadline = monotonic_nanoseconds() + INT64_C(30000000000);
    while (seen->finished < shares - 1 && monotonic_nanoseconds() < deadline)
        sched_yield();
    return seen->finished == shares - 1;
}

static void count_share(const void *job, int64_t share, int64_t shares) {
    tally *seen = *(tally *const *)job;
    if (share == seen->held_up)
        seen->waited_in_vain = !others_finish(seen, shares);
    ++seen->times_run[share];
    ++seen->finished;
}

static void require_each_once(worker_pool *pool, int threads, int64_t shares, int64_t held_up) {
    tally seen = {.held_up = held_up}, *job = &seen;
    workers_run(pool, threads, shares, count_share, (const void *)&job);
    REQUIRE(!seen.waited_in_vain, "nobody took the shares behind share %d", (int)held_up);
    for (int share = 0; share < MOST_SHARES; ++share)
        REQUIRE(seen.times_run[share] == (share < shares), "share %d of %d ran %d times", share,
                (int)shares, (int)seen.times_run[share]);
}

Test(cpu_shares, each_runs_once) {
    random_source random = {7};
    worker_pool *pool = workers_create(THREADS);
    for (int trial = 0; trial < 2000; ++trial) {
        const int threads = 1 + (int)random_below(&random, THREADS + 2);
        const int64_t most = trial % 2 ? MOST_SHARES : THREADS + 2;
        require_each_once(pool, threads, 1 + random_below(&random, most), -1);
    }
    workers_destroy(pool);
}

Test(cpu_shares, others_take_over_from_a_thread_that_is_held_up) {
    enum { SHARES = 4 * THREADS + 1 };
    worker_pool *pool = workers_create(THREADS);
    for (int held_up = 0; held_up < SHARES; ++held_up)
        require_each_once(pool, THREADS, SHARES, held_up);
    workers_destroy(pool);
}
