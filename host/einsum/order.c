#include "host/einsum/order.h"

enum { GREEDY_ATTEMPTS = 128 };

void order_begin(const network *net, order *tree) {
    tree->count = net->count;
    for (int t = 0; t < net->count; ++t) {
        const input_set alone = (input_set)1 << t;
        const double operations =
            alone & net->summed_inputs ? element_count_of(net, net->inputs[t].set) : 0;
        const double bytes = intermediate_bytes(net, alone);
        tree->nodes[t] = (order_node){.inputs = alone, .bytes = bytes, .cost = {operations, bytes}};
    }
}

int order_multiply(const network *net, order *tree, int a, int b) {
    const order_node *left = &tree->nodes[a], *right = &tree->nodes[b];
    const input_set inputs = left->inputs | right->inputs;
    const double bytes = intermediate_bytes(net, inputs);
    const order_cost own = {
        element_count_of(net, kept_indices(net, left->inputs) | kept_indices(net, right->inputs)),
        bytes + widened_bytes(net, left->inputs, right->inputs)};
    tree->nodes[tree->count] =
        (order_node){inputs, {a, b}, bytes, cost_of_product(left, right, own)};
    return tree->count++;
}

sinter_status order_read(const network *net, const int *pairs, order *tree) {
    uint64_t used = 0;
    order_begin(net, tree);
    for (int at = 0; at < 2 * (net->count - 1); ++at) {
        if (pairs[at] < 0 || pairs[at] >= tree->count)
            return REFUSE("options->order[%d] is %d, but the operands so far are 0 to %d", at,
                          pairs[at], tree->count - 1);
        if (used >> pairs[at] & 1)
            return REFUSE("options->order[%d] uses operand %d a second time", at, pairs[at]);
        used |= UINT64_C(1) << pairs[at];
        if (at % 2)
            order_multiply(net, tree, pairs[at - 1], pairs[at]);
    }
    return SINTER_OK;
}

/* Leaves the last products undone. They are the largest, and few enough to be chosen exactly. */
static void begin_greedily(const network *net, double largest_product, double limit, order *tree) {
    order_greedily(net, largest_product, 0, tree);
    for (int attempt = 1; attempt < GREEDY_ATTEMPTS; ++attempt) {
        order other;
        order_greedily(net, largest_product, attempt, &other);
        if (is_cheaper(cost_of_order(&other), cost_of_order(tree), limit))
            *tree = other;
    }
    tree->count -= MOST_FOR_EXACT_SEARCH - 1;
}

sinter_status order_find(const network *net, double limit, order *tree) {
    if (net->count <= MOST_FOR_EXACT_SEARCH) {
        order_begin(net, tree);
        return order_finish_exactly(net, limit, tree);
    }
    begin_greedily(net, limit, limit, tree);
    TRY(order_finish_exactly(net, limit, tree));
    if (cost_of_order(tree).peak_bytes <= limit)
        return SINTER_OK;
    /* This search for a lean order does not depend on the limit. So if a refusal names its size, a
       call with that limit finds it again. */
    begin_greedily(net, INFINITY, 0, tree);
    return order_finish_exactly(net, limit, tree);
}
