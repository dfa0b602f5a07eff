/* Takes a tile's terms into ranks' shares, where lanes.h takes them into ordered sums. */
#ifndef SINTER_REDUCTIONS_CPU_TILE_SHARES_H
#define SINTER_REDUCTIONS_CPU_TILE_SHARES_H

#include "reductions/cpu/lanes.h"
#include "reductions/share.h"

/* Merges the terms that a functor's loop left in `chunk` into a share for each accumulator. It may
   overwrite them. */
void shares_merge_chunk(sinter_simd simd, rank_share *shares, const sinter_signature *signature,
                        const sinter_chunk *chunk, const tile_starts *next);

/* Where the parts into which the threads cut a job leave their shares. It lies in io.partials. */
enum { MOST_PARTS = 256, MOST_PART_SHARES = 32 };
typedef struct part_shares {
    int64_t parts;
    rank_share of[MOST_PARTS][MOST_PART_SHARES];
} part_shares;

void part_shares_store(part_shares *all, int64_t part, int64_t parts, const rank_share *shares,
                       int count);

rank_share part_shares_merged(const part_shares *all, sinter_combine kind, int index);

#endif
