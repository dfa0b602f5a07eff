/* A copy as plain data. It is cut into tiles of one size: where an extent is no multiple of the
   tile's, the last tile moves back and writes some elements a second time. So only the transposing
   kernel, which cuts its own tiles, has partial ones. All strides count bytes. */
#ifndef SINTER_DEVICE_SLICE_FORMULAS_PLAN_H
#define SINTER_DEVICE_SLICE_FORMULAS_PLAN_H

#include "device/common/formulas/divisor.h"
#include "device/slice/formulas/gather.h"

#include <sinter/tensor.h>

enum {
    COPY_CHUNK = 16,  /* bytes in the widest access */
    COPY_WORD = 4,    /* bytes that a lane of the transposing kernel reads, at the least */
    COPY_SECTOR = 32, /* a GPU is slow to write only some bytes of one */
    COPY_THREADS = 256,
    COPY_DEPTH = 4, /* items that a thread of the direct and the row kernel has in flight */
    COPY_TILE_AXES = 12,
    /* A tensor's axes and the one within an element, the tile's once more, and a few that are cut.
     */
    COPY_AXES = 33 + COPY_TILE_AXES + 7,
    COPY_RUN_BYTES = 512, /* the longest run that the staged kernel writes: a chunk for each lane */
    COPY_CONVERTED_AT_ONCE = 4,
};

/* Index i stands for the position min(i step, last). */
typedef struct copy_axis {
    divisor count;
    uint32_t step;
    int64_t last, from, to;
} copy_axis;

/* Some of a plan's axes, innermost first, and the product of their counts. */
typedef struct copy_walk {
    int first, rank;
    uint32_t count;
} copy_walk;

typedef enum copy_kernel {
    COPY_DIRECT,     /* `items` are units */
    COPY_CONVERTING, /* `items` are one real number, or COPY_CONVERTED_AT_ONCE aligned ones */
    COPY_PROMOTING,  /* `items` are one element, or COPY_PROMOTED_AT_ONCE aligned ones */
    COPY_ROWS,       /* `items` are contiguous runs at any alignment, along at most one axis */
    COPY_STAGED,     /* `items` are runs of the source, and their `to` is in shared memory */
    COPY_TRANSPOSING /* `tiles` are whole matrices, and there are no `items` */
} copy_kernel;

/* A promotion takes integers to a floating type, or real numbers to complex ones. An item of it
   writes at most a chunk, so that a warp's stores leave no gaps. */
#define COPY_PROMOTED_AT_ONCE(to_bytes) \
    ((to_bytes) <= 4 ? (int)COPY_CONVERTED_AT_ONCE : COPY_CHUNK / (int)(to_bytes))

/* The elements along a side of the transposing kernel's tile: at least a word for each lane. */
#define COPY_TILE_SIDE(element_bytes) ((element_bytes) == 1 ? 128 : 64)

enum { REAL_TYPES = SINTER_F64 - SINTER_F16 + 1 };

typedef struct copy_plan {
    copy_kernel kernel;
    int unit; /* bytes that move together, or numbers when converting or promoting */
    sinter_dtype from_type, to_type; /* COPY_CONVERTING has those of a complex number's parts */
    const char *from;
    char *to;
    const char *low, *high; /* around the source, and no load leaves them */
    copy_walk tiles, items;
    int run_bytes;      /* of an item that is a run */
    divisor run_chunks; /* the most aligned chunks that it can touch */

    /* The staged kernel writes one contiguous run `along` for each position `across`. In both,
       `from` is in shared memory. */
    copy_walk along, across;
    divisor lanes; /* threads for each such run */
    int runs_at_once;
    int run_low; /* where a source run begins, from its first element */
    int stage_bytes;
    bool rotates; /* lanes read neighbouring chunks of the stage, so they must not go in step */

    /* The transposing kernel's matrices have a row for each position `along`, and a column for each
       `across`. Rows are contiguous in the source, and columns in the destination. */
    divisor row_tiles, column_tiles; /* in one matrix */
    int tile_columns; /* the tile's side, less one word if rows may begin within a word */
    int rows_above;   /* a tile also reads these, so that it can begin each column at a sector */
    copy_axis axes[COPY_AXES];
} copy_plan;

typedef struct copy_offsets {
    int64_t from, to;
} copy_offsets;

/* Takes one axis's digit off *index, and moves `at` along it. */
SINTER_INLINE void copy_advance(const copy_axis *axis, uint32_t *index, copy_offsets *at) {
    const uint32_t outer = quotient(*index, axis->count);
    const int64_t wanted = (int64_t)((uint64_t)(*index - outer * axis->count.value) * axis->step);
    const int64_t position = wanted < axis->last ? wanted : axis->last;
    at->from += position * axis->from;
    at->to += position * axis->to;
    *index = outer;
}

SINTER_INLINE copy_offsets copy_locate(const copy_plan *plan, copy_walk walk, uint32_t index) {
    copy_offsets at = {0, 0};
    SINTER_NO_UNROLL
    for (int axis = walk.first; axis < walk.first + walk.rank; ++axis)
        copy_advance(&plan->axes[axis], &index, &at);
    return at;
}

/* See host/backend/operations.h. */
#define SLICE_OPERATIONS(PLAIN, HOSTED) \
    PLAIN(copy, copy_plan)              \
    PLAIN(gather, gather_plan)

#endif
