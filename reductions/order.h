/* The order of additions. It depends on the length, the element size and the site length alone.

   A lane takes a few consecutive sites, and `lanes` lanes side by side make a tile. Tiles are
   dealt to blocks round-robin, so the GPU sweeps memory in one front. Then:
     1. each lane merges its sites' terms in order, tile after tile;
     2. a block's lanes merge as a tree: lane i takes lane i + lanes/2, then i + lanes/4, ...;
     3. lane i of a last block merges the totals of blocks i, i + lanes, ..., and step 2 repeats.
   On the GPU a lane is a thread. On the CPU it is a SIMD lane, and threads share out the blocks. */
#ifndef SINTER_REDUCTIONS_ORDER_H
#define SINTER_REDUCTIONS_ORDER_H

#include <sinter/functor/portable.h>

enum {
    ORDER_PACK_BYTES = 16,   /* the GPU's widest load: a lane's share of a tile without sites */
    ORDER_LANES = 256,       /* threads in a block */
    ORDER_SITE_LANES = 128,  /* fewer with sites, so that a tile fits in shared memory */
    ORDER_MAX_BLOCKS = 4096, /* bounds the scratch memory: 16 bytes for each block and result */
};

typedef struct reduce_order {
    int64_t sites, site_length;
    int lanes, sites_per_lane; /* the latter is 1, 2 or 4 */
    int blocks, last_block;    /* the latter holds the last tile */
} reduce_order;

#ifndef __CUDACC__
/* Without sums the order is free, and `has_sums` = false deals the tiles for speed alone. */
reduce_order order_choose(int64_t length, int64_t element_bytes, int64_t site_length,
                          bool has_sums);

/* For an update whose packs are half empty in memory: half as many blocks take twice the tiles. */
void order_double_blocks_work(reduce_order *order);

int64_t order_tiles(const reduce_order *order);
#endif

#endif
