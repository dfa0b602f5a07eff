/* One rank's part of one result, which is a sum or an extreme. Shares merge to the same bits in any
   order and any grouping. Merging is integer arithmetic. Making a share of a value and rounding one
   need IEEE 754's default mode. */
#ifndef SINTER_REDUCTIONS_SHARE_H
#define SINTER_REDUCTIONS_SHARE_H

#include "reductions/binned_sum.h"

#include <sinter/functor/accumulator.h>

/* 40 bytes, all defined. */
typedef union rank_share {
    binned_sum sum;
    uint64_t standing; /* of an extreme */
} rank_share;

/* Orders the candidates for an extreme, and the least wins. NaN beats all, and -0 is below +0. */
SINTER_INLINE uint64_t standing_of(sinter_combine kind, double value) {
    const uint64_t bits = sinter_f64_bits(value), sign = (uint64_t)1 << 63;
    const uint64_t rising = bits ^ (sign | -(bits >> 63));
    return (kind == SINTER_MINIMUM ? rising : ~rising) & -(uint64_t)(value == value);
}

SINTER_INLINE double value_of_standing(sinter_combine kind, uint64_t standing) {
    const uint64_t rising = kind == SINTER_MINIMUM ? standing : ~standing, sign = (uint64_t)1 << 63;
    return sinter_canonical(sinter_f64_of_bits(rising & sign ? rising ^ sign : ~rising));
}

SINTER_INLINE rank_share share_of_sum(binned_sum sum) {
    const rank_share share = {sum};
    return share;
}

SINTER_INLINE rank_share share_of_standing(uint64_t standing) {
    const rank_share share = {{{standing, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0}};
    return share;
}

SINTER_INLINE rank_share share_of_value(sinter_combine kind, double value) {
    if (kind != SINTER_SUM)
        return share_of_standing(standing_of(kind, value));
    short_sum sum = short_sum_of_nothing();
    short_sum_add(&sum, value);
    return share_of_sum(binned_sum_of_short(sum));
}

SINTER_INLINE rank_share share_of_nothing(sinter_combine kind) {
    return kind == SINTER_SUM ? share_of_sum(binned_sum_of_short(short_sum_of_nothing()))
                              : share_of_value(kind, sinter_identity(kind).hi);
}

SINTER_INLINE rank_share shares_merged(sinter_combine kind, rank_share a, rank_share b) {
    if (kind == SINTER_SUM)
        return share_of_sum(binned_sums_merged(&a.sum, &b.sum));
    return a.standing < b.standing ? a : b;
}

/* Rounded to nearest. A NaN is that of sinter_canonical, and a sum that is zero is +0. */
SINTER_INLINE double share_result(sinter_combine kind, rank_share share) {
    return kind == SINTER_SUM ? binned_sum_rounded(&share.sum)
                              : value_of_standing(kind, share.standing);
}

#endif
