#include "host/core/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct arena_piece {
    struct arena_piece *next;
    max_align_t data[];
} arena_piece;

sinter_status arena_take(arena *memory, int64_t count, size_t bytes, void *pointer_at) {
    arena_piece *piece = calloc(1, sizeof *piece + (size_t)count * bytes);
    if (!piece)
        return OUT_OF_HOST_MEMORY();
    const void *data = piece->data;
    memcpy(pointer_at, &data, sizeof data);
    piece->next = memory->pieces;
    memory->pieces = piece;
    return SINTER_OK;
}

sinter_status arena_clear(arena *memory, sinter_status status) {
    while (memory->pieces) {
        arena_piece *piece = memory->pieces;
        memory->pieces = piece->next;
        free(piece);
    }
    return status;
}
