/* The right rows of a product are short, and a processor cannot foresee where each ends. So they
   are first copied end to end, by whole strides that may overshoot, and one long loop then uses
   them. */
#ifndef HOST_CPU_BSR_RUNS_H
#define HOST_CPU_BSR_RUNS_H

#include "device/bsr/formulas/rows.h"

enum { RUN_CAPACITY = 1024, RUN_STRIDE = 8 };

/* That loop reads so many columns before it stores at any. Many systems hold a load back until the
   addresses of all earlier stores are known, as a defence against speculation. */
enum { RUN_AHEAD = 4 };

/* Whether a right row can be copied so, where the entries from `end` on must not be read. */
SINTER_INLINE bool run_can_take(index_range row, int32_t end) {
    return range_length(row) <= RUN_CAPACITY / 2 - RUN_STRIDE && row.end + RUN_STRIDE <= end;
}

SINTER_INLINE bool run_is_full(int length) {
    return length >= RUN_CAPACITY / 2;
}

/* Where the right row of a somewhat later term begins, so that it can be asked for in time. The
   rows of a product's terms lie far apart when the left matrix is a restriction. */
SINTER_INLINE int32_t start_of_later_row(const bsr_pattern *left, const bsr_pattern *right,
                                         int32_t term) {
    enum { TERMS_AHEAD = 32 };
    const bool has_later = left->offsets[left->rows] - term > TERMS_AHEAD;
    return right->offsets[left->columns[has_later ? term + TERMS_AHEAD : term]];
}

#endif
