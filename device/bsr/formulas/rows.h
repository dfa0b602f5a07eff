/* Reading the rows of a pattern, alone or with other threads. */
#ifndef SINTER_DEVICE_BSR_FORMULAS_ROWS_H
#define SINTER_DEVICE_BSR_FORMULAS_ROWS_H

#include "device/bsr/formulas/plan.h"

/* Not of a map. */
SINTER_INLINE index_range pattern_row(const bsr_pattern *pattern, int64_t row) {
    const index_range entries = {pattern->offsets[row], pattern->offsets[row + 1]};
    return entries;
}

SINTER_INLINE int32_t range_length(index_range range) {
    return range.end - range.first;
}

/* These two serve maps as well. */
SINTER_INLINE index_range any_row(const bsr_pattern *pattern, int32_t row) {
    if (pattern->offsets)
        return pattern_row(pattern, row);
    const index_range entries = {row, row + (!pattern->columns || pattern->columns[row] >= 0)};
    return entries;
}

SINTER_INLINE int32_t any_column(const bsr_pattern *pattern, int32_t entry) {
    return pattern->columns ? pattern->columns[entry] : entry;
}

/* The first of the entries whose column is not below `column`, or their end. */
SINTER_INLINE int32_t pattern_search(const bsr_pattern *pattern, index_range entries,
                                     int32_t column) {
    while (entries.first < entries.end) {
        const int32_t middle = entries.first + (range_length(entries) >> 1);
        const bool is_below = pattern->columns[middle] < column;
        entries.first = is_below ? middle + 1 : entries.first;
        entries.end = is_below ? entries.end : middle;
    }
    return entries.first;
}

/* Of a column that is among the sorted ones. Its steps depend only on their count. */
SINTER_INLINE int32_t place_of(const int32_t *columns, int32_t count, int32_t column) {
    int32_t place = 0;
    for (; count > 1; count -= count >> 1)
        place += columns[place + (count >> 1)] <= column ? count >> 1 : 0;
    return place;
}

/* The entry, or -1. */
SINTER_INLINE int32_t pattern_find(const bsr_pattern *pattern, int64_t row, int32_t column) {
    const index_range entries = pattern_row(pattern, row);
    const int32_t at = pattern_search(pattern, entries, column);
    return at < entries.end && pattern->columns[at] == column ? at : -1;
}

/* A GPU gives a row to several neighbouring lanes of a warp, and a CPU to one. They combine only
   integers, so their number changes no result. */
typedef struct row_share {
    int lane, lanes;
} row_share;

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is declared
#define FOR_OWN_ENTRIES(entry, range, share) \
    for (int32_t entry = (range).first + (share).lane; entry < (range).end; entry += (share).lanes)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef SINTER_DEVICE_CODE

SINTER_INLINE unsigned share_mask(row_share share) {
    return 0xffffffffU >> (32 - share.lanes) << (threadIdx.x % 32 - share.lane);
}

SINTER_INLINE void share_sync(row_share share) {
    __syncwarp(share_mask(share));
}

SINTER_INLINE uint64_t share_sum(row_share share, uint64_t value) {
    for (int half = share.lanes / 2; half > 0; half /= 2)
        value += __shfl_xor_sync(share_mask(share), value, half);
    return value;
}

template <class T> SINTER_INLINE T share_max(row_share share, T value) {
    for (int half = share.lanes / 2; half > 0; half /= 2)
        value = max(value, __shfl_xor_sync(share_mask(share), value, half));
    return value;
}

/* The lanes that say yes take places from *next on, which advances past them. */
SINTER_INLINE int32_t share_take_place(row_share share, bool yes, int32_t *next) {
    const unsigned takers = __ballot_sync(share_mask(share), yes) & share_mask(share);
    const int32_t place = *next + __popc(takers & ((1U << threadIdx.x % 32) - 1));
    *next += __popc(takers);
    return place;
}

#else

#define share_sync(share) ((void)(share))
#define share_sum(share, value) ((void)(share), (value))
#define share_max(share, value) ((void)(share), (value))

SINTER_INLINE int32_t share_take_place(row_share share, bool yes, int32_t *next) {
    (void)share;
    *next += yes;
    return *next - yes;
}

#endif

#endif
