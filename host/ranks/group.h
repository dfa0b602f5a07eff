/* A context's ranks, and the one way in which they learn of each other: a gather of records.

   A rank that has failed still sends its record, so that the others fail with it instead of
   waiting. It may not know what the call was to send, so records have a fixed size. */
#ifndef HOST_RANKS_GROUP_H
#define HOST_RANKS_GROUP_H

#include "device/reducers/formulas/partial.h"
#include "host/core/context.h"

#include <sinter/ranks.h>

enum { RECORD_SUMS = SINTER_MAX_RESULTS, BLOCK_RECORD_SUMS = 64 };

typedef struct record_head {
    int32_t status;
    uint32_t call; /* the same on all ranks, unless their calls differ */
    int64_t count; /* of the rank's sites, elements or rows; after a callback, minus its depth */
} record_head;

/* What every collective call sends, but for a block dot. */
typedef struct rank_record {
    record_head head;
    union {
        sinter_pair sums[RECORD_SUMS];
        reducer_partial partial;
        int64_t words[2 * RECORD_SUMS];
    };
} rank_record;

typedef struct block_record {
    record_head head;
    sinter_pair sums[BLOCK_RECORD_SUMS];
} block_record;

/* Room for a gather of any record. A message travels in it too. */
typedef struct gathering {
    union {
        record_head head;
        rank_record record;
        block_record block;
    } mine;
    char cause[sizeof(block_record)]; /* of this rank's failure */
    size_t bytes;                     /* of a record in `all` */
    void *all;
    int hook_code;
} gathering;

typedef struct rank_group {
    sinter_ranks hooks;
    gathering own;        /* for the calls that finish their gather at once */
    gathering *under_way; /* or NULL */
    int64_t gathers;      /* so far */
    int64_t objects; /* the matrices and solvers made so far, which numbers them alike on all */
    sinter_status failure; /* the latest that a gather brought */
    char failure_cause[sizeof(block_record)];
    /* If not 0, another rank has left the callback at this depth with a failure. Until this one
       leaves it too, its gathers fail at once, in the same words. */
    int abandoned_depth;
    /* Host memory that kernels can write shares to, and the shares of a long block dot. */
    void *shares, *long_block;
    size_t shares_bytes, long_block_bytes;
} rank_group;

sinter_status gathering_open(const rank_group *group, gathering *room);
void gathering_close(gathering *room);

/* Sets the head of this rank's record. `status` is its outcome so far, and `name` and `variant`
   are what all ranks must have alike. */
void gathering_sign(gathering *room, sinter_status status, const char *name, uint64_t variant,
                    int64_t count);

/* Sends the first `bytes` of room->mine. Other gathers may come before the finish. */
void gather_start(rank_group *group, gathering *room, size_t bytes, bool overlaps);

/* Gives all ranks the same status. If that is SINTER_OK, the records may be read. */
sinter_status gather_finish(rank_group *group, gathering *room);

/* Signs, starts and finishes group->own.mine.record. */
sinter_status gather_record(rank_group *group, sinter_status status, const char *name,
                            uint64_t variant, int64_t count);

/* A gather with no head, once the ranks have agreed on its size. */
sinter_status gather_bytes(rank_group *group, const void *mine, void *all, size_t bytes);
sinter_status gather_by_hooks(const sinter_ranks *hooks, const void *mine, void *all, size_t bytes);

static inline const void *record_of(const gathering *room, int rank) {
    return (const char *)room->all + (size_t)rank * room->bytes;
}

/* The counts of the ranks before `rank`, added up. */
int64_t count_before(const gathering *room, int rank);

/* sinter_agree. */
sinter_status ranks_agree(sinter_context *ctx, sinter_status status);

/* The same, in a way that shows analysers that it succeeds only if this rank's step did. */
static inline sinter_status ranks_agree_on(sinter_context *ctx, sinter_status step) {
    TRY(ranks_agree(ctx, step));
    return step;
}

/* Must come before a gather of block records, since a rank that has left a callback with a failure
   sends a short one. */
static inline sinter_status ranks_agree_if_called_back(sinter_context *ctx) {
    return ctx->callback_depth > 0 ? ranks_agree(ctx, SINTER_OK) : SINTER_OK;
}

/* ranks_agree after a callback that may make collective calls. A rank whose callback has failed may
   have left some out, so its record may meet one of those on the other ranks. */
sinter_status ranks_agree_after_callback(sinter_context *ctx, sinter_status status);

/* Turns what one of the group's callbacks returned into a status. */
sinter_status hook_status(int code, const char *name);

#endif
