#include "host/ranks/numbering.h"

#include <stdlib.h>
#include <string.h>

/* Neighbouring rows have much the same columns, so a short memory spares most sorting and
   searching. */
enum { RECENT_BITS = 11, RECENT_LABELS = 1 << RECENT_BITS };

static uint32_t recent_slot(int32_t label) {
    return (uint32_t)label * 0x9e3779b1U >> (32 - RECENT_BITS);
}

static int by_value(const void *a, const void *b) {
    const int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

/* How many of the rising numbers are below `value`. */
static int64_t count_below(const int64_t *numbers, int64_t count, int64_t value) {
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = low + (count - low) / 2;
        if (numbers[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

int64_t numbering_index(const numbering *items, int64_t label) {
    if (numbering_owns(items, label))
        return label - items->first + items->below;
    const int64_t ghosts = items->below + items->above;
    const int64_t place = count_below(items->ghosts, ghosts, label);
    if (place == ghosts || items->ghosts[place] != label)
        return -1;
    return place < items->below ? place : place + items->own;
}

int owner_of(const int64_t *starts, int ranks, int64_t label) {
    return (int)count_below(starts, ranks, label + 1) - 1;
}

static bool are_sorted(const int64_t *labels, int64_t count) {
    for (int64_t i = 1; i < count; ++i)
        if (labels[i - 1] > labels[i])
            return false;
    return true;
}

void numbering_set_ghosts(numbering *items, int64_t *labels, int64_t count) {
    int64_t kept = 0;
    if (!are_sorted(labels, count))
        qsort(labels, (size_t)count, sizeof *labels, by_value);
    for (int64_t i = 0; i < count; ++i)
        if (kept == 0 || labels[i] != labels[kept - 1])
            labels[kept++] = labels[i];
    items->ghosts = labels;
    items->below = count_below(labels, kept, items->first);
    items->above = kept - items->below;
}

/* Counts the labels that may be new, and lists them too if it is given room. */
static int64_t list_strangers(const numbering *items, const int32_t *labels, int64_t count,
                              int64_t *strangers) {
    int32_t recent[RECENT_LABELS];
    int64_t found = 0;
    memset(recent, -1, sizeof recent);
    for (int64_t i = 0; i < count; ++i) {
        const int32_t label = labels[i];
        if (label < 0 || numbering_owns(items, label) || recent[recent_slot(label)] == label)
            continue;
        recent[recent_slot(label)] = label;
        if (strangers)
            strangers[found] = label;
        ++found;
    }
    return found;
}

sinter_status numbering_extend(arena *memory, numbering *items, const int32_t *labels,
                               int64_t count) {
    const int64_t known = items->below + items->above;
    const int64_t all = known + list_strangers(items, labels, count, NULL);
    int64_t *ghosts;
    TRY(ARENA_TAKE(memory, all, ghosts));
    for (int64_t g = 0; g < known; ++g)
        ghosts[g] = items->ghosts[g];
    list_strangers(items, labels, count, ghosts + known);
    numbering_set_ghosts(items, ghosts, all);
    return SINTER_OK;
}

void numbering_find_all(const numbering *items, int32_t *labels, int64_t count) {
    struct {
        int32_t label, index;
    } recent[RECENT_LABELS];
    memset(recent, -1, sizeof recent);
    for (int64_t i = 0; i < count; ++i) {
        const int32_t label = labels[i];
        if (numbering_owns(items, label)) {
            labels[i] = (int32_t)(label - items->first + items->below);
            continue;
        }
        const uint32_t slot = recent_slot(label);
        if (recent[slot].label != label) {
            const int64_t index = numbering_index(items, label);
            recent[slot].label = label;
            recent[slot].index = index >= 0 || label < items->first ? (int32_t)index : INT32_MAX;
        }
        labels[i] = recent[slot].index;
    }
}
