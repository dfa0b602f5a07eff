/* For reports and for tuning. No result may depend on it. */
#ifndef HOST_CORE_CLOCK_H
#define HOST_CORE_CLOCK_H

#include <time.h>

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
