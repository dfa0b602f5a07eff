#include "host/einsum/network.h"

#include "host/contract/strategy.h"
#include "host/core/shapes.h"

#include <inttypes.h>
#include <math.h>

/* The indices met so far, and the first tensor that gave each its extent. */
typedef struct index_table {
    int count;
    int labels[8 * sizeof(index_set)];
    const view *owners[8 * sizeof(index_set)];
} index_table;

typedef struct index_name {
    char text[LABEL_NAME_BYTES];
} index_name;

static index_name name_of(int label) {
    static const labels letters = {.are_letters = true};
    index_name name;
    label_name(&letters, label, name.text);
    return name;
}

static sinter_status check_types(int count, const view *views) {
    const sinter_dtype dtype = views->tensor->dtype;
    TRY(type_check(views->name, dtype, TYPES_FROM(SINTER_F16)));
    for (int t = 1; t <= count; ++t)
        if (views[t].tensor->dtype != dtype)
            return REFUSE("%s is %s but %s is %s", views->name, sinter_dtype_name(dtype),
                          views[t].name, sinter_dtype_name(views[t].tensor->dtype));
    if (dtype < SINTER_F32 && count > 2)
        return REFUSE("%s takes at most two inputs, as 16 bits cannot hold the intermediates",
                      sinter_dtype_name(dtype));
    return SINTER_OK;
}

/* An input may repeat an index, for a diagonal. The output may not. */
static sinter_status check_repeats(const view *owner, const int *of, bool is_output) {
    const int64_t *shape = owner->tensor->shape;
    for (int axis = 0; axis < owner->tensor->rank; ++axis)
        for (int earlier = 0; earlier < axis; ++earlier) {
            if (of[earlier] == of[axis] && is_output)
                return REFUSE("%s is in output twice", name_of(of[axis]).text);
            if (of[earlier] == of[axis] && shape[earlier] != shape[axis])
                return REFUSE("%s is both %" PRId64 " and %" PRId64 " in %s, which is %s",
                              name_of(of[axis]).text, shape[earlier], shape[axis], owner->name,
                              shape_text_of(owner->tensor).text);
        }
    return SINTER_OK;
}

/* An input's extent of 1 repeats to match the other inputs', but not to match the output's. */
static sinter_status note_index(network *net, index_table *table, const view *owner, int label,
                                int64_t extent, bool is_output, int *index) {
    int at = 0;
    while (at < table->count && table->labels[at] != label)
        ++at;
    const bool is_new = at == table->count;
    if (is_new && is_output)
        return REFUSE("%s is in output, but in no input", name_of(label).text);
    if (is_new || (net->extents[at] == 1 && !is_output)) {
        table->count += is_new;
        table->labels[at] = label;
        table->owners[at] = owner;
        net->extents[at] = extent;
    }
    const view *first = table->owners[at];
    if (extent != net->extents[at] && (extent != 1 || is_output))
        return REFUSE("%s is %" PRId64 " in %s but %" PRId64 " in %s: %s is %s and %s is %s",
                      name_of(label).text, net->extents[at], first->name, extent, owner->name,
                      first->name, shape_text_of(first->tensor).text, owner->name,
                      shape_text_of(owner->tensor).text);
    *index = at;
    return SINTER_OK;
}

static sinter_status bind_tensor(network *net, index_table *table, const view *owner, const int *of,
                                 indexed_tensor *bound) {
    const sinter_tensor *given = owner->tensor;
    const bool is_output = bound == &net->output;
    TRY(check_repeats(owner, of, is_output));
    *bound = (indexed_tensor){.layout.dtype = given->dtype};
    for (int axis = 0; axis < given->rank; ++axis) {
        int index;
        TRY(note_index(net, table, owner, of[axis], given->shape[axis], is_output, &index));
        if (given->shape[axis] == 1)
            continue;
        const int kept = bound->layout.rank++;
        bound->layout.shape[kept] = given->shape[axis];
        bound->layout.strides[kept] = given->strides[axis];
        bound->indices[kept] = index;
        bound->set |= only_index(index);
    }
    return SINTER_OK;
}

sinter_status network_bind(const char *spec, int count, const view *views, network *net) {
    int of[MOST_INPUTS + 1][SINTER_MAX_RANK];
    bool conjugates[MOST_INPUTS];
    index_table table = {0};
    size_t terms = 1;
    for (const char *at = spec; *at; ++at)
        terms += *at == ',';
    if (terms != (size_t)count)
        return REFUSE("count is %d, but \"%.200s\" is for %zu", count, spec, terms);
    TRY(spec_label_axes(spec, count, views, of, conjugates));
    TRY(check_types(count, views));
    net->count = count;
    for (int t = 0; t < count; ++t) {
        TRY(bind_tensor(net, &table, &views[t], of[t], &net->inputs[t]));
        net->inputs[t].is_conjugated = conjugates[t];
    }
    return bind_tensor(net, &table, &views[count], of[count], &net->output);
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

double intermediate_bytes(const network *net, input_set inputs) {
    if (is_one_input(inputs) || inputs == all_inputs(net))
        return 0;
    const index_set kept = kept_indices(net, inputs);
    if (__builtin_popcountll((uint64_t)kept) + __builtin_popcountll((uint64_t)(kept >> 64)) >
        SINTER_MAX_RANK)
        return INFINITY;
    const double bytes =
        element_count_of(net, kept) * (double)sinter_dtype_size(net->output.layout.dtype);
    return ceil(bytes / WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT;
}
