/* The order in which a row's terms are added. It depends on the row's length alone, so neither the
   device, nor the other rows, nor the way that a kernel deals a row to its threads changes a bit.

   To fold a list is to pad it with zeros to a power of two, and then to add its second half to its
   first until one number is left.
     1. Four neighbouring terms make a quad, whose sum is (a + b) + (c + d).
     2. A row is cut into segments, and each segment's quads are folded.
     3. In double precision, lane i adds the totals of segments i, i + ROW_MERGE_LANES, ..., and
        the lanes are folded.
   Extremes need no order. */
#ifndef SINTER_REDUCTIONS_ROW_ORDER_H
#define SINTER_REDUCTIONS_ROW_ORDER_H

#include <sinter/functor/accumulator.h>

enum { ROW_QUAD = 4, ROW_SEGMENT = 8192, ROW_MERGE_LANES = 1024 };

/* NaN wins. */
SINTER_INLINE double row_merge(sinter_combine kind, double a, double b) {
    const sinter_pair first = {a, 0}, second = {b, 0};
    return kind == SINTER_SUM ? a + b : sinter_merge(kind, first, second).hi;
}

/* Adding this last turns -0 into 0, so that the padding and ties between zeros never show. */
#define ROW_NO_NEGATIVE_ZERO 0.0F

#endif
