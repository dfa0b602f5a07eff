/* Arrays in host memory that are freed together. */
#ifndef HOST_CORE_ARENA_H
#define HOST_CORE_ARENA_H

#include "host/core/error.h"

/* Starts zeroed. */
typedef struct arena {
    struct arena_piece *pieces;
} arena;

/* The array is zeroed. `pointer_at` is the address of a pointer of any type. */
sinter_status arena_take(arena *memory, int64_t count, size_t bytes, void *pointer_at);
#define ARENA_TAKE(memory, count, pointer) arena_take(memory, count, sizeof *(pointer), &(pointer))

/* Leaves it ready for use, and passes `status` on, so that it can end the work that it served. */
sinter_status arena_clear(arena *memory, sinter_status status);

#endif
