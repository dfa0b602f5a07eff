/* Division by a number that the host knows, as a multiplication. */
#ifndef SINTER_DEVICE_COMMON_FORMULAS_DIVISOR_H
#define SINTER_DEVICE_COMMON_FORMULAS_DIVISOR_H

#include <sinter/functor/portable.h>

/* The value and what is divided are below 2^31. */
typedef struct divisor {
    uint32_t value, magic, shift;
} divisor;

static inline SINTER_UNUSED divisor divisor_of(int64_t value) {
    const int shift = value > 1 ? 64 - __builtin_clzll((uint64_t)value - 1) : 0;
    const uint64_t excess = (UINT64_C(1) << shift) - (uint64_t)value;
    const divisor by = {(uint32_t)value, (uint32_t)((excess << 32) / (uint64_t)value + 1),
                        (uint32_t)shift};
    return by;
}

SINTER_INLINE uint32_t quotient(uint32_t n, divisor by) {
    return ((uint32_t)((uint64_t)n * by.magic >> 32) + n) >> by.shift;
}

#endif
