/* Orders one row's entries by column, in linear time. */
#ifndef HOST_IO_ROW_SORT_H
#define HOST_IO_ROW_SORT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct mtx_slot {
    int64_t col;
    int64_t entry; /* its place in the file */
} mtx_slot;

/* Stable, so that repeated entries stay in the file's order. False if memory runs out. */
bool mtx_sort_row(mtx_slot *slots, int64_t count);

#endif
