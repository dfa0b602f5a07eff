/* The reducers' oracle, and one way to call them all. */
#ifndef TESTS_REFERENCE_REDUCERS_H
#define TESTS_REFERENCE_REDUCERS_H

#include "tests/reference/numbers.h"

typedef enum reducer_id {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    MINMAX,
    MIN_LOC,
    MAX_LOC,
    MINMAX_LOC,
    FIRST_NONZERO,
    LAST_NONZERO,
    LOGICAL_AND,
    LOGICAL_OR,
    BITWISE_AND,
    BITWISE_OR,
    REDUCERS
} reducer_id;

enum { MOST_RESULTS = 4 };

#define FOR_EACH_REDUCER(id) for (reducer_id id = SUM; (id) < REDUCERS; ++(id))
#define FOR_EACH_TYPE(dtype) for (sinter_dtype dtype = SINTER_I8; (dtype) <= SINTER_C128; ++(dtype))

const char *reducer_name(reducer_id id);
bool reducer_takes(reducer_id id, sinter_dtype dtype);
bool is_extreme(reducer_id id);
int result_count(reducer_id id);
/* Of the whole-tensor call. */
sinter_dtype result_type(reducer_id id, sinter_dtype dtype, int result);

sinter_status reduce_whole(sinter_context *ctx, reducer_id id, const sinter_tensor *x,
                           void *const *results);
sinter_status reduce_along(sinter_context *ctx, reducer_id id, int axis_count, const int *axes,
                           const sinter_tensor *x, sinter_tensor *const *results);

/* An integer or a real number of any type, exactly. */
long double element_value(sinter_dtype dtype, const void *element);

/* Whether `got`, of type `got_type`, is that result of reducing `length` dense elements. */
bool reducer_agrees(reducer_id id, sinter_dtype dtype, const void *elements, int64_t length,
                    int result, sinter_dtype got_type, const void *got);

#endif
