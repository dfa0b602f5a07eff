/* The reducers' public functions. */
#include "host/reducers/reducer.h"

#include <sinter/reducers.h>

/* The arguments after `reducer` initialize the call's results, in the order of its answer. */
#define WHOLE(reducer, ...) \
    RETURN_CALL(ctx, reducer_run(ctx, &(reducer_call){reducer, x, .pointers = {__VA_ARGS__}}))
#define ALONG(reducer, ...)                                                                   \
    RETURN_CALL(ctx, reducer_run(ctx, &(reducer_call){reducer, x, .along_axes = true,         \
                                                      .axis_count = axis_count, .axes = axes, \
                                                      .tensors = {__VA_ARGS__}}))
#define ALONG_PARAMETERS \
    sinter_context *ctx, int axis_count, const int *axes, const sinter_tensor *x

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types
#define WITH_ONE_RESULT(name, reducer, type, result)                                         \
    sinter_status sinter_##name(sinter_context *ctx, const sinter_tensor *x, type *result) { \
        WHOLE(reducer, result);                                                              \
    }                                                                                        \
    sinter_status sinter_##name##_along(ALONG_PARAMETERS, sinter_tensor *result) {           \
        ALONG(reducer, result);                                                              \
    }
#define WITH_VALUE_AND_INDEX(name, reducer)                                               \
    sinter_status sinter_##name(sinter_context *ctx, const sinter_tensor *x, void *value, \
                                int64_t *index) {                                         \
        WHOLE(reducer, value, index);                                                     \
    }                                                                                     \
    sinter_status sinter_##name##_along(ALONG_PARAMETERS, sinter_tensor *value,           \
                                        sinter_tensor *index) {                           \
        ALONG(reducer, value, index);                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

WITH_ONE_RESULT(sum, REDUCER_SUM, void, result)
WITH_ONE_RESULT(product, REDUCER_PRODUCT, void, result)
WITH_ONE_RESULT(min, REDUCER_MIN, void, value)
WITH_ONE_RESULT(max, REDUCER_MAX, void, value)
WITH_VALUE_AND_INDEX(min_loc, REDUCER_MIN_LOC)
WITH_VALUE_AND_INDEX(max_loc, REDUCER_MAX_LOC)
WITH_ONE_RESULT(first_nonzero, REDUCER_FIRST_NONZERO, int64_t, index)
WITH_ONE_RESULT(last_nonzero, REDUCER_LAST_NONZERO, int64_t, index)
WITH_ONE_RESULT(logical_and, REDUCER_LOGICAL_AND, bool, result)
WITH_ONE_RESULT(logical_or, REDUCER_LOGICAL_OR, bool, result)
WITH_ONE_RESULT(bitwise_and, REDUCER_BITWISE_AND, void, result)
WITH_ONE_RESULT(bitwise_or, REDUCER_BITWISE_OR, void, result)

sinter_status sinter_minmax(sinter_context *ctx, const sinter_tensor *x, void *min, void *max) {
    WHOLE(REDUCER_MINMAX_LOC, min, NULL, max, NULL);
}

sinter_status sinter_minmax_along(ALONG_PARAMETERS, sinter_tensor *min, sinter_tensor *max) {
    ALONG(REDUCER_MINMAX_LOC, min, NULL, max, NULL);
}

sinter_status sinter_minmax_loc(sinter_context *ctx, const sinter_tensor *x, void *min,
                                int64_t *min_index, void *max, int64_t *max_index) {
    WHOLE(REDUCER_MINMAX_LOC, min, min_index, max, max_index);
}

sinter_status sinter_minmax_loc_along(ALONG_PARAMETERS, sinter_tensor *min,
                                      sinter_tensor *min_index, sinter_tensor *max,
                                      sinter_tensor *max_index) {
    ALONG(REDUCER_MINMAX_LOC, min, min_index, max, max_index);
}
