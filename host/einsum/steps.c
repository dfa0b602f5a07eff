/* Turns an order into contractions, and gives each intermediate its axes and its place. */
#include "host/einsum/plan.h"

#include <inttypes.h>

/* What is settled for a node before its factors. */
typedef struct booking {
    int first_step, first_pair; /* of those that make it; a sum is a step, but no pair */
    int64_t heights[2];         /* of the stacks at the start and at the end, before that step */
    int stack;                  /* on which it goes */
} booking;

typedef struct planner {
    sinter_context *ctx;
    const sinter_einsum_options *options;
    const network *net;
    const order *tree;
    sinter_einsum_plan *plan;
    booking bookings[2 * MOST_INPUTS - 1];
    indexed_tensor intermediates[2 * MOST_INPUTS - 1];
} planner;

static int pairs_to_make(input_set inputs) {
    return __builtin_popcount(inputs) - 1;
}

static int steps_to_make(const network *net, input_set inputs) {
    return pairs_to_make(inputs) + __builtin_popcount(inputs & net->summed_inputs);
}

int einsum_step_count(const network *net) {
    return net->count == 1 ? 1 : steps_to_make(net, all_inputs(net));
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
    next.first_step += steps_to_make(p->net, nodes[first].inputs);
    next.first_pair += pairs_to_make(nodes[first].inputs);
    next.heights[next.stack] += (int64_t)nodes[first].bytes;
    p->bookings[second] = next;
}

static einsum_step *step_of(const planner *p, int node) {
    return &p->plan->steps[p->bookings[node].first_step +
                           steps_to_make(p->net, p->tree->nodes[node].inputs) - 1];
}

static int pair_of(const planner *p, int node) {
    return p->bookings[node].first_pair + pairs_to_make(p->tree->nodes[node].inputs) - 1;
}

static tensor_place place_of(const planner *p, int node) {
    const booking *booked = &p->bookings[node];
    if (is_argument(p->net, p->tree->nodes[node].inputs))
        return (tensor_place){AMONG_ARGUMENTS, least_of(node, p->net->count)};
    const int64_t height = booked->heights[booked->stack];
    return booked->stack == 0
               ? (tensor_place){FROM_START, height}
               : (tensor_place){FROM_END, height + (int64_t)p->tree->nodes[node].bytes};
}

