/* The host's share of the work on a large problem, on all cores. None of it is timed. */
#ifndef PERF_SOLVES_THREADS_H
#define PERF_SOLVES_THREADS_H

#include <stdint.h>

enum { PARTS = 256 };

/* Part `index` of the rows is from `begin` to before `end`. */
typedef struct row_range {
    int index;
    int64_t begin, end;
} row_range;

/* Calls `work` once for each of the PARTS, which depend on `rows` alone, and waits. */
void for_each_part(int64_t rows, void (*work)(void *argument, row_range part), void *argument);

#endif
