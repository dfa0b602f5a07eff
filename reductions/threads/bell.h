/* How one thread waits for another's store: it spins, yields its core, and at last sleeps. A bell
   holds no lock, so a forked child may simply clear it. */
#ifndef SINTER_REDUCTIONS_THREADS_BELL_H
#define SINTER_REDUCTIONS_THREADS_BELL_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct thread_bell {
    atomic_uint rings, sleepers;
} thread_bell;

/* Nanoseconds from the start of a wait. */
typedef struct wait_patience {
    int64_t spins_until, yields_until;
} wait_patience;

int64_t monotonic_nanoseconds(void);

/* Returns the counter once it is at least `wanted`. */
uint64_t bell_await(thread_bell *bell, const _Atomic uint64_t *counter, uint64_t wanted,
                    wait_patience patience);

/* Sets the counter, and wakes those who wait for it. */
void bell_announce(thread_bell *bell, _Atomic uint64_t *counter, uint64_t value);

#endif
