#include "reductions/threads/bell.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SPINS_BETWEEN_CLOCKS = 32 };

int64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void relax_core(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* The sleeper counts itself before it looks, and the announcer stores before it counts them, so one
   of the two sees the other. */
static void sleep_until_rung(thread_bell *bell, const _Atomic uint64_t *counter, uint64_t wanted) {
    atomic_fetch_add(&bell->sleepers, 1);
    const unsigned rings = atomic_load(&bell->rings);
    if (atomic_load(counter) < wanted)
        syscall(SYS_futex, &bell->rings, FUTEX_WAIT_PRIVATE, rings, NULL, NULL, 0);
    atomic_fetch_sub(&bell->sleepers, 1);
}

uint64_t bell_await(thread_bell *bell, const _Atomic uint64_t *counter, uint64_t wanted,
                    wait_patience patience) {
    for (int64_t start = -1;;) {
        for (int spin = 0; spin < SPINS_BETWEEN_CLOCKS; ++spin) {
            const uint64_t seen = atomic_load_explicit(counter, memory_order_acquire);
            if (seen >= wanted)
                return seen;
            relax_core();
        }
        const int64_t now = monotonic_nanoseconds();
        start = start < 0 ? now : start;
        if (now - start >= patience.yields_until)
            sleep_until_rung(bell, counter, wanted);
        else if (now - start >= patience.spins_until)
            sched_yield();
    }
}

void bell_announce(thread_bell *bell, _Atomic uint64_t *counter, uint64_t value) {
    atomic_store(counter, value);
    if (atomic_load(&bell->sleepers) == 0)
        return;
    atomic_fetch_add(&bell->rings, 1);
    syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
