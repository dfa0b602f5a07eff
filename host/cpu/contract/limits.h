/* The sizes of the CPU's contraction loops, which their planners must know. */
#ifndef HOST_CPU_CONTRACT_LIMITS_H
#define HOST_CPU_CONTRACT_LIMITS_H

enum {
    CPU_RUN = 512,        /* elements that the skinny loops take at a time */
    CPU_FEWEST_ROWS = 64, /* a multiple of every panel's height */
    CPU_SHORT_DOT = 16,   /* a shorter sum would not fill a SIMD vector */

    /* A tile's buffers are on the stack, and fit in a core's second cache together. */
    CPU_PANEL_COLUMNS = 6,
    CPU_TILE_COLUMNS = 96,
    CPU_MOST_TILE_ROWS = 1024,
    CPU_DEEP_TILE_BYTES = 1024, /* of a tile's column, if its sums must outlast a slab */
    CPU_SLAB_DEPTH_BYTES = 1024,
    CPU_SLAB_BYTES = 192 << 10,

    /* A long sum with few results is split by its size, into work for any usual number of threads.
     */
    CPU_SPLIT_TASKS = 64,
    CPU_SPLIT_STEPS = 16384,
};

#endif
