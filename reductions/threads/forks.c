#include "reductions/threads/forks.h"

#include <pthread.h>

static uint32_t generation; /* once it is set, it changes only where there is one thread */

static void enter_child(void) {
    ++generation;
}

static void watch_forks(void) {
    if (pthread_atfork(NULL, NULL, enter_child) == 0)
        ++generation;
}

uint32_t fork_generation(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return generation;
}
