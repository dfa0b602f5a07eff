/* The order in which a network's operands are multiplied, and the searches for a good one. */
#ifndef HOST_EINSUM_ORDER_H
#define HOST_EINSUM_ORDER_H

#include "host/einsum/network.h"

#include <math.h>

enum { MOST_FOR_EXACT_SEARCH = 10 };

typedef struct order_cost {
    double operations;
    double peak_bytes; /* the most that its intermediates take at one time */
} order_cost;

/* An input or its own sum, or the product of two earlier nodes. Its cost includes theirs. */
typedef struct order_node {
    input_set inputs;
    int factors[2];
    double bytes;
    order_cost cost;
} order_node;

/* A tree. The inputs come first, and the last node of a finished one is the output. */
typedef struct order {
    int count;
    order_node nodes[2 * MOST_INPUTS - 1];
} order;

/* One factor is finished before the other is begun, and is held meanwhile. */
static inline double peak_when_first(const order_node *first, const order_node *second) {
    return fmax(first->cost.peak_bytes, first->bytes + second->cost.peak_bytes);
}

/* `own` is the cost of the last multiplication alone: its operations, and the bytes of its result
   and of what it widens. */
static inline order_cost cost_of_product(const order_node *a, const order_node *b, order_cost own) {
    return (order_cost){a->cost.operations + b->cost.operations + own.operations,
                        fmax(fmin(peak_when_first(a, b), peak_when_first(b, a)),
                             a->bytes + b->bytes + own.peak_bytes)};
}

/* Within the limit, operations decide. Past it, memory does, so a refusal can name the least. */
static inline bool is_cheaper(order_cost a, order_cost b, double limit) {
    if (a.peak_bytes != b.peak_bytes && fmax(a.peak_bytes, b.peak_bytes) > limit)
        return a.peak_bytes < b.peak_bytes;
    return a.operations < b.operations;
}

static inline order_cost cost_of_order(const order *tree) {
    return tree->nodes[tree->count - 1].cost;
}

/* order.c */
void order_begin(const network *net, order *tree);
/* Adds the product of two nodes, and returns its number. */
int order_multiply(const network *net, order *tree, int a, int b);
/* Checks and follows the caller's pairs. */
sinter_status order_read(const network *net, const int *pairs, order *tree);
/* If no order is found within the limit, it gives a lean one, whose size would do as a limit. */
sinter_status order_find(const network *net, double limit, order *tree);

/* exact.c. Finishes a tree that has at most MOST_FOR_EXACT_SEARCH operands left. */
sinter_status order_finish_exactly(const network *net, double limit, order *tree);

/* greedy.c. Each `attempt` makes other choices, but the same ones on every run. */
void order_greedily(const network *net, double limit, int attempt, order *tree);

#endif
