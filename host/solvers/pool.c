#include "host/solvers/pool.h"

#include "host/core/buffers.h"
#include "host/solvers/steps.h"

#include <stdlib.h>

typedef struct pool_piece {
    struct pool_piece *next;
    void *buffer, *state; /* either may be NULL */
    max_align_t host[];
} pool_piece;

static sinter_status add_piece(pool *memory, size_t host_bytes) {
    pool_piece *piece = calloc(1, sizeof *piece + host_bytes);
    if (!piece)
        return OUT_OF_HOST_MEMORY();
    piece->next = memory->pieces;
    memory->pieces = piece;
    return SINTER_OK;
}

sinter_status pool_take_host(pool *memory, size_t bytes, void **data) {
    TRY(add_piece(memory, bytes));
    *data = memory->pieces->host;
    return SINTER_OK;
}

sinter_status pool_take_buffer(pool *memory, int64_t count, size_t bytes, void **buffer) {
    TRY(add_piece(memory, 0));
    TRY(buffer_allocate(memory->run->ctx, count, bytes, buffer));
    memory->pieces->buffer = *buffer;
    return SINTER_OK;
}

sinter_status pool_take_state(pool *memory, size_t bytes, void **state) {
    TRY(add_piece(memory, 0));
    TRY(memory->run->table->take_state(memory->run, 1, bytes, state));
    memory->pieces->state = *state;
    return SINTER_OK;
}

sinter_status pool_take_vector(pool *memory, sinter_tensor *vector) {
    const int64_t *margins = memory->run->margins;
    const size_t bytes = sinter_dtype_size(memory->dtype);
    sinter_tensor whole =
        sinter_vector(NULL, memory->dtype, margins[0] + memory->rows + margins[1]);
    TRY(pool_take_buffer(memory, whole.shape[0], bytes, &whole.data));
    *vector =
        sinter_vector((char *)whole.data + (size_t)margins[0] * bytes, memory->dtype, memory->rows);
    return step_fill(memory->run, 0, &whole);
}

void pool_release(pool *memory) {
    while (memory->pieces) {
        pool_piece *piece = memory->pieces;
        memory->pieces = piece->next;
        (void)buffer_free(memory->run->ctx, piece->buffer);
        memory->run->table->free_state(memory->run, piece->state);
        free(piece);
    }
}
