#include "host/contract/indices.h"

#include "host/core/shapes.h"

#include <inttypes.h>
#include <stdio.h>

/* For a message: "index k", "index 7" or "axis -2 of '...'". */
typedef struct index_name {
    char text[32];
} index_name;

static index_name name_of(const index_table *table, int label) {
    index_name name;
    snprintf(name.text, sizeof name.text,
             !table->are_letters ? "index %d"
             : label < 0         ? "axis %d of '...'"
                                 : "index %c",
             label);
    return name;
}

/* An input may repeat an index, for a diagonal. The output may not. */
static sinter_status check_repeats(const index_table *table, const view *owner, const int *of,
                                   bool is_output) {
    const int64_t *shape = owner->tensor->shape;
    for (int axis = 0; axis < owner->tensor->rank; ++axis)
        for (int earlier = 0; earlier < axis; ++earlier) {
            if (of[earlier] == of[axis] && is_output)
                return REFUSE("%s is in %s twice", name_of(table, of[axis]).text, owner->name);
            if (of[earlier] == of[axis] && shape[earlier] != shape[axis])
                return REFUSE("%s is both %" PRId64 " and %" PRId64 " in %s, which is %s",
                              name_of(table, of[axis]).text, shape[earlier], shape[axis],
                              owner->name, shape_text_of(owner->tensor).text);
        }
    return SINTER_OK;
}

/* An input's extent of 1 repeats to match the other inputs', but not to match the output's. */
static sinter_status note_index(index_table *table, const view *owner, int label, int64_t extent,
                                bool is_output, int *index) {
    int at = 0;
    while (at < table->count && table->labels[at] != label)
        ++at;
    const bool is_new = at == table->count;
    if (is_new && is_output)
        return REFUSE("%s is in %s, but in no input", name_of(table, label).text, owner->name);
    if (is_new || (table->extents[at] == 1 && !is_output)) {
        table->count += is_new;
        table->labels[at] = label;
        table->owners[at] = owner;
        table->extents[at] = extent;
    }
    const view *first = table->owners[at];
    if (extent != table->extents[at] && (extent != 1 || is_output))
        return REFUSE("%s is %" PRId64 " in %s but %" PRId64 " in %s: %s is %s and %s is %s",
                      name_of(table, label).text, table->extents[at], first->name, extent,
                      owner->name, first->name, shape_text_of(first->tensor).text, owner->name,
                      shape_text_of(owner->tensor).text);
    *index = at;
    return SINTER_OK;
}

sinter_status index_axes(index_table *table, const view *owner, const int *axis_labels,
                         bool is_output, int *indices) {
    TRY(check_repeats(table, owner, axis_labels, is_output));
    for (int axis = 0; axis < owner->tensor->rank; ++axis)
        TRY(note_index(table, owner, axis_labels[axis], owner->tensor->shape[axis], is_output,
                       &indices[axis]));
    return SINTER_OK;
}
