#include "host/ranks/record.h"

#include "reductions/threads/team.h"

#include <sinter/ranks.h>

_Static_assert(sizeof(rank_record) == sizeof(record_head) + sizeof(((rank_record *)0)->shares),
               "a functor's record is as long as any other");
_Static_assert(2 * SINTER_MAX_RESULTS <= 16, "a head has room for every result's way to combine");

static void merge_shares(const record_head *head, const rank_share *earlier, rank_share *later) {
    for (int s = 0; s < head->items; ++s) {
        const int combine = s < SINTER_MAX_RESULTS ? head->combines >> 2 * s & 3 : SINTER_SUM;
        later[s] = shares_merged((sinter_combine)combine, earlier[s], later[s]);
    }
}

/* Counts its places from `start` elements earlier. */
static reducer_partial shifted(const partial_share *share, uint64_t start) {
    reducer_partial partial = share->partial;
    if (share->fold == FOLD_SEARCH && partial.word[0] != 0)
        partial.word[0] = ((partial.word[0] ^ share->flip) + start) ^ share->flip;
    if (share->fold == FOLD_EXTREME || share->fold == FOLD_BOTH_EXTREMES) {
        partial.word[1] += 2 * start;
        partial.word[3] += 2 * start;
    }
    return partial;
}

static void merge_partials(const rank_record *earlier, rank_record *later) {
    partial_share *share = &later->reducer;
    if (later->head.count == 0)
        share->partial = earlier->reducer.partial;
    else if (earlier->head.count > 0)
        share->partial = reducer_merge((reducer_fold)share->fold, earlier->reducer.partial,
                                       shifted(share, (uint64_t)earlier->head.count));
}

static void merge_words(const record_head *head, const int64_t *earlier, int64_t *later) {
    for (int w = 0; w < head->items; ++w)
        if (head->kind != RECORD_PEAKS)
            later[w] = (int64_t)((uint64_t)earlier[w] + (uint64_t)later[w]);
        else if (earlier[w] > later[w])
            later[w] = earlier[w];
}

static void merge_items(const record_head *earlier, record_head *later) {
    if (later->kind == RECORD_SHARES)
        merge_shares(later, record_items(earlier), record_items(later));
    else if (later->kind == RECORD_PARTIAL)
        merge_partials((const rank_record *)earlier, (rank_record *)later);
    else
        merge_words(later, record_items(earlier), record_items(later));
}

static void merge_heads(const record_head *earlier, record_head *later) {
    if (earlier->stray_rank != 0)
        later->stray_rank = earlier->stray_rank;
    else if (earlier->call != later->call)
        later->stray_rank = later->first_rank;
    if (earlier->status != SINTER_OK) {
        later->status = earlier->status;
        later->failed_rank = earlier->failed_rank;
    }
    if (later->left_depth == 0)
        later->left_depth = earlier->left_depth;
    later->count += earlier->count;
    later->call = earlier->call;
    later->first_rank = earlier->first_rank;
}

void sinter_merge_records(const void *earlier, void *later) {
    const record_head *first = earlier;
    record_head *second = later;
    const bool are_alike =
        first->call == second->call && first->kind == second->kind && first->items == second->items;
    if (are_alike && first->status == SINTER_OK && second->status == SINTER_OK)
        IN_IEEE_MODE(merge_items(first, second));
    merge_heads(first, second);
}
