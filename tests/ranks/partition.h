/* Ways to divide a vector, or a matrix's rows, among ranks. */
#ifndef TESTS_RANKS_PARTITION_H
#define TESTS_RANKS_PARTITION_H

#include "tests/support/matrices.h"

enum { MOST_RANKS = 256 };

typedef enum split { EVEN, UNEVEN, FIRST_EMPTY, SECOND_EMPTY, ONLY_SECOND, SPLITS } split;

#define FOR_EACH_SPLIT(kind) for (split kind = EVEN; (kind) < SPLITS; ++(kind))
#define FOR_EVERY_METHOD(method) \
    for (sinter_method method = SINTER_CG; (method) < SINTER_METHOD_AUTO; ++(method))

typedef struct part {
    int64_t first, count;
} part;

part part_for(split kind, int64_t length, int rank, int ranks);

/* A copy of some rows, with all the columns. */
host_matrix rows_of(const host_matrix *a, part rows);

/* sinter_csr_create_partitioned, on these rows of `a`. */
sinter_status create_rows(sinter_context *ctx, const host_matrix *a, part rows,
                          sinter_dtype index_dtype, sinter_csr **matrix);

#endif
