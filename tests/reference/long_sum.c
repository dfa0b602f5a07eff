#include "tests/reference/long_sum.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIGIT_BITS = 16, BASE = 1 << DIGIT_BITS, LEAST_EXPONENT = -1074 };

void long_sum_add(long_sum *sum, double value) {
    while (value != 0) {
        const int d = (ilogb(value) - LEAST_EXPONENT) / DIGIT_BITS;
        const double digit = trunc(ldexp(value, -LEAST_EXPONENT - d * DIGIT_BITS));
        sum->digits[d] += (int64_t)digit;
        value -= ldexp(digit, LEAST_EXPONENT + d * DIGIT_BITS);
    }
}

/* Brings the digits of sign * sum into [0, BASE), and returns whether that is not negative. */
static bool carry(long_sum *sum, int sign) {
    int64_t carried = 0;
    for (int d = 0; d < LONG_SUM_DIGITS; ++d) {
        const int64_t total = sign * sum->digits[d] + carried;
        sum->digits[d] = (total % BASE + BASE) % BASE;
        carried = (total - sum->digits[d]) / BASE;
    }
    return carried == 0;
}

/* The C library does the rounding, as it reads the digits. */
double long_sum_nearest(long_sum sum, double offset) {
    long_sum_add(&sum, offset);
    long_sum size = sum;
    const int sign = carry(&size, 1) ? 1 : -1;
    carry(&sum, sign);
    char text[sizeof "0xp-1074" + LONG_SUM_DIGITS * DIGIT_BITS / 4] = "0x";
    size_t length = 2;
    for (int d = LONG_SUM_DIGITS - 1; d >= 0; --d)
        length +=
            (size_t)snprintf(text + length, sizeof text - length, "%04x", (uint16_t)sum.digits[d]);
    snprintf(text + length, sizeof text - length, "p%d", LEAST_EXPONENT);
    return sign * strtod(text, NULL);
}
