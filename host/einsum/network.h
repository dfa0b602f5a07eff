/* An einsum as sets: which input has which index, and what the product of some inputs would be. */
#ifndef HOST_EINSUM_NETWORK_H
#define HOST_EINSUM_NETWORK_H

#include "host/contract/cache.h"
#include "host/contract/indices.h"

#include <sinter/einsum.h>

enum { MOST_INPUTS = SINTER_EINSUM_MAX_INPUTS };

typedef uint32_t input_set;
__extension__ typedef unsigned __int128 index_set;
_Static_assert(MOST_INDICES <= 8 * sizeof(index_set), "each index has a bit");

static inline index_set only_index(int index) {
    return (index_set)1 << index;
}

/* A tensor with one axis for each of its indices, so a diagonal is a stride. It has no axes of
   extent 1, so what is broadcast simply lacks the index. */
typedef struct indexed_tensor {
    sinter_tensor layout;
    int indices[SINTER_MAX_RANK];
    index_set set;
    bool is_conjugated;
} indexed_tensor;

typedef struct network {
    int count;
    indexed_tensor inputs[MOST_INPUTS], output;
    int64_t extents[MOST_INDICES];
    input_set complex_inputs;
    /* Those whose own indices, which no other tensor has, are summed by a step of their own. The
       sum is an intermediate, and stands for the input from then on. */
    input_set summed_inputs;
} network;

/* Checks the spec against the views. */
sinter_status network_bind(const plan_request *request, network *net);

static inline input_set all_inputs(const network *net) {
    return UINT32_MAX >> (MOST_INPUTS - net->count);
}

static inline bool is_one_input(input_set inputs) {
    return (inputs & (inputs - 1)) == 0;
}

/* Whether the product of these inputs is simply the caller's input or output. */
static inline bool is_argument(const network *net, input_set inputs) {
    return inputs == all_inputs(net) || (is_one_input(inputs) && !(inputs & net->summed_inputs));
}

/* Those that the product of these inputs keeps, because another input or the output has them. */
index_set kept_indices(const network *net, input_set inputs);

/* Sizes are doubles, since those of a bad order fit no integer. */
double element_count_of(const network *net, index_set indices);
/* Of such a tensor in the workspace, with its padding. */
double dense_bytes(const network *net, index_set indices, sinter_dtype dtype);

/* An intermediate is complex only if one of its inputs is, and never has 16 bits. */
sinter_dtype dtype_of_product(const network *net, input_set inputs);

/* What that product takes of the workspace: nothing if it is an argument, and infinity if it has
   too many axes. */
double intermediate_bytes(const network *net, input_set inputs);

/* A contraction cannot mix an F32 factor with a tensor of 16 bits. So where the products of `left`
   and `right` are multiplied, such a factor or output is *widened*: an F32 copy takes its place. */
bool is_widened(const network *net, input_set left, input_set right, input_set tensor);
/* Of those copies, which last for that one step. */
double widened_bytes(const network *net, input_set left, input_set right);

/* A sum over one input is its contraction with the number 1, which then begins the workspace. */
int64_t bytes_for_number_one(const network *net);

#endif
