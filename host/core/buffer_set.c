#include "host/core/buffer_set.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

/* One set grows at a time, so a buffer's latest set says whether it is a member already. */
sinter_status buffer_set_add(buffer_set *set, buffer *used) {
    if (used->latest_set == set)
        return SINTER_OK;
    if (set->count == set->capacity) {
        const size_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
        buffer **grown = reallocarray(set->members, capacity, sizeof(buffer *));
        if (!grown)
            return OUT_OF_HOST_MEMORY();
        set->members = grown;
        set->capacity = capacity;
    }
    set->members[set->count++] = used;
    used->latest_set = set;
    ++used->references;
    return SINTER_OK;
}

void buffer_set_drop_unconfirmed(sinter_context *ctx, buffer_set *set) {
    while (set->count > set->confirmed) {
        buffer *member = set->members[--set->count];
        if (member->latest_set == set)
            member->latest_set = NULL;
        (void)buffer_release(ctx, member);
    }
}

void buffer_set_free(sinter_context *ctx, buffer_set *set) {
    set->confirmed = 0;
    buffer_set_drop_unconfirmed(ctx, set);
    free(set->members);
}
