/* How a rank counts the items that it holds of a list that is spread over the ranks, such as a
   vector's elements: its own, and copies of some others, which are its *ghosts*.

   An item's *label* is its place in the whole list. Its index on the rank keeps the labels' order,
   so the ghosts lie on both sides of the own items, and whatever is sorted stays so. */
#ifndef HOST_RANKS_NUMBERING_H
#define HOST_RANKS_NUMBERING_H

#include "host/core/arena.h"

#include <stdbool.h>

typedef struct numbering {
    int64_t first, own;   /* the label of its first own item, and their count */
    int64_t below, above; /* the counts of ghosts */
    int64_t *ghosts;      /* their labels, in host memory */
} numbering;

/* Without ghosts. `starts` has each rank's first label, and then the count of all. */
static inline numbering numbering_of_rank(const int64_t *starts, int rank) {
    return (numbering){.first = starts[rank], .own = starts[rank + 1] - starts[rank]};
}

static inline int64_t numbering_size(const numbering *items) {
    return items->below + items->own + items->above;
}

static inline bool numbering_owns(const numbering *items, int64_t label) {
    return (uint64_t)(label - items->first) < (uint64_t)items->own;
}

static inline int64_t numbering_label(const numbering *items, int64_t index) {
    const int64_t place = index - items->below;
    return place < 0            ? items->ghosts[index]
           : place < items->own ? items->first + place
                                : items->ghosts[index - items->own];
}

/* Or -1, if the rank does not hold the item. */
int64_t numbering_index(const numbering *items, int64_t label);

/* The rank that owns an item. */
int owner_of(const int64_t *starts, int ranks, int64_t label);

/* Makes `labels` its ghosts. None is its own, but they may repeat and come in any order. */
void numbering_set_ghosts(numbering *items, int64_t *labels, int64_t count);

/* Adds those labels that it lacks and that are not negative. */
sinter_status numbering_extend(arena *memory, numbering *items, const int32_t *labels,
                               int64_t count);

/* Turns labels into indices, in place. One that the rank lacks becomes -1 if it is below its own,
   and else INT32_MAX. */
void numbering_find_all(const numbering *items, int32_t *labels, int64_t count);

#endif
