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

/* A count of any size, with its divisor for indices below 2^31. */
typedef struct fast_count {
    int64_t value;
    uint32_t magic, shift;
} fast_count;

static inline SINTER_UNUSED fast_count count_of(int64_t value) {
    const int64_t limit = INT64_C(1) << 31;
    const divisor by = divisor_of(value < 1 ? 1 : value < limit ? value : limit);
    const fast_count count = {value, by.magic, by.shift};
    return count;
}

/* Divides *index by the count, and returns the rest. */
SINTER_INLINE int64_t take_digit(int64_t *index, fast_count count) {
    const divisor by = {0, count.magic, count.shift};
    const int64_t whole = *index;
    *index = whole >> 31 ? (int64_t)((uint64_t)whole / (uint64_t)count.value)
                         : (int64_t)quotient((uint32_t)whole, by);
    return whole - *index * count.value;
}

#endif
