/* The AVX2 loops that take a batch of rows to a word of the answer for each. */
#ifndef HOST_CPU_REDUCERS_ROW_LOOPS_H
#define HOST_CPU_REDUCERS_ROW_LOOPS_H

#include "device/reducers/formulas/order.h"

enum {
    VECTOR_BYTES = 32,
    ROW_GROUP = 4,               /* rows whose sums share a vector of doubles */
    BATCH_ROWS = 32 * ROW_GROUP, /* at most */
    LONGEST_ROW = 1 << 15,       /* in elements */
};

/* A vector that ends where a row does can be read, even if the row is shorter. */
typedef struct row_batch {
    const char *first;
    int64_t step; /* in bytes */
    int count, length;
} row_batch;

void sum_integer_rows(const reducer_method *method, row_batch rows, uint64_t *sums);
void sum_real_rows(const reducer_method *method, const reducer_order *order, row_batch rows,
                   uint64_t *sums);

/* `flip` is as in a method. `indices` may be NULL. */
void find_row_extremes(const reducer_method *method, uint64_t flip, row_batch rows,
                       uint64_t *values, uint64_t *indices);

#endif
