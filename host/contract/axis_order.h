/* Orders a group's axes so that a tile's neighbours are neighbours in memory in two tensors. */
#ifndef HOST_CONTRACT_AXIS_ORDER_H
#define HOST_CONTRACT_AXIS_ORDER_H

#include "host/contract/problem.h"

/* A tensor this much smaller than another has no say in the order. */
enum { SMALL_INPUT_SHARE = 16 };

/* Orders the sum as the larger input would have it, or the one that runs along it. */
void sort_steps(contract_problem *problem);

/* Whether a and b run along different axes of the sum. */
bool steps_disagree(const contract_problem *problem);

/* Where they do, a slab of this depth takes a piece of each. */
void interleave_steps(contract_problem *problem, int depth);

/* Puts a piece of two tensors' nearest axes at the front of their group, in that order. */
void interleave(contract_problem *problem, int group, const int tensors[2],
                const int64_t lengths[2]);

/* The largest power of two, up to `most`, that divides the tensor's nearest axis. */
int64_t piece_of_nearest(const contract_problem *problem, int tensor, int64_t most);

#endif
