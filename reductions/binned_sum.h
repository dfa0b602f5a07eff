/* A sum of doubles that depends on neither the order nor the grouping of its terms.

   The range of doubles is cut into fixed bins of 52 bits. A term is rounded to a whole number of
   each bin's unit in turn, from the top, and those slices add up as integers. A term's slices in
   the bins above it are 0, so they are the same from whichever bin the cutting starts. Only three
   bins are kept, from the top, which is the lowest bin that every term fits. Each term so loses at
   most 2^-104 of the largest. No carry passes between bins before the end, because a larger term
   may yet push the lower bin out.

   A bin has room for 2^52 terms. The hi and the lo of a sinter_pair are two terms. */
#ifndef SINTER_REDUCTIONS_BINNED_SUM_H
#define SINTER_REDUCTIONS_BINNED_SUM_H

#include <sinter/functor/float_bits.h>

enum {
    BIN_BITS = 52,
    KEPT_BINS = 3,
    LEAST_UNIT_EXPONENT = -1074, /* bin b's unit is 2^(52 b - 1074) */
    LOWEST_TOP = KEPT_BINS - 1,
    HIGHEST_TOP = 40,
    /* A sum that is not finite has one of these for its top, and empty bins. */
    TOP_PLUS_INFINITY = 0x41,
    TOP_MINUS_INFINITY = 0x42,
    TOP_NAN = TOP_PLUS_INFINITY | TOP_MINUS_INFINITY,
    /* A slice is at most 2^51, so an int64_t holds the sum of this many, and a few more. */
    MOST_SLICES = 4000,
};

/* ---- Cutting terms ---- */

/* The lowest top that `value` fits. It agrees with slice_misfit, so a bin ends at 2^51 units below
   zero, and above zero just before what rounds to that. */
SINTER_INLINE int top_for(double value) {
    const uint64_t bits = sinter_f64_bits(value), size = bits << 1 >> 1;
    const bool is_negative = bits != size;
    if (size >= sinter_f64_bits(sinter_f64_infinity()))
        return value != value ? TOP_NAN : is_negative ? TOP_MINUS_INFINITY : TOP_PLUS_INFINITY;
    const unsigned exponent = (unsigned)((is_negative ? size - (size > 0) : size + 2) >> 52);
    const int top = (int)(exponent / BIN_BITS) + 1;
    return top > LOWEST_TOP ? top : LOWEST_TOP;
}

/* At most top_for(value), and nearly always that, in a few instructions. */
SINTER_INLINE int top_at_least(double value) {
    const int leading = (int)(sinter_f64_bits(value) >> 32) & 0x7fffffff;
    return (leading - 1) / (BIN_BITS << 20) + 1;
}

SINTER_INLINE bool top_is_finite(int top) {
    return top <= HIGHEST_TOP;
}

SINTER_INLINE int tops_merged(int a, int b) {
    return !top_is_finite(a) && !top_is_finite(b) ? a | b : a > b ? a : b;
}

/* The highest top's cutter would overflow, so there the terms are moved down by a bin. What
   underflows lies below the kept bins. */
SINTER_INLINE double term_scale(int top) {
    return top == HIGHEST_TOP ? 0x1p-52 : 1;
}

/* 1.5 2^52 units of a bin below the highest. Adding it rounds to whole units. */
SINTER_INLINE double cutter_of_bin(int bin) {
    return sinter_f64_of_bits((uint64_t)((uint32_t)bin * (BIN_BITS << 20) + (3 << 19)) << 32);
}

/* For scaled terms, and the bin that is `depth` below the top. */
SINTER_INLINE double bin_cutter(int top, int depth) {
    return cutter_of_bin((top < HIGHEST_TOP ? top : HIGHEST_TOP - 1) - depth);
}

/* Takes a bin's slice off `rest`. Returns the slice plus the bits of the cutter. */
SINTER_INLINE uint64_t cut_slice(double cutter, double *rest) {
    const double rounded = cutter + *rest;
    *rest -= rounded - cutter;
    return sinter_f64_bits(rounded);
}

