/* The caller announces a round, in which each helper has a seat. The shares are dealt in runs, the
   first to the caller and the next to each seat, so that a thread gets the same part in every call
   and finds it in its own cache. One that has finished helps with the runs of the others. The
   caller then takes every empty seat, so it never waits for a worker that has not begun. */
#include "reductions/threads/workers.h"

#include "reductions/counts.h"
#include "reductions/threads/bell.h"
#include "reductions/threads/cores.h"
#include "reductions/threads/forks.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    APART = 128,           /* bytes: processors fetch cache lines in pairs */
    THREADS_PER_CORE = 4,  /* more could only wait for each other */
    LEAST_STACK = 2 << 20, /* bytes, whatever `ulimit -s` says */
    /* A round's number rises by this step, and the remainder is its count of helpers. */
    ROUND_STEP = 1024,
    /* In nanoseconds. A worker stays awake between a solver's calls, but lets others run. */
    WORKER_SPINS = 2000,
    WORKER_YIELDS = 2000000,
    CALLER_SPINS = 50000,
};

static const uint64_t closing_round = UINT64_MAX;

/* Used only in a round with more shares than threads. */
typedef struct share_run {
    _Alignas(APART) _Atomic int64_t next;
    int64_t end;
} share_run;

typedef struct worker_seat {
    _Alignas(APART) _Atomic uint64_t taken, finished; /* the latest such rounds */
    worker_pool *pool;
    pthread_t thread;
    share_run run;
} worker_seat;

struct worker_pool {
    /* A worker reads the job only once it has taken its seat, which keeps the round open. */
    _Alignas(APART) _Atomic uint64_t round;
    team_work work;
    const void *job;
    int64_t shares;
    share_run callers_run;
    _Alignas(APART) thread_bell round_begins, seat_finishes;
    int most, started;
    uint32_t generation; /* of the process in which the workers run */
    worker_seat seats[];
};

static int helpers_in(uint64_t round) {
    return (int)(round % ROUND_STEP);
}

/* Fails for a round that is over, because all of its seats were taken. */
static bool take_seat(worker_seat *seat, uint64_t round) {
    uint64_t latest = atomic_load_explicit(&seat->taken, memory_order_relaxed);
    return latest < round && atomic_compare_exchange_strong(&seat->taken, &latest, round);
}

/* Thread 0 is the caller. */
static share_run *run_of(worker_pool *pool, int thread) {
    return thread == 0 ? &pool->callers_run : &pool->seats[thread - 1].run;
}

static void deal_runs(worker_pool *pool, int threads) {
    for (int thread = 0; thread < threads; ++thread) {
        share_run *run = run_of(pool, thread);
        atomic_store_explicit(&run->next, share_start(pool->shares, thread, threads),
                              memory_order_relaxed);
        run->end = share_start(pool->shares, thread + 1, threads);
    }
}

/* Looking first leaves the cache line of an empty run alone. */
static void finish_run(const worker_pool *pool, share_run *run) {
    while (atomic_load_explicit(&run->next, memory_order_relaxed) < run->end) {
        const int64_t share = atomic_fetch_add_explicit(&run->next, 1, memory_order_relaxed);
        if (share < run->end)
            pool->work(pool->job, share, pool->shares);
    }
}

static void run_shares(worker_pool *pool, uint64_t round, int thread) {
    const int threads = helpers_in(round) + 1;
    if (pool->shares == threads)
        pool->work(pool->job, thread, threads);
    else
        for (int turn = 0; turn < threads; ++turn)
            finish_run(pool, run_of(pool, (thread + turn) % threads));
}

static void *serve(void *argument) {
    worker_seat *seat = argument;
    worker_pool *pool = seat->pool;
    const int index = (int)(seat - pool->seats);
    const wait_patience patience = {WORKER_SPINS, WORKER_YIELDS};
    fesetmode(FE_DFL_MODE);
    for (uint64_t round = 0;;) {
        round = bell_await(&pool->round_begins, &pool->round, round + 1, patience);
        if (round == closing_round)
            return NULL;
        if (index < helpers_in(round) && take_seat(seat, round)) {
            run_shares(pool, round, index + 1);
            bell_announce(&pool->seat_finishes, &seat->finished, round);
        }
    }
}