static const indexed_tensor *tensor_of(const planner *p, int node) {
    if (!is_argument(p->net, p->tree->nodes[node].inputs))
        return &p->intermediates[node];
    return node < p->net->count ? &p->net->inputs[node] : &p->net->output;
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
static void lay_out_intermediate(planner *p, int node, const indexed_tensor *a,
                                 const indexed_tensor *b) {
    const input_set inputs = p->tree->nodes[node].inputs;
    const index_set kept = kept_indices(p->net, inputs);
    indexed_tensor *product = &p->intermediates[node];
    *product = (indexed_tensor){.layout.dtype = dtype_of_product(p->net, inputs)};
    append_axes(a, kept & b->set, product);
    append_axes(a, kept, product);
    append_axes(b, kept, product);
    uint64_t stride = 1; /* it can wrap only in an empty tensor */
    for (int axis = product->layout.rank - 1; axis >= 0; --axis) {
        product->layout.strides[axis] = (int64_t)stride;
        stride *= (uint64_t)product->layout.shape[axis];
    }
}

static bool lies_inside(const sinter_tensor *layout, int inner, int outer) {
    const int64_t first = imaxabs(layout->strides[inner]), second = imaxabs(layout->strides[outer]);
    return first != second ? first < second : inner > outer;
}

/* Puts the copy on top of the first stack. Its axes keep their order in memory, so that the
   conversion need not transpose. */
static void widen(const network *net, indexed_tensor *tensor, int64_t *height, stand_in *copy) {
    *copy = (stand_in){true, *height, tensor->layout, tensor->layout};
    copy->packed.dtype = SINTER_F32;
    for (int axis = 0; axis < copy->given.rank; ++axis) {
        uint64_t stride = 1;
        for (int other = 0; other < copy->given.rank; ++other)
            stride *=
                lies_inside(&copy->given, other, axis) ? (uint64_t)copy->given.shape[other] : 1;
        copy->packed.strides[axis] = (int64_t)stride;
    }
    tensor->layout = copy->packed;
    *height += (int64_t)dense_bytes(net, tensor->set, SINTER_F32);
}

/* What its kernels really do, which depends on the sums that it has room to take first. */
static double operations_of(const sinter_contraction *contraction) {
    double operations = (double)product_count(&contraction->problem);
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        if (contraction->early[t].is_used)
            operations += (double)product_count(&contraction->early[t].problem);
    return operations;
}

/* `heights` are those of the stacks while the step runs. */
static sinter_status plan_contraction(planner *p, const indexed_tensor tensors[TENSORS],
                                      const int64_t heights[2], einsum_step *step) {
    labels given = {.conjugates = {tensors[0].is_conjugated, tensors[1].is_conjugated}};
    view views[TENSORS];
    for (int t = 0; t < TENSORS; ++t) {
        memcpy(given.of[t], tensors[t].indices, sizeof given.of[t]);
        TRY(view_measure("an intermediate", &tensors[t].layout, &views[t]));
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
    p->plan->operations += operations_of(made);
    step->own_offset = heights[0];
    return SINTER_OK;
}

static sinter_status plan_product(planner *p, int node) {
    const order_node *all = p->tree->nodes;
    const int count = p->net->count,
              nodes[TENSORS] = {all[node].factors[0], all[node].factors[1], node};
    indexed_tensor tensors[TENSORS];
    einsum_step *step = step_of(p, node);
    int64_t heights[2] = {p->bookings[node].heights[0], p->bookings[node].heights[1]};
    if (node < p->tree->count - 1)
        lay_out_intermediate(p, node, tensor_of(p, nodes[TENSOR_A]), tensor_of(p, nodes[TENSOR_B]));
    for (int t = 0; t < TENSORS; ++t) {
        tensors[t] = *tensor_of(p, nodes[t]);
        step->places[t] = place_of(p, nodes[t]);
        heights[p->bookings[nodes[t]].stack] += (int64_t)all[nodes[t]].bytes;
    }
    for (int t = 0; t < TENSORS; ++t)
        if (is_widened(p->net, all[nodes[TENSOR_A]].inputs, all[nodes[TENSOR_B]].inputs,
                       all[nodes[t]].inputs))
            widen(p->net, &tensors[t], &heights[0], &step->widened[t]);
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        p->plan->order[2 * pair_of(p, node) + t] =
            nodes[t] < count ? nodes[t] : count + pair_of(p, nodes[t]);
    return plan_contraction(p, tensors, heights, step);
}

static indexed_tensor number_one_for(const indexed_tensor *input) {
    return (indexed_tensor){.layout.dtype = input->layout.dtype};
}

static sinter_status plan_own_sum(planner *p, int node) {
    const indexed_tensor *input = &p->net->inputs[node], one = number_one_for(input);
    const booking *booked = &p->bookings[node];
    einsum_step *step = step_of(p, node);
    int64_t heights[2] = {booked->heights[0], booked->heights[1]};
    heights[booked->stack] += (int64_t)p->tree->nodes[node].bytes;
    lay_out_intermediate(p, node, input, &one);
    step->places[TENSOR_A] = (tensor_place){AMONG_ARGUMENTS, node};
    step->places[TENSOR_B] = (tensor_place){FROM_START, 0};
    step->places[TENSOR_C] = place_of(p, node);
    return plan_contraction(p, (indexed_tensor[]){*input, one, p->intermediates[node]}, heights,
                            step);
}

static void plan_lone_copy(const indexed_tensor *input, const indexed_tensor *output,
                           sinter_einsum_plan *plan) {
    plan->may_copy = input->set == output->set && !input->is_conjugated;
    plan->copy_source = output->layout;
    plan->copy_source.dtype = input->layout.dtype;
    for (int axis = 0; axis < output->layout.rank; ++axis)
        for (int own = 0; own < input->layout.rank; ++own)
            if (input->indices[own] == output->indices[axis])
                plan->copy_source.strides[axis] = input->layout.strides[own];
}

static sinter_status plan_single_input(planner *p) {
    const indexed_tensor *input = p->net->inputs, *output = &p->net->output;
    einsum_step *step = p->plan->steps;
    plan_lone_copy(input, output, p->plan);
    step->places[TENSOR_A] = (tensor_place){AMONG_ARGUMENTS, 0};
    step->places[TENSOR_B] = (tensor_place){FROM_START, 0};
    step->places[TENSOR_C] = (tensor_place){AMONG_ARGUMENTS, 1};
    return plan_contraction(p, (indexed_tensor[]){*input, number_one_for(input), *output},
                            p->bookings->heights, step);
}

sinter_status einsum_plan_steps(sinter_context *ctx, const sinter_einsum_options *options,
                                const network *net, const order *tree, sinter_einsum_plan *plan) {
    planner p = {.ctx = ctx, .options = options, .net = net, .tree = tree, .plan = plan};
    p.bookings[tree->count - 1].heights[0] = bytes_for_number_one(net);
    plan->uses_number_one = bytes_for_number_one(net) > 0;
    if (net->count == 1)
        return plan_single_input(&p);
    for (int node = tree->count - 1; node >= net->count; --node)
        book_factors(&p, node);
    for (int node = 0; node < net->count; ++node)
        if (net->summed_inputs >> node & 1)
            TRY(plan_own_sum(&p, node));
    for (int node = net->count; node < tree->count; ++node)
        TRY(plan_product(&p, node));
    return SINTER_OK;
}
