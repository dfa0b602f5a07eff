/* Turns an order into contractions, and gives each intermediate its axes and its place. */
#include "host/einsum/plan.h"

/* What is settled for a node before its factors. */
typedef struct booking {
    int first_step;     /* of those that make it */
    int64_t heights[2]; /* of the stacks at the start and at the end, before that step */
    int stack;          /* on which it goes */
} booking;

typedef struct planner {
    sinter_context *ctx;
    const sinter_einsum_options *options;
    const network *net;
    const order *tree;
    sinter_einsum_plan *plan;
    booking bookings[2 * MOST_INPUTS - 1];
    indexed_tensor products[MOST_INPUTS - 1];
} planner;

static int steps_to_make(const order_node *node) {
    return __builtin_popcount(node->inputs) - 1;
}

static void book_factors(planner *p, int node) {
    const order_node *nodes = p->tree->nodes;
    const int *factors = nodes[node].factors;
    const bool swaps = peak_when_first(&nodes[factors[1]], &nodes[factors[0]]) <
                       peak_when_first(&nodes[factors[0]], &nodes[factors[1]]);
    const int first = factors[swaps], second = factors[!swaps];
    booking next = p->bookings[node];
    next.stack = !next.stack;
    p->bookings[first] = next;
    next.first_step += steps_to_make(&nodes[first]);
    next.heights[next.stack] += (int64_t)nodes[first].bytes;
    p->bookings[second] = next;
}

static int step_of(const planner *p, int node) {
    return p->bookings[node].first_step + steps_to_make(&p->tree->nodes[node]) - 1;
}

static tensor_place place_of(const planner *p, int node) {
    const booking *booked = &p->bookings[node];
    if (node < p->net->count || node == p->tree->count - 1)
        return (tensor_place){AMONG_ARGUMENTS, least_of(node, p->net->count)};
    const int64_t height = booked->heights[booked->stack];
    return booked->stack == 0
               ? (tensor_place){FROM_START, height}
               : (tensor_place){FROM_END, height + (int64_t)p->tree->nodes[node].bytes};
}

static const indexed_tensor *tensor_of(const planner *p, int node) {
    return node < p->net->count         ? &p->net->inputs[node]
           : node == p->tree->count - 1 ? &p->net->output
                                        : &p->products[node - p->net->count];
}

static void append_axes(const indexed_tensor *factor, index_set wanted, indexed_tensor *product) {
    for (int axis = 0; axis < factor->layout.rank; ++axis) {
        const index_set index = only_index(factor->indices[axis]);
        if (!(index & wanted & ~product->set))
            continue;
        product->set |= index;
        product->indices[product->layout.rank] = factor->indices[axis];
        product->layout.shape[product->layout.rank++] = factor->layout.shape[axis];
    }
}

/* A dense batch of matrices, with a's axes as rows and b's as columns, as BLAS writes it. */
static void lay_out_product(const indexed_tensor *a, const indexed_tensor *b, index_set kept,
                            indexed_tensor *product) {
    *product = (indexed_tensor){.layout.dtype = a->layout.dtype};
    append_axes(a, kept & b->set, product);
    append_axes(a, kept, product);
    append_axes(b, kept, product);
    uint64_t stride = 1; /* it can wrap only in an empty tensor */
    for (int axis = product->layout.rank - 1; axis >= 0; --axis) {
        product->layout.strides[axis] = (int64_t)stride;
        stride *= (uint64_t)product->layout.shape[axis];
    }
}

/* `heights` are those of the stacks while the step runs. */
static sinter_status plan_contraction(planner *p, const indexed_tensor *const tensors[TENSORS],
                                      const int64_t heights[2], einsum_step *step) {
    labels given = {.conjugates = {tensors[0]->is_conjugated, tensors[1]->is_conjugated}};
    view views[TENSORS];
    for (int t = 0; t < TENSORS; ++t) {
        memcpy(given.of[t], tensors[t]->indices, sizeof given.of[t]);
        TRY(view_measure("an intermediate", &tensors[t]->layout, &views[t]));
    }
    const int64_t held = heights[0] + heights[1];
    const int64_t room = (p->options->workspace_limit - held) & -(int64_t)WORKSPACE_ALIGNMENT;
    sinter_contraction *made = &step->contraction;
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    options.allows_tf32 = p->options->allows_tf32;
    TRY(contraction_make(p->ctx, &options, &given, views, made));
    if (contraction_workspace_bytes(made) > room) {
        memset(made, 0, sizeof *made);
        options.workspace_limit = room;
        TRY(contraction_make(p->ctx, &options, &given, views, made));
    }
    const int64_t own = contraction_workspace_bytes(made);
    const int64_t bytes = held + divide_up(own, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
    if (bytes > p->plan->workspace_bytes)
        p->plan->workspace_bytes = bytes;
    step->own_offset = heights[0];
    return SINTER_OK;
}

static sinter_status plan_product(planner *p, int node) {
    const order_node *product = &p->tree->nodes[node];
    const int count = p->net->count, at = step_of(p, node);
    const int nodes[TENSORS] = {product->factors[0], product->factors[1], node};
    const indexed_tensor *tensors[TENSORS];
    einsum_step *step = &p->plan->steps[at];
    int64_t heights[2] = {p->bookings[node].heights[0], p->bookings[node].heights[1]};
    for (int t = 0; t < TENSORS; ++t) {
        tensors[t] = tensor_of(p, nodes[t]);
        step->places[t] = place_of(p, nodes[t]);
        heights[p->bookings[nodes[t]].stack] += (int64_t)p->tree->nodes[nodes[t]].bytes;
    }
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        p->plan->order[2 * at + t] = nodes[t] < count ? nodes[t] : count + step_of(p, nodes[t]);
    if (node < p->tree->count - 1)
        lay_out_product(tensors[TENSOR_A], tensors[TENSOR_B], kept_indices(p->net, product->inputs),
                        &p->products[node - count]);
    return plan_contraction(p, tensors, heights, step);
}

static sinter_status plan_single_input(planner *p) {
    const indexed_tensor one = {.layout.dtype = p->net->output.layout.dtype};
    einsum_step *step = p->plan->steps;
    step->places[TENSOR_A] = (tensor_place){AMONG_ARGUMENTS, 0};
    step->places[TENSOR_B] = (tensor_place){FROM_START, 0};
    step->places[TENSOR_C] = (tensor_place){AMONG_ARGUMENTS, 1};
    return plan_contraction(p, (const indexed_tensor *[]){p->net->inputs, &one, &p->net->output},
                            (int64_t[]){WORKSPACE_ALIGNMENT, 0}, step);
}

sinter_status einsum_plan_steps(sinter_context *ctx, const sinter_einsum_options *options,
                                const network *net, const order *tree, sinter_einsum_plan *plan) {
    planner p = {.ctx = ctx, .options = options, .net = net, .tree = tree, .plan = plan};
    if (net->count == 1)
        return plan_single_input(&p);
    for (int node = tree->count - 1; node >= net->count; --node)
        book_factors(&p, node);
    for (int node = net->count; node < tree->count; ++node)
        TRY(plan_product(&p, node));
    return SINTER_OK;
}
