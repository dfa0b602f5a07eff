/* The exact sum of finite doubles, as one long integer. */
#ifndef TESTS_REFERENCE_LONG_SUM_H
#define TESTS_REFERENCE_LONG_SUM_H

#include <stdint.h>

enum { LONG_SUM_DIGITS = 140 };

/* Starts zeroed. Digit d counts units of 2^(16 d - 1074). */
typedef struct long_sum {
    int64_t digits[LONG_SUM_DIGITS];
} long_sum;

void long_sum_add(long_sum *sum, double value);

/* The double nearest to sum + offset. */
double long_sum_nearest(long_sum sum, double offset);

#endif
