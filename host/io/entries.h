/* The lines of data, checked one by one and kept in the file's order. */
#ifndef HOST_IO_ENTRIES_H
#define HOST_IO_ENTRIES_H

#include "host/io/header.h"

typedef struct mtx_position {
    int64_t row, col; /* from 0 */
    int64_t line;     /* for faults that show only once the entries are sorted */
} mtx_position;

typedef struct mtx_entries {
    int64_t count, capacity;
    mtx_position *positions;
    double *values; /* mtx_parts() for each */
} mtx_entries;

/* Reads to the end of the file. Memory grows with what is read, not with what the header claims.
   `entries` starts zeroed; free it even if this fails. */
sinter_status mtx_read_entries(mtx_source *source, const mtx_header *header, mtx_entries *entries);
void mtx_free_entries(mtx_entries *entries);

#endif
