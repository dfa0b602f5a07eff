/* The cores that Sinter's threads may use, and how many threads a context has by default. */
#ifndef SINTER_REDUCTIONS_THREADS_CORES_H
#define SINTER_REDUCTIONS_THREADS_CORES_H

#include <sched.h>
#include <stdbool.h>

/* The cores of all places, if the program's own OpenMP binds its threads. The calling thread is
   then bound to one place, and threads that inherited its mask would crowd there. */
bool cores_of_openmp_places(cpu_set_t *cores);

/* Those, or else the cores in the calling thread's affinity mask. */
int usable_core_count(void);

/* As OpenMP would choose, but no more than `most`. */
int default_thread_count(int most);

#endif
