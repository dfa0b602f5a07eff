/* Moves vectors to another partition of the same rows, and back. */
#ifndef HOST_RANKS_RELOCATION_H
#define HOST_RANKS_RELOCATION_H

#include "host/ranks/halo.h"

/* The rank's own rows before the move, with those that it gains as their ghosts. */
typedef struct row_move {
    halo rows;
    int64_t first; /* the index of its first row after the move */
    int64_t count;
} row_move;

typedef struct round_trip {
    row_move there, back;
} round_trip;

/* Starts zeroed. Close it even if opening it fails. */
typedef struct relocation {
    bool moves; /* some row, on some rank; else nothing more is filled in */
    /* The first goes straight to the other partition. If rank 0 would then hear from many ranks,
       the steps of a tree follow, and vectors take those instead. */
    round_trip *trips;
    int trip_count;
    int64_t room; /* the rows that a vector needs on either way */
} relocation;

/* Both are `starts`, as in numbering.h. Collective. */
sinter_status relocation_open(sinter_context *ctx, const int64_t *from, const int64_t *to,
                              size_t element_bytes, relocation *self);
void relocation_close(relocation *self);

static inline round_trip *direct_trip(const relocation *self) {
    return self->trips;
}

/* Where the rows lie after the move. */
static inline void *moved_rows(const row_move *move, void *room, size_t row_bytes) {
    return (char *)room + (size_t)move->first * row_bytes;
}

/* These two exchange their messages as halo_fill does. The second takes the rows from the own
   place of the direct move back. */
sinter_status relocate(const relocation *self, vector_address vector, size_t element_bytes,
                       void *room);
sinter_status relocate_back(const relocation *self, void *room, size_t element_bytes,
                            vector_address vector);

#endif
