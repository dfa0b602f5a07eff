/* An einsum as sets: which input has which index, and what the product of some inputs would be. */
#ifndef HOST_EINSUM_NETWORK_H
#define HOST_EINSUM_NETWORK_H

#include "host/core/view.h"

#include <sinter/einsum.h>

enum { MOST_INPUTS = SINTER_EINSUM_MAX_INPUTS };

typedef uint32_t input_set;
/* A bit for each index that the spec uses, of which there are at most 52 + SINTER_MAX_RANK. */
__extension__ typedef unsigned __int128 index_set;

static inline index_set only_index(int index) {
    return (index_set)1 << index;
}

/* A tensor without its axes of extent 1, so that what is broadcast simply lacks the index. */
typedef struct indexed_tensor {
    sinter_tensor layout;
    int indices[SINTER_MAX_RANK];
    index_set set;
    bool is_conjugated;
} indexed_tensor;

typedef struct network {
    int count;
    indexed_tensor inputs[MOST_INPUTS], output;
    int64_t extents[8 * sizeof(index_set)];
} network;

/* Checks the spec against the views, of which the last is the output. */
sinter_status network_bind(const char *spec, int count, const view *views, network *net);

static inline input_set all_inputs(const network *net) {
    return UINT32_MAX >> (MOST_INPUTS - net->count);
}

static inline bool is_one_input(input_set inputs) {
    return (inputs & (inputs - 1)) == 0;
}

/* Those that the product of these inputs keeps, because another input or the output has them. */
index_set kept_indices(const network *net, input_set inputs);

/* Sizes are doubles, since those of a bad order fit no integer. */
double element_count_of(const network *net, index_set indices);

/* What that product takes of the workspace: nothing if it is an input or the output, and infinity
   if it has too many axes. */
double intermediate_bytes(const network *net, input_set inputs);

#endif
