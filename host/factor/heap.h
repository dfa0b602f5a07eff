/* A binary heap, which gives out the item with the least key. */
#ifndef HOST_FACTOR_HEAP_H
#define HOST_FACTOR_HEAP_H

#include <stdint.h>

typedef struct heap_node {
    double key;
    int32_t item;
} heap_node;

/* Its owner sees to it that the nodes have room. */
typedef struct heap {
    heap_node *nodes;
    int64_t count;
} heap;

static inline void heap_push(heap *self, double key, int32_t item) {
    int64_t at = self->count++;
    for (; at > 0 && key < self->nodes[(at - 1) / 2].key; at = (at - 1) / 2)
        self->nodes[at] = self->nodes[(at - 1) / 2];
    self->nodes[at] = (heap_node){key, item};
}

static inline int32_t heap_pop(heap *self) {
    const int32_t least = self->nodes->item;
    const heap_node last = self->nodes[--self->count];
    int64_t at = 0;
    for (int64_t child; (child = 2 * at + 1) < self->count; at = child) {
        child += child + 1 < self->count && self->nodes[child + 1].key < self->nodes[child].key;
        if (last.key <= self->nodes[child].key)
            break;
        self->nodes[at] = self->nodes[child];
    }
    self->nodes[at] = last;
    return least;
}

#endif
