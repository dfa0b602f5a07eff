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

/* Starts zeroed. Close it even if opening it fails. */
typedef struct relocation {
    bool moves; /* some row, on some rank; else nothing more is filled in */
    row_move there, back;
} relocation;

/* Both are `starts`, as in numbering.h. Collective. */
sinter_status relocation_open(sinter_context *ctx, const int64_t *from, const int64_t *to,
                              size_t element_bytes, relocation *self);
void relocation_close(relocation *self);

/* What the room of a move must hold. */
static inline int64_t move_room(const row_move *move) {
    return numbering_size(&move->rows.items);
}

/* Where the rows lie in that room after the move. */
static inline void *moved_rows(const row_move *move, void *room, size_t row_bytes) {
    return (char *)room + (size_t)move->first * row_bytes;
}

/* These two exchange their messages as halo_fill does. The second takes the rows from their place
   in the room of the move back. */
sinter_status relocate(const relocation *self, vector_address vector, size_t element_bytes,
                       void *room);
sinter_status relocate_back(const relocation *self, void *room, size_t element_bytes,
                            vector_address vector);

#endif