/* The program's signals are for its own threads. A fault must still reach its handler. */
static void block_signals(sigset_t *before) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; ++i)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, before);
}

static bool start_worker(worker_seat *seat) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack = 0;
    pthread_attr_getstacksize(&attributes, &stack);
    if (stack < LEAST_STACK)
        pthread_attr_setstacksize(&attributes, LEAST_STACK);
    sigset_t callers_signals;
    block_signals(&callers_signals);
    const bool runs = pthread_create(&seat->thread, &attributes, serve, seat) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_signals, NULL);
    pthread_attr_destroy(&attributes);
    cpu_set_t cores;
    if (runs && cores_of_openmp_places(&cores))
        pthread_setaffinity_np(seat->thread, sizeof cores, &cores);
    return runs;
}

static void forget_workers_of_parent(worker_pool *pool) {
    const uint32_t generation = fork_generation();
    if (pool->generation == generation)
        return;
    pool->generation = generation;
    pool->started = 0;
    atomic_store(&pool->round_begins.sleepers, 0);
}

/* Returns how many of them there are. After a failure the pool stays as small as it is. */
static int gather_helpers(worker_pool *pool, int64_t wanted) {
    forget_workers_of_parent(pool);
    while (pool->started < least_of(wanted, pool->most)) {
        if (start_worker(&pool->seats[pool->started]))
            ++pool->started;
        else
            pool->most = pool->started;
    }
    return (int)least_of(wanted, pool->started);
}

void workers_run(worker_pool *pool, int threads, int64_t shares, team_work work, const void *job) {
    const int helpers = gather_helpers(pool, least_of(threads, shares) - 1);
    const uint64_t latest = atomic_load_explicit(&pool->round, memory_order_relaxed);
    const uint64_t round = (latest / ROUND_STEP + 1) * ROUND_STEP + (uint64_t)helpers;
    const int64_t start = monotonic_nanoseconds();
    pool->work = work;
    pool->job = job;
    pool->shares = shares;
    if (shares > helpers + 1)
        deal_runs(pool, helpers + 1);
    bell_announce(&pool->round_begins, &pool->round, round);
    run_shares(pool, round, 0);
    /* A worker that needs much longer than the caller did has lost its core, and may have this one.
       The caller sleeps instead of yielding, because a sleeper gets its core back at once. */
    const int64_t spins = CALLER_SPINS + (monotonic_nanoseconds() - start) / 4;

    for (int s = 0; s < helpers; ++s)
        if (take_seat(&pool->seats[s], round)) {
            run_shares(pool, round, s + 1);
            atomic_store_explicit(&pool->seats[s].finished, round, memory_order_relaxed);
        }
    for (int s = 0; s < helpers; ++s)
        bell_await(&pool->seat_finishes, &pool->seats[s].finished, round,
                   (wait_patience){spins, spins});
}

worker_pool *workers_create(int threads) {
    const int64_t useful = least_of(THREADS_PER_CORE * (int64_t)usable_core_count(), ROUND_STEP);
    const int most = fork_generation() > 0 ? (int)least_of(threads, useful) - 1 : 0;
    const size_t bytes = sizeof(worker_pool) + (size_t)most * sizeof(worker_seat);
    void *memory;
    if (posix_memalign(&memory, APART, bytes) != 0)
        return NULL;
    worker_pool *pool = memset(memory, 0, bytes);
    pool->most = most;
    for (int s = 0; s < most; ++s)
        pool->seats[s].pool = pool;
    return pool;
}

void workers_destroy(worker_pool *pool) {
    if (!pool)
        return;
    forget_workers_of_parent(pool);
    bell_announce(&pool->round_begins, &pool->round, closing_round);
    for (int s = 0; s < pool->started; ++s)
        pthread_join(pool->seats[s].thread, NULL);
    free(pool);
}
