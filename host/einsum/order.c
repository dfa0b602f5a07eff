#include "host/einsum/order.h"

enum { GREEDY_ATTEMPTS = 128 };

void order_begin(const network *net, order *tree) {
    tree->count = net->count;
    for (int t = 0; t < net->count; ++t) {
        /* A contraction first sums over the indices that only one of its operands has. */
        const input_set alone = (input_set)1 << t;
        const index_set own = net->inputs[t].set;
        const bool is_read_apart = net->count == 1 || kept_indices(net, alone) != own;
        tree->nodes[t] = (order_node){
            .inputs = alone, .cost.operations = is_read_apart ? element_count_of(net, own) : 0};
    }
}

int order_multiply(const network *net, order *tree, int a, int b) {
    const order_node *left = &tree->nodes[a], *right = &tree->nodes[b];
    const input_set inputs = left->inputs | right->inputs;
    const order_cost own = {
        element_count_of(net, kept_indices(net, left->inputs) | kept_indices(net, right->inputs)),
        intermediate_bytes(net, inputs)};
    tree->nodes[tree->count] =
        (order_node){inputs, {a, b}, own.peak_bytes, cost_of_product(left, right, own)};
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

sinter_status order_find(const network *net, double limit, order *tree) {
    if (net->count <= MOST_FOR_EXACT_SEARCH) {
        order_begin(net, tree);
        return order_finish_exactly(net, limit, tree);
    }
    order_greedily(net, limit, 0, tree);
    for (int attempt = 1; attempt < GREEDY_ATTEMPTS; ++attempt) {
        order other;
        order_greedily(net, limit, attempt, &other);
        if (is_cheaper(cost_of_order(&other), cost_of_order(tree), limit))
            *tree = other;
    }
    /* The last products are the largest, and few enough to be chosen again exactly. */
    tree->count -= MOST_FOR_EXACT_SEARCH - 1;
    return order_finish_exactly(net, limit, tree);
}
