/* A context's ranks, and the way in which they learn of each other: a reduction of records. */
#ifndef HOST_RANKS_GROUP_H
#define HOST_RANKS_GROUP_H

#include "host/core/context.h"
#include "host/ranks/record.h"

#include <sinter/ranks.h>

enum { CAUSE_BYTES = 1024 };

/* Room for a reduction. Starts zeroed. */
typedef struct reduction {
    rank_record *record;
    size_t capacity, bytes; /* of a record: the most, and that under way */
    void *all;              /* every rank's, where a gather has to do the work */
    int hook_code;
    char cause[CAUSE_BYTES]; /* of this rank's failure */
} reduction;

typedef struct rank_group {
    sinter_ranks hooks;
    bool has_gpu;                 /* on some rank */
    reduction own;                /* for the calls that finish theirs at once */
    reduction *under_way;         /* or NULL */
    int64_t reductions, failures; /* so far; the latter are those that all ranks have heard of */
    int64_t objects; /* the matrices and solvers made so far, which numbers them alike on all */
    sinter_status failure; /* the latest */
    char failure_cause[CAUSE_BYTES];
    /* If not 0, another rank has left the callback at this depth with a failure. Until this one
       leaves it too, its reductions fail at once, in the same words. */
    int abandoned_depth;
    void *shares; /* host memory that kernels can write to */
    size_t shares_bytes;
} rank_group;

/* Makes room for a block dot's record, or for a longer one of `bytes`. The record is lost. */
sinter_status reduction_reserve(const rank_group *group, reduction *room, size_t bytes);
void reduction_close(reduction *room);

/* What all ranks must have alike, and what this one brings. */
typedef struct record_label {
    const char *name;
    uint64_t variant;
    int64_t count;
    record_kind kind;
    int items;
    unsigned combines;
} record_label;

/* Sets the head of this rank's record. `status` is its outcome so far. */
void reduction_sign(const rank_group *group, reduction *room, sinter_status status,
                    record_label label);

/* Of the record's first `bytes`. Other reductions may come before the finish. */
void reduction_start(rank_group *group, reduction *room, size_t bytes, bool overlaps);

/* Gives all ranks the same status. If that is SINTER_OK, the record is that of them all. */
sinter_status reduction_finish(rank_group *group, reduction *room);

/* Signs, starts and finishes group->own.record. */
sinter_status reduce_record(rank_group *group, sinter_status status, record_label label);

/* Once the ranks have agreed on its size. It grows with their count, so no iteration has one. */
sinter_status gather_bytes(rank_group *group, const void *mine, void *all, size_t bytes);
sinter_status gather_by_hooks(const sinter_ranks *hooks, const void *mine, void *all, size_t bytes);

/* sinter_agree. */
sinter_status ranks_agree(sinter_context *ctx, sinter_status status);

/* The same, in a way that shows analysers that it succeeds only if this rank's step did. */
static inline sinter_status ranks_agree_on(sinter_context *ctx, sinter_status step) {
    TRY(ranks_agree(ctx, step));
    return step;
}

/* ranks_agree for a rank that has passed its checks. All must have the object with this serial. */
sinter_status ranks_agree_on_object(sinter_context *ctx, int64_t serial);

/* Work of many collective steps needs no agreement after each local one. A rank that fails returns
   at once, and its ranks_conclude meets whichever step the others come to next, which all begin
   with a reduction. `mark` is from before the work. */
int64_t ranks_mark(const sinter_context *ctx);
sinter_status ranks_conclude(sinter_context *ctx, int64_t mark, sinter_status status);

/* Must come before a reduction of a block's record, since a rank that has left a callback with a
   failure sends a short one. */
static inline sinter_status ranks_agree_if_called_back(sinter_context *ctx) {
    return ctx->callback_depth > 0 ? ranks_agree(ctx, SINTER_OK) : SINTER_OK;
}

/* ranks_agree after a callback that may make collective calls. A rank whose callback has failed may
   have left some out, so its record may meet one of those on the other ranks. */
sinter_status ranks_agree_after_callback(sinter_context *ctx, sinter_status status);

/* Turns what one of the group's callbacks returned into a status. */
sinter_status hook_status(int code, const char *name);

#endif