/* Whether what was cut was too large for the bin, or not finite. `changed_bits` is what cut_slice
   returned, xor the bits of the cutter, or several of those or-ed together. */
SINTER_INLINE bool slice_misfit(uint64_t changed_bits) {
    return changed_bits >> 52 != 0;
}

/* ---- Short sums, which a loop keeps in registers ---- */

/* Of at most MOST_SLICES terms. */
typedef struct short_sum {
    int64_t bins[KEPT_BINS]; /* from the top down */
    int top;
} short_sum;

SINTER_INLINE short_sum short_sum_of_nothing(void) {
    const short_sum nothing = {{0, 0, 0}, LOWEST_TOP};
    return nothing;
}

/* To a top that is not lower. One that is not finite lies far enough above to empty the bins. */
SINTER_INLINE void short_sum_shift(short_sum *sum, int top) {
    const int by = top - sum->top;
    sum->bins[2] = by == 0 ? sum->bins[2] : by == 1 ? sum->bins[1] : by == 2 ? sum->bins[0] : 0;
    sum->bins[1] = by == 0 ? sum->bins[1] : by == 1 ? sum->bins[0] : 0;
    sum->bins[0] = by == 0 ? sum->bins[0] : 0;
    sum->top = top;
}

SINTER_INLINE void short_sum_raise(short_sum *sum, int least_top) {
    short_sum_shift(sum, tops_merged(sum->top, least_top));
}

/* Takes any value. Loops have quicker ways for those that fit. */
SINTER_INLINE void short_sum_add(short_sum *sum, double value) {
    short_sum_raise(sum, top_for(value));
    double rest = top_is_finite(sum->top) ? value * term_scale(sum->top) : 0;
    SINTER_UNROLL
    for (int depth = 0; depth < KEPT_BINS; ++depth) {
        const double cutter = bin_cutter(sum->top, depth);
        sum->bins[depth] += (int64_t)(cut_slice(cutter, &rest) - sinter_f64_bits(cutter));
    }
}

/* A pair whose hi is infinite has NaN for its lo, which is no term. */
SINTER_INLINE double term_of_lo(double lo) {
    return sinter_f64_choose(fabs(lo) < sinter_f64_infinity(), lo, 0);
}

/* ---- Sums of any length ---- */

/* The integer high 2^52 + low. */
typedef struct wide_bin {
    int64_t high, low;
} wide_bin;

/* Each bin is an integer of 104 bits. Equal sums have equal bytes. */
typedef struct binned_sum {
    uint64_t low[KEPT_BINS];
    uint32_t middle[KEPT_BINS];
    int8_t high[KEPT_BINS];
    uint8_t top;
} binned_sum;

/* Brings `low` into [0, 2^52). */
SINTER_INLINE wide_bin bin_carried(int64_t high, int64_t low) {
    const wide_bin bin = {high + (low >> BIN_BITS), low & (((int64_t)1 << BIN_BITS) - 1)};
    return bin;
}

/* Adds number 2^shift, for a shift below 52. */
SINTER_INLINE void bin_add_shifted(wide_bin *bin, int64_t number, int shift) {
    bin->high += number >> (BIN_BITS - shift);
    bin->low += (number & (((int64_t)1 << (BIN_BITS - shift)) - 1)) << shift;
}

/* Bins above the top, at a negative depth, are empty. */
SINTER_INLINE wide_bin binned_sum_bin(const binned_sum *sum, int depth) {
    if (depth < 0)
        return bin_carried(0, 0);
    const int64_t upper = sum->high[depth] * ((int64_t)1 << 32) + sum->middle[depth];
    return bin_carried(upper * (1 << (64 - BIN_BITS)) + (int64_t)(sum->low[depth] >> BIN_BITS),
                       (int64_t)(sum->low[depth] << (64 - BIN_BITS) >> (64 - BIN_BITS)));
}

