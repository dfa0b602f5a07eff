/* A contraction in its simplest terms: a list of axes, each with a stride in all three tensors. */
#ifndef HOST_CONTRACT_PROBLEM_H
#define HOST_CONTRACT_PROBLEM_H

#include "host/contract/labels.h"
#include "host/contract/types.h"

#define MOST_PRODUCTS (INT64_C(1) << 62)

typedef struct contract_axis {
    int64_t extent, strides[TENSORS]; /* in bytes, and 0 where a tensor lacks the index */
    int group;
} contract_axis;

/* The axes are sorted by group, innermost first within each. None has extent 1. */
typedef struct contract_problem {
    contract_type type, stored_types[TENSORS]; /* as in a contract_plan */
    bool conjugates[2];
    bool is_swapped; /* its a is the caller's b */
    int rank;
    contract_axis axes[CONTRACT_AXES];
} contract_problem;

/* binding.c. Checks the extents against the labels. An empty sum or an empty c has one axis, of
   extent 0, in K or in M. */
sinter_status problem_bind(const labels *given, const view views[TENSORS],
                           contract_problem *problem);

int64_t product_count(const contract_problem *problem);
int64_t group_count(const contract_problem *problem, int group);

/* Of the distinct elements that a tensor has. */
int64_t tensor_bytes(const contract_problem *problem, int tensor);

/* The axis along which a tensor's elements are nearest, or -1 if it has one element. */
int nearest_axis(const contract_problem *problem, int tensor);
/* That axis's group, or -1. */
int nearest_group(const contract_problem *problem, int tensor);

/* Orders a group's axes by a tensor's strides, and merges those that continue each other. */
void sort_group(contract_problem *problem, int group, int tensor);

/* Moves an axis to the front or the back of a group. */
void move_axis(contract_problem *problem, int axis, int group, bool to_front);

/* Where a group's axes begin, and how many they are. */
plan_group find_group(const contract_problem *problem, int group);

void swap_inputs(contract_problem *problem);

/* A real input times a complex one is a real contraction *by parts*, in which the complex tensors
   have one more axis, of extent 2. That halves the arithmetic, but alpha and beta must be real.
   False if the problem has other types, or a conjugate. */
bool problem_by_parts(const contract_problem *whole, contract_problem *parts);

/* Gives the plan its types and its axes, with no split. */
void plan_begin(const contract_problem *problem, contract_plan *plan);

/* Whether `width` steps from the plan's axis `first` are always one aligned vector of the tensor,
   given aligned data. */
bool plan_has_vectors(const contract_plan *plan, int tensor, int group, int first, int width);
/* Of 16 bytes, in the direction in which the input runs. */
bool input_has_vectors(const contract_plan *plan, int input);

int64_t tile_count(const contract_plan *plan);

#endif
