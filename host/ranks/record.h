/* What a rank puts into a reduction over ranks. A record describes itself, so that one function
   can merge any two, and it stands for a span of adjacent ranks once it has been merged. */
#ifndef HOST_RANKS_RECORD_H
#define HOST_RANKS_RECORD_H

#include "device/reducers/formulas/partial.h"
#include "reductions/share.h"

/* What follows the head. */
typedef enum record_kind {
    RECORD_NOTHING,
    RECORD_SHARES,  /* of a functor's results, or of a block's sums */
    RECORD_PARTIAL, /* a reducer's */
    RECORD_TOTALS,  /* words that add up */
    RECORD_PEAKS    /* words, of which the largest stay */
} record_kind;

typedef struct record_head {
    int64_t count; /* of the span's sites or elements */
    uint32_t call; /* its first rank's, and the same on all unless their calls differ */
    int32_t first_rank;
    int32_t stray_rank; /* the first whose call is another, or 0 */
    /* The first failure, and the depth of the callback that a rank has left with one, or 0. */
    int32_t status, failed_rank;
    int16_t left_depth;
    uint16_t combines; /* two bits for each of the first shares; the others are sums */
    int32_t kind, items;
} record_head;

typedef struct partial_share {
    reducer_partial partial; /* whose places count from the span's first element */
    uint64_t flip;
    int64_t fold;
} partial_share;

enum { RECORD_WORDS = SINTER_MAX_RESULTS * sizeof(rank_share) / sizeof(int64_t) };

/* What every collective call begins with, but for a block dot. A rank that has failed still sends
   one, so that the others fail with it instead of waiting. It may not know what the call was to
   send, so the size is fixed. */
typedef struct rank_record {
    record_head head;
    union {
        rank_share shares[SINTER_MAX_RESULTS];
        partial_share reducer;
        int64_t words[RECORD_WORDS];
    };
} rank_record;

/* A block dot begins with a longer one, and the steps of a solve send only the shares that they
 * have. */
enum { BLOCK_RECORD_SUMS = 64 };

static inline size_t record_bytes_for(int64_t shares) {
    return sizeof(record_head) + (size_t)shares * sizeof(rank_share);
}

/* For a record of any length. */
static inline void *record_items(const record_head *head) {
    return (void *)(head + 1);
}

#endif