SINTER_INLINE binned_sum binned_sum_of_bins(int top, const wide_bin *bins) {
    binned_sum sum;
    sum.top = (uint8_t)top;
    SINTER_UNROLL
    for (int depth = 0; depth < KEPT_BINS; ++depth) {
        const wide_bin bin =
            top_is_finite(top) ? bin_carried(bins[depth].high, bins[depth].low) : bin_carried(0, 0);
        sum.low[depth] = (uint64_t)bin.high << BIN_BITS | (uint64_t)bin.low;
        sum.middle[depth] = (uint32_t)(bin.high >> (64 - BIN_BITS));
        sum.high[depth] = (int8_t)(bin.high >> (96 - BIN_BITS));
    }
    return sum;
}

SINTER_INLINE binned_sum binned_sum_of_short(short_sum sum) {
    const wide_bin bins[KEPT_BINS] = {{0, sum.bins[0]}, {0, sum.bins[1]}, {0, sum.bins[2]}};
    return binned_sum_of_bins(sum.top, bins);
}

SINTER_INLINE binned_sum binned_sums_merged(const binned_sum *a, const binned_sum *b) {
    const int top = tops_merged(a->top, b->top);
    wide_bin bins[KEPT_BINS];
    for (int depth = 0; depth < KEPT_BINS; ++depth) {
        const wide_bin from_a = binned_sum_bin(a, depth - (top - a->top));
        const wide_bin from_b = binned_sum_bin(b, depth - (top - b->top));
        bins[depth].high = from_a.high + from_b.high;
        bins[depth].low = from_a.low + from_b.low;
    }
    return binned_sum_of_bins(top, bins);
}

/* ---- Rounding ---- */

/* The sum times `sign`, in base 2^52 from the highest digit, which alone may be negative. */
SINTER_INLINE void binned_sum_digits(const binned_sum *sum, int sign, int64_t *digits) {
    int64_t carry = 0;
    SINTER_UNROLL
    for (int depth = KEPT_BINS - 1; depth >= 0; --depth) {
        const wide_bin bin = binned_sum_bin(sum, depth);
        const wide_bin carried = bin_carried(sign * bin.high, sign * bin.low + carry);
        digits[depth + 1] = carried.low;
        carry = carried.high;
    }
    digits[0] = carry;
}

/* Of a number below 2^53. */
SINTER_INLINE int bit_length(int64_t number) {
    return number == 0 ? 0 : (int)(sinter_f64_bits((double)number) >> 52) - 1022;
}

SINTER_INLINE double two_to_the(int exponent) {
    return sinter_f64_of_bits((uint64_t)(exponent + 1023) << 52);
}

/* To nearest. It takes the leading 62 bits, and sets the last of them if any that follows is set,
   so that the conversion rounds as it would the whole. A subnormal result is exact. */
SINTER_INLINE double binned_sum_rounded(const binned_sum *sum) {
    if (!top_is_finite(sum->top))
        return sum->top == TOP_NAN             ? sinter_f64_nan()
               : sum->top == TOP_PLUS_INFINITY ? sinter_f64_infinity()
                                               : -sinter_f64_infinity();
    int64_t digits[KEPT_BINS + 1];
    binned_sum_digits(sum, 1, digits);
    const int sign = digits[0] < 0 ? -1 : 1;
    binned_sum_digits(sum, sign, digits);
    int64_t leading = digits[0];
    int length = bit_length(leading);
    int exponent = BIN_BITS * (sum->top - LOWEST_TOP) + LEAST_UNIT_EXPONENT;
    SINTER_UNROLL
    for (int d = 1; d <= KEPT_BINS; ++d) {
        const int taken = 62 - length < BIN_BITS ? 62 - length : BIN_BITS, left = BIN_BITS - taken;
        length = length > 0 ? length + taken : bit_length(digits[d]);
        leading = leading << taken | digits[d] >> left | (digits[d] >> left << left != digits[d]);
        exponent += left;
    }
    return (double)(sign * leading) * two_to_the(exponent / 2) *
           two_to_the(exponent - exponent / 2);
}

#endif
