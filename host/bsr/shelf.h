/* A few buffers of the context's memory that are freed together. */
#ifndef HOST_BSR_SHELF_H
#define HOST_BSR_SHELF_H

#include "host/core/context.h"

enum { SHELF_CAPACITY = 20 };

/* Starts with only its context set. */
typedef struct shelf {
    sinter_context *ctx;
    int count;
    int64_t bytes;
    void *buffers[SHELF_CAPACITY];
} shelf;

/* `pointer_at` is the address of a pointer of any type. */
sinter_status shelf_take(shelf *memory, int64_t count, size_t bytes, void *pointer_at);
#define SHELF_TAKE(memory, count, pointer) shelf_take(memory, count, sizeof *(pointer), &(pointer))

/* Leaves it ready for use, and passes `status` on, so that it can end the work that it served. */
sinter_status shelf_clear(shelf *memory, sinter_status status);

#endif
