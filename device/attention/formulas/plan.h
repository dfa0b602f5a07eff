/* The plan of an attention, and the formulas that both back ends share. All steps are in bytes.

   A query takes the keys a tile at a time. It keeps its top score so far, and two sums over those
   keys: of the weights exp(score - top), and of the weighted values. When the top rises, both fade
   by the same factor. Their quotient is the result (Milakov and Gimelshein, 2018). */
#ifndef SINTER_DEVICE_ATTENTION_FORMULAS_PLAN_H
#define SINTER_DEVICE_ATTENTION_FORMULAS_PLAN_H

#include "device/common/formulas/divisor.h"

#include <sinter/attention.h>

enum { ATTENTION_Q, ATTENTION_K, ATTENTION_V, ATTENTION_MASK, ATTENTION_Y, ATTENTION_OPERANDS };

/* Kernels count queries and keys in an int, and go a tile past the last. */
enum { ATTENTION_MAX_LENGTH = 1 << 30 };

/* A row is a query, a key or a value. The mask has a row for each query. */
typedef struct attention_matrix {
    char *data; /* NULL for a mask that the call lacks */
    int64_t row_step, column_step;
    int dtype;
} attention_matrix;

typedef struct attention_plan {
    int64_t batches;
    int queries, keys, depth, value_depth;
    float scale;
    bool is_causal;
    void *scratch; /* for the CPU's threads */
    attention_matrix of[ATTENTION_OPERANDS];
    int rank; /* of the batch axes above 1, which are listed innermost first */
    struct {
        fast_count extent;
        int64_t steps[ATTENTION_OPERANDS];
    } axes[SINTER_MAX_RANK - 2];
} attention_plan;

/* The operands of one batch. */
typedef struct attention_batch {
    attention_matrix of[ATTENTION_OPERANDS];
} attention_batch;

SINTER_INLINE attention_batch attention_locate(const attention_plan *plan, int64_t index) {
    attention_batch batch;
    SINTER_UNROLL
    for (int o = 0; o < ATTENTION_OPERANDS; ++o)
        batch.of[o] = plan->of[o];
    SINTER_NO_UNROLL
    for (int axis = 0; axis < plan->rank; ++axis) {
        const int64_t position = take_digit(&index, plan->axes[axis].extent);
        SINTER_UNROLL
        for (int o = 0; o < ATTENTION_OPERANDS; ++o)
            if (plan->of[o].data)
                batch.of[o].data += position * plan->axes[axis].steps[o];
    }
    return batch;
}

/* How many keys are left to a query before the mask. That may be below 0. */
SINTER_INLINE int keys_in_sight(const attention_plan *plan, int query) {
    const int later_queries = plan->queries - 1 - query;
    return plan->is_causal && later_queries > 0 ? plan->keys - later_queries : plan->keys;
}

/* What an element of the mask adds to its score. */
SINTER_INLINE float bias_of(int mask_dtype, float element) {
    const bool is_flag = mask_dtype == SINTER_U8 || mask_dtype == SINTER_I8;
    return !is_flag ? element : element != 0 ? 0 : -INFINITY;
}

/* These two keep NaN from a query that has seen no key. */
SINTER_INLINE float shift_for(float top) {
    return top == -INFINITY ? 0 : top;
}

SINTER_INLINE float share_for(float total_weight) {
    return total_weight == 0 ? 0 : 1 / total_weight;
}

/* See host/backend/operations.h. */
#define ATTENTION_OPERATIONS(PLAIN, HOSTED) PLAIN(attention, attention_plan)

#endif
