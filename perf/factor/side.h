/* What one library did with a matrix. */
#ifndef PERF_FACTOR_SIDE_H
#define PERF_FACTOR_SIDE_H

#include <stdint.h>

typedef struct factor_side {
    double microseconds; /* of what the case compares */
    double setup_us;     /* from nothing to usable factors, or 0 if that is not timed apart */
    int64_t entries;     /* of L and U, with the diagonal counted once */
    char settings[96];
} factor_side;

#endif
