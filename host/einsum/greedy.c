/* An order of many operands: again and again, multiply the pair that frees the most memory. */
#include "host/einsum/order.h"

/* A lower tier always wins. */
typedef struct appeal {
    enum { SHARES_AN_INDEX, OUTER_PRODUCT, TOO_LARGE } tier;
    double growth;
} appeal;

typedef struct greedy {
    const network *net;
    double limit;
    double factor_weight; /* how much the factors' sizes count against the product's */
    double noise;
    uint64_t random;
    struct operand {
        int node; /* or -1, once the place is empty */
        input_set inputs;
        index_set kept;
        double size;
    } operands[MOST_INPUTS];
    appeal appeals[MOST_INPUTS][MOST_INPUTS]; /* for places a < b */
} greedy;

/* In [0, 1), from Knuth's linear congruential generator. */
static double next_fraction(greedy *g) {
    g->random = g->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(g->random >> 11) * 0x1p-53;
}

static void rate_pair(greedy *g, int a, int b) {
    const struct operand *left = &g->operands[a], *right = &g->operands[b];
    const input_set inputs = left->inputs | right->inputs;
    const index_set kept = kept_indices(g->net, inputs);
    const double size = element_count_of(g->net, kept);
    const double bytes = size * (double)sinter_dtype_size(dtype_of_product(g->net, inputs));
    const bool shares = left->kept & right->kept & ~g->net->output.set;
    const bool only_scales = kept == left->kept || kept == right->kept;
    g->appeals[a][b] = (appeal){bytes > g->limit        ? TOO_LARGE
                                : shares || only_scales ? SHARES_AN_INDEX
                                                        : OUTER_PRODUCT,
                                size * (1 + g->noise * next_fraction(g)) -
                                    g->factor_weight * (left->size + right->size)};
}

/* Rates it against the operands in the first `places`. */
static void place_operand(greedy *g, const order *tree, int node, int place, int places) {
    const input_set inputs = tree->nodes[node].inputs;
    const index_set kept = kept_indices(g->net, inputs);
    g->operands[place] = (struct operand){node, inputs, kept, element_count_of(g->net, kept)};
    for (int other = 0; other < places; ++other)
        if (other != place && g->operands[other].node >= 0)
            rate_pair(g, other < place ? other : place, other < place ? place : other);
}

static bool appeals_more(appeal a, appeal b) {
    return a.tier != b.tier ? a.tier < b.tier : a.growth < b.growth;
}

/* A product takes the lower place of its factors, so place 0 is never empty. */
static void multiply_best_pair(greedy *g, order *tree) {
    const int places = g->net->count;
    int left = 0, right = 0;
    for (int b = 1; b < places; ++b)
        for (int a = 0; a < b && g->operands[b].node >= 0; ++a)
            if (g->operands[a].node >= 0 &&
                (right == 0 || appeals_more(g->appeals[a][b], g->appeals[left][right])))
                left = a, right = b;
    const int product =
        order_multiply(g->net, tree, g->operands[left].node, g->operands[right].node);
    g->operands[right].node = -1;
    place_operand(g, tree, product, left, places);
}

void order_greedily(const network *net, double limit, int attempt, order *tree) {
    static const double weights[] = {1, 0, 0.25, 4}, noises[] = {0, 0.1, 1, 4};
    const int round = attempt / 4;
    greedy g = {.net = net,
                .limit = limit,
                .factor_weight = weights[attempt % 4],
                .noise = noises[round == 0 ? 0 : 1 + round % 3],
                .random = (uint64_t)attempt};
    order_begin(net, tree);
    for (int t = 0; t < net->count; ++t)
        place_operand(&g, tree, t, t, t);
    for (int pair = 1; pair < net->count; ++pair)
        multiply_best_pair(&g, tree);
}
