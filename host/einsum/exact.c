/* The best order of a few operands, by dynamic programming over their subsets. Under a limit on
   memory the cheapest way to a subset may not be part of the best whole, so each subset keeps every
   way that no other beats in both operations and memory. */
#include "host/einsum/order.h"

#include <stdlib.h>

enum { SUBSETS = 1 << MOST_FOR_EXACT_SEARCH };

typedef struct search {
    /* Each way is a node, whose factors are earlier ways. The first are the operands themselves. */
    order_node *ways;
    int way_count, capacity;
    int operand_count, operands[MOST_FOR_EXACT_SEARCH]; /* their numbers in the tree */
    struct subset {
        input_set inputs;
        int first_way, end_way;
        index_set kept;
    } subsets[SUBSETS];
} search;

static bool is_no_worse(order_cost a, order_cost b) {
    return a.operations <= b.operations && a.peak_bytes <= b.peak_bytes;
}

/* Its rivals are the ways from `first` on. */
static sinter_status offer_way(search *s, int first, const order_node *way) {
    for (int w = first; w < s->way_count; ++w)
        if (is_no_worse(s->ways[w].cost, way->cost))
            return SINTER_OK;
    for (int w = s->way_count - 1; w >= first; --w)
        if (is_no_worse(way->cost, s->ways[w].cost))
            s->ways[w] = s->ways[--s->way_count];
    if (s->way_count == s->capacity) {
        order_node *more = realloc(s->ways, 2 * (size_t)s->capacity * sizeof *more);
        if (!more)
            return OUT_OF_HOST_MEMORY();
        s->ways = more;
        s->capacity *= 2;
    }
    s->ways[s->way_count++] = *way;
    return SINTER_OK;
}

static sinter_status take_operands(const network *net, const order *tree, search *s) {
    uint64_t used = 0;
    for (int n = net->count; n < tree->count; ++n)
        used |= UINT64_C(1) << tree->nodes[n].factors[0] | UINT64_C(1) << tree->nodes[n].factors[1];
    for (int n = 0; n < tree->count; ++n) {
        if (used >> n & 1)
            continue;
        const int way = s->operand_count++;
        const input_set inputs = tree->nodes[n].inputs;
        s->operands[way] = n;
        s->subsets[1 << way] = (struct subset){inputs, way, way + 1, kept_indices(net, inputs)};
        TRY(offer_way(s, way, &tree->nodes[n]));
    }
    return SINTER_OK;
}

static sinter_status find_ways(const network *net, search *s, int subset) {
    const int lowest = subset & -subset, others = subset - lowest, first = s->way_count;
    const input_set inputs = s->subsets[lowest].inputs | s->subsets[others].inputs;
    const double bytes = intermediate_bytes(net, inputs);
    for (int part = others; part > 0; part = (part - 1) & others) {
        const struct subset *left = &s->subsets[subset - part], *right = &s->subsets[part];
        const order_cost own = {element_count_of(net, left->kept | right->kept),
                                bytes + widened_bytes(net, left->inputs, right->inputs)};
        for (int a = left->first_way; a < left->end_way; ++a)
            for (int b = right->first_way; b < right->end_way; ++b) {
                const order_cost cost = cost_of_product(&s->ways[a], &s->ways[b], own);
                TRY(offer_way(s, first, &(order_node){inputs, {a, b}, bytes, cost}));
            }
    }
    s->subsets[subset] = (struct subset){inputs, first, s->way_count, kept_indices(net, inputs)};
    return SINTER_OK;
}

/* Lists the way's nodes from the top down, and adds them to the tree from the bottom up. */
static void follow_way(const network *net, const search *s, int last, order *tree) {
    struct {
        int way, first_factor, node;
    } list[2 * MOST_FOR_EXACT_SEARCH - 1] = {{.way = last}};
    int count = 1;
    for (int at = 0; at < count; ++at) {
        list[at].first_factor = count;
        for (int f = 0; f < 2 && list[at].way >= s->operand_count; ++f)
            list[count++].way = s->ways[list[at].way].factors[f];
    }
    for (int at = count - 1; at >= 0; --at) {
        const int factor = list[at].first_factor;
        list[at].node = list[at].way < s->operand_count
                            ? s->operands[list[at].way]
                            : order_multiply(net, tree, list[factor].node, list[factor + 1].node);
    }
}

static sinter_status finish(const network *net, double limit, search *s, order *tree) {
    s->capacity = SUBSETS;
    s->ways = calloc(SUBSETS, sizeof *s->ways);
    if (!s->ways)
        return OUT_OF_HOST_MEMORY();
    TRY(take_operands(net, tree, s));
    const int whole = (1 << s->operand_count) - 1;
    for (int subset = 1; subset <= whole; ++subset)
        if (subset & (subset - 1))
            TRY(find_ways(net, s, subset));
    int best = s->subsets[whole].first_way;
    for (int w = best + 1; w < s->subsets[whole].end_way; ++w)
        if (is_cheaper(s->ways[w].cost, s->ways[best].cost, limit))
            best = w;
    follow_way(net, s, best, tree);
    return SINTER_OK;
}

sinter_status order_finish_exactly(const network *net, double limit, order *tree) {
    search *s = calloc(1, sizeof *s);
    if (!s)
        return OUT_OF_HOST_MEMORY();
    const sinter_status status = finish(net, limit, s, tree);
    free(s->ways);
    free(s);
    return status;
}
