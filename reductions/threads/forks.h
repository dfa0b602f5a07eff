/* Tells a process that it is a forked child, which has none of its parent's other threads. */
#ifndef SINTER_REDUCTIONS_THREADS_FORKS_H
#define SINTER_REDUCTIONS_THREADS_FORKS_H

#include <stdint.h>

/* A number above 0 that is greater in a child than in its parent, or 0 if forks cannot be seen. */
uint32_t fork_generation(void);

#endif
