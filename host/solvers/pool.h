/* Memory that is taken piece by piece, and released at once. */
#ifndef HOST_SOLVERS_POOL_H
#define HOST_SOLVERS_POOL_H

#include "host/solvers/executor.h"

/* Starts with its first three fields set. */
typedef struct pool {
    executor *run;
    sinter_dtype dtype; /* of its vectors */
    int64_t rows;
    struct pool_piece *pieces;
} pool;

/* An empty pool for the same vectors. */
static inline pool pool_like(const pool *other) {
    return (pool){other->run, other->dtype, other->rows, NULL};
}

/* With the executor's margins. Zeroed, because a callback may read it before a method has written
 * it. */
sinter_status pool_take_vector(pool *memory, sinter_tensor *vector);
/* In the context's memory. */
sinter_status pool_take_buffer(pool *memory, int64_t count, size_t bytes, void **buffer);
/* In the executor's state. */
sinter_status pool_take_state(pool *memory, size_t bytes, void **state);
/* In host memory, and zeroed. */
sinter_status pool_take_host(pool *memory, size_t bytes, void **data);

/* Leaves it empty, and ready for use. */
void pool_release(pool *memory);

#endif
