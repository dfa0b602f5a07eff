#include "host/core/buffers.h"

#include "host/core/events.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

/* A spare byte keeps other memory from starting at a buffer's end, so a result that is one slot too
   far can be refused. A large buffer has none, because it could cost a whole page of the pool. */
enum { LARGE_BUFFER_BYTES = 1 << 20 };

static size_t backing_bytes(const buffer *record) {
    return (size_t)record->bytes + (record->bytes < LARGE_BUFFER_BYTES);
}

/* Every operand of every call is looked up, so the key is the bare pointer. */
static int pointer_against_buffer(const void *pointer, const void *node) {
    const buffer *record = node;
    if ((uintptr_t)pointer < (uintptr_t)record->data)
        return -1;
    return (uintptr_t)pointer - (uintptr_t)record->data >= backing_bytes(record);
}

/* Buffers never overlap, so their starts order them. */
static int by_address(const void *a, const void *b) {
    return pointer_against_buffer(((const buffer *)a)->data, b);
}

/* Most operands begin where their buffer does, and a hash of that spares them the tree. */
static size_t slot_of(const void *start) {
    return ((uintptr_t)start * UINT64_C(0x9e3779b97f4a7c15) >> 48) % BUFFER_SLOTS;
}

buffer *buffer_around(const sinter_context *ctx, const void *pointer) {
    buffer *likely = ctx->buffers_by_start[slot_of(pointer)];
    if (likely && likely->data == pointer)
        return likely;
    buffer *const *node = tfind(pointer, &ctx->buffers, pointer_against_buffer);
    return node ? *node : NULL;
}

sinter_status buffer_allocate(sinter_context *ctx, int64_t count, size_t element_bytes,
                              void **data) {
    buffer fresh = {.references = 1};
    if (__builtin_mul_overflow(count, element_bytes, &fresh.bytes))
        return FAIL(SINTER_OUT_OF_MEMORY,
                    "out of memory: %" PRId64 " elements of %zu bytes overflow 64 bits", count,
                    element_bytes);
    TRY(ctx->backend->allocate(ctx, backing_bytes(&fresh), &fresh.data));
    buffer *record = malloc(sizeof *record);
    if (record)
        *record = fresh;
    if (!record || !tsearch(record, &ctx->buffers, by_address)) {
        free(record);
        (void)ctx->backend->release(ctx, fresh.data, backing_bytes(&fresh));
        return OUT_OF_HOST_MEMORY();
    }
    ctx->buffers_by_start[slot_of(fresh.data)] = record;
    sinter_memory_usage *usage = &ctx->usage;
    usage->bytes_in_use += fresh.bytes;
    if (usage->bytes_in_use > usage->peak_bytes)
        usage->peak_bytes = usage->bytes_in_use;
    ++usage->allocations;
    *data = fresh.data;
    announce_event(ctx, (sinter_event){.kind = SINTER_EVENT_BUFFER_ALLOCATED,
                                       .data = fresh.data,
                                       .bytes = fresh.bytes});
    return SINTER_OK;
}

buffer *buffer_retain(const sinter_context *ctx, const void *pointer) {
    buffer *record = buffer_around(ctx, pointer);
    if (record)
        ++record->references;
    return record;
}

sinter_status buffer_release(sinter_context *ctx, buffer *record) {
    if (!record || --record->references > 0)
        return SINTER_OK;
    void *data = record->data;
    const sinter_status status = ctx->backend->release(ctx, data, backing_bytes(record));
    ctx->usage.bytes_in_use -= record->bytes;
    announce_event(
        ctx,
        (sinter_event){.kind = SINTER_EVENT_BUFFER_FREED, .data = data, .bytes = record->bytes});
    if (ctx->buffers_by_start[slot_of(data)] == record)
        ctx->buffers_by_start[slot_of(data)] = NULL;
    tdelete(record, &ctx->buffers, by_address);
    free(record);
    return status;
}

sinter_status buffer_free(sinter_context *ctx, void *data) {
    return buffer_release(ctx, buffer_around(ctx, data));
}

void buffer_free_all(sinter_context *ctx) {
    while (ctx->buffers) /* a tree's node begins with its key */
        (void)buffer_release(ctx, *(buffer **)ctx->buffers);
}
