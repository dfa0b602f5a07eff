/* What all passes of set-up share. */
#ifndef SINTER_DEVICE_MULTIGRID_FORMULAS_PASS_H
#define SINTER_DEVICE_MULTIGRID_FORMULAS_PASS_H

#include "device/bsr/formulas/values.h"
#include "device/multigrid/formulas/plan.h"

typedef struct pass_item {
    int32_t index;
    row_share share;
    level_kind kind; /* a constant for real scalars */
    uint32_t *peaks; /* the caller's own two */
} pass_item;

SINTER_INLINE bool kind_is_scalar(level_kind kind) {
    return kind.block == 1 && kind.modes == 1;
}

SINTER_INLINE bool is_leader(pass_item item) {
    return item.share.lane == 0;
}

SINTER_INLINE void offer_peak(pass_item item, int which, double size) {
    const uint32_t bits = rough_bits(size);
    item.peaks[which] = bits > item.peaks[which] ? bits : item.peaks[which];
}

/* Where the item is a row: its node's entries, and the place of its element in one of those. */
SINTER_INLINE index_range entries_of_row(const bsr_matrix *a, pass_item item) {
    return pattern_row(&a->pattern, item.index / item.kind.block);
}

SINTER_INLINE int64_t element_at(pass_item item, int32_t entry, int column) {
    const int block = item.kind.block;
    return ((int64_t)entry * block + item.index % block) * block + column;
}

SINTER_INLINE double larger(double a, double b) {
    return a > b ? a : b;
}

/* Sums along a row are in fixed point, so that any number of lanes gives the same bits. A term is
   relative to the diagonal. One past the limit, or NaN, counts as the limit. */
SINTER_INLINE uint64_t to_fixed(double term) {
    const double limit = 0x1p16, below = term < limit ? term : limit;
    return (uint64_t)(int64_t)(larger(below, -limit) * 0x1p30);
}

SINTER_INLINE double from_fixed(uint64_t sum) {
    return (double)(int64_t)sum * 0x1p-30;
}

/* A row's or a node's place among those of all ranks, which is all that a choice may go by. Without
   `labels`, this rank has them all. */
SINTER_INLINE int32_t label_of(const int32_t *labels, int32_t index) {
    return labels ? labels[index] : index;
}

/* One to one on the numbers below 2^31. */
SINTER_INLINE uint32_t scrambled(int32_t index) {
    uint32_t bits = (uint32_t)index;
    for (int round = 0; round < 2; ++round) {
        bits = (bits * 0x2c1b3c6dU + 0x297a2d39U) & 0x7fffffffU;
        bits ^= bits >> 15;
    }
    return bits;
}

/* The number of modulus 1 that makes `value` positive. */
SINTER_INLINE wide turn_to_positive(bool is_complex, wide value) {
    if (!is_complex)
        return wide_of(value.re < 0 ? -1 : 1);
    const double size = sinter_c128_modulus(value);
    return size > 0 ? sinter_c128_make(value.re / size, -value.im / size) : wide_of(1);
}

#endif
