#include "perf/solves/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct shared_work {
    int64_t rows;
    void (*work)(void *argument, row_range part);
    void *argument;
    atomic_int next_part;
} shared_work;

static void *take_parts(void *argument) {
    shared_work *shared = argument;
    for (int p; (p = atomic_fetch_add(&shared->next_part, 1)) < PARTS;)
        shared->work(shared->argument,
                     (row_range){p, shared->rows * p / PARTS, shared->rows * (p + 1) / PARTS});
    return NULL;
}

void for_each_part(int64_t rows, void (*work)(void *argument, row_range part), void *argument) {
    shared_work shared = {rows, work, argument, 0};
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    pthread_t helpers[PARTS];
    int started = 0;
    while (started + 1 < cores && started < PARTS &&
           pthread_create(&helpers[started], NULL, take_parts, &shared) == 0)
        ++started;
    take_parts(&shared);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
