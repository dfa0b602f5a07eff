/* Arithmetic on counts of elements, tiles and blocks, which are never negative. */
#ifndef SINTER_REDUCTIONS_COUNTS_H
#define SINTER_REDUCTIONS_COUNTS_H

#include <sinter/functor/portable.h>

static inline SINTER_UNUSED int64_t divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

static inline SINTER_UNUSED int64_t least_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

#endif
