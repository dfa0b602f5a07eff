/* The order in which a reducer takes each output's elements. It is that of reductions/order.h,
   with fewer lanes where there are many outputs:
     1. an output's elements form 16-byte packs, `lanes` packs make a tile, and tiles are dealt
        round-robin to `parts` parts. Each lane of each part takes its elements in order;
     2. a part's lanes merge as a tree: lane i takes lane i + lanes/2, then i + lanes/4, ...;
     3. lane i of `part_lanes` more merges parts i, i + part_lanes, ..., and step 2 repeats. */
#ifndef SINTER_DEVICE_REDUCERS_FORMULAS_ORDER_H
#define SINTER_DEVICE_REDUCERS_FORMULAS_ORDER_H

#include "device/reducers/formulas/method.h"
#include "reductions/counts.h"

enum { REDUCER_BATCH = 4 }; /* packs or parts that a GPU thread loads at once */

typedef struct reducer_order {
    int64_t outputs, length; /* the latter counts one output's elements */
    int lanes, part_lanes;   /* powers of two, up to ORDER_LANES */
    int parts;               /* if more than 1, all outputs' parts fit in the scratch memory */
} reducer_order;

/* The sinter_pairs of scratch memory that one part's total takes. */
#define FOLD_SLOTS(fold) ((FOLD_WORDS(fold) + 1) / 2)

#ifndef __CUDACC__
/* `by_columns` favours data in which neighbouring outputs' elements are neighbours. */
reducer_order reducer_order_choose(reducer_variant variant, int64_t outputs, int64_t length,
                                   bool by_columns);
#endif

#endif
