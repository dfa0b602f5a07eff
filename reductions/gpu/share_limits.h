/* What the kernels of a rank's share and their launcher must agree on. */
#ifndef SINTER_REDUCTIONS_GPU_SHARE_LIMITS_H
#define SINTER_REDUCTIONS_GPU_SHARE_LIMITS_H

#include "reductions/formats.h"

/* The bits in which a word of share_table.cuh counts blocks. */
enum { SHARE_BLOCK_BITS = 19, SHARE_MOST_BLOCKS = (1 << SHARE_BLOCK_BITS) - 1 };

/* For the packed kernel. A sum takes seven registers here, where an ordered one takes four. */
CONSTANT_INLINE int share_blocks_per_sm(sinter_signature signature) {
    const int load = signature.vectors + signature.accumulators;
    return load <= (signature.accumulators == 1 ? 6 : 3) ? 4 : load <= 8 ? 3 : 2;
}

#endif
