#include "host/einsum/network.h"

#include "host/contract/strategy.h"

#include <math.h>

static void append_axis(indexed_tensor *bound, int index, int64_t extent, int64_t stride) {
    sinter_tensor *layout = &bound->layout;
    int at = 0;
    while (at < layout->rank && bound->indices[at] != index)
        ++at;
    layout->rank += at == layout->rank;
    layout->shape[at] = extent;
    layout->strides[at] += stride;
    bound->indices[at] = index;
    bound->set |= only_index(index);
}

static sinter_status bind_tensor(index_table *table, const view *owner, const int *of,
                                 bool is_output, indexed_tensor *bound) {
    const sinter_tensor *given = owner->tensor;
    int indices[SINTER_MAX_RANK];
    TRY(index_axes(table, owner, of, is_output, indices));
    *bound = (indexed_tensor){.layout.dtype = given->dtype};
    for (int axis = 0; axis < given->rank; ++axis)
        if (given->shape[axis] != 1) /* an empty tensor's strides have not been checked */
            append_axis(bound, indices[axis], given->shape[axis],
                        owner->count > 0 ? given->strides[axis] : 0);
    return SINTER_OK;
}

/* Two inputs leave no order to choose, so their contraction sums as it sees fit, which takes no
   workspace if there is none. It never sums 16 bits first, though. */
static input_set find_summed_inputs(const network *net) {
    const bool has_halves = net->inputs->layout.dtype < SINTER_F32;
    input_set summed = 0;
    for (int t = 0; t < net->count && net->count >= (has_halves ? 2 : 3); ++t)
        if (kept_indices(net, (input_set)1 << t) != net->inputs[t].set)
            summed |= (input_set)1 << t;
    return summed;
}

sinter_status network_bind(const plan_request *request, network *net) {
    const int count = request->count;
    const view *views = request->views;
    int of[MOST_INPUTS + 1][SINTER_MAX_RANK];
    bool conjugates[MOST_INPUTS];
    index_table table = {.are_letters = true};
    size_t terms = 1;
    for (const char *at = request->spec; *at; ++at)
        terms += *at == ',';
    if (terms != (size_t)count)
        return REFUSE("count is %d, but \"%.200s\" is for %zu", count, request->spec, terms);
    TRY(spec_label_axes(request->spec, count, views, of, conjugates));
    TRY(check_product_types(count, views));
    net->count = count;
    net->complex_inputs = 0;
    for (int t = 0; t < count; ++t) {
        const bool is_complex = dtype_is_complex(views[t].tensor->dtype);
        TRY(bind_tensor(&table, &views[t], of[t], false, &net->inputs[t]));
        net->inputs[t].is_conjugated = conjugates[t] && is_complex;
        net->complex_inputs |= (input_set)is_complex << t;
    }
    TRY(bind_tensor(&table, &views[count], of[count], true, &net->output));
    memcpy(net->extents, table.extents, sizeof net->extents);
    net->summed_inputs = find_summed_inputs(net);
    return SINTER_OK;
}

index_set kept_indices(const network *net, input_set inputs) {
    index_set inside = 0, outside = net->output.set;
    for (int t = 0; t < net->count; ++t)
        *(inputs >> t & 1 ? &inside : &outside) |= net->inputs[t].set;
    return inside & outside;
}

double element_count_of(const network *net, index_set indices) {
    double count = 1;
    for (int first = 0; indices; indices >>= 64, first += 64)
        for (uint64_t word = (uint64_t)indices; word; word &= word - 1) {
            const int64_t extent = net->extents[first + __builtin_ctzll(word)];
            if (extent == 0) /* not left to the product, which may be infinite by now */
                return 0;
            count *= (double)extent;
        }
    return count;
}

sinter_dtype dtype_of_product(const network *net, input_set inputs) {
    const sinter_dtype output = net->output.layout.dtype;
    if (is_argument(net, inputs))
        return inputs == all_inputs(net) ? output : net->inputs[__builtin_ctz(inputs)].layout.dtype;
    return output < SINTER_F32            ? SINTER_F32
           : inputs & net->complex_inputs ? output
                                          : part_dtype_of(output);
}

double dense_bytes(const network *net, index_set indices, sinter_dtype dtype) {
    const double bytes = element_count_of(net, indices) * (double)sinter_dtype_size(dtype);
    return ceil(bytes / WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
}

double intermediate_bytes(const network *net, input_set inputs) {
    if (is_argument(net, inputs))
        return 0;
    const index_set kept = kept_indices(net, inputs);
    if (__builtin_popcountll((uint64_t)kept) + __builtin_popcountll((uint64_t)(kept >> 64)) >
        SINTER_MAX_RANK)
        return INFINITY;
    return dense_bytes(net, kept, dtype_of_product(net, inputs));
}

bool is_widened(const network *net, input_set left, input_set right, input_set tensor) {
    return dtype_of_product(net, tensor) < SINTER_F32 &&
           !(is_argument(net, left) && is_argument(net, right));
}

double widened_bytes(const network *net, input_set left, input_set right) {
    const input_set tensors[TENSORS] = {left, right, left | right};
    double bytes = 0;
    for (int t = 0; t < TENSORS; ++t)
        if (is_widened(net, left, right, tensors[t]))
            bytes += dense_bytes(net, kept_indices(net, tensors[t]), SINTER_F32);
    return bytes;
}

int64_t bytes_for_number_one(const network *net) {
    return net->count == 1 || net->summed_inputs ? WORKSPACE_ALIGNMENT : 0;
}
