#include "host/bsr/shelf.h"

#include "host/core/buffers.h"

#include <string.h>

sinter_status shelf_take(shelf *memory, int64_t count, size_t bytes, void *pointer_at) {
    if (memory->count == SHELF_CAPACITY)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory: a shelf holds %d buffers",
                    SHELF_CAPACITY);
    void **place = &memory->buffers[memory->count];
    TRY(buffer_allocate(memory->ctx, count, bytes, place));
    memcpy(pointer_at, place, sizeof *place);
    ++memory->count;
    memory->bytes += count * (int64_t)bytes;
    return SINTER_OK;
}

sinter_status shelf_clear(shelf *memory, sinter_status status) {
    while (memory->count > 0)
        (void)buffer_free(memory->ctx, memory->buffers[--memory->count]);
    memory->bytes = 0;
    return status;
}
