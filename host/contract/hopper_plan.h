/* What the planners of Hopper's two kernels share. */
#ifndef HOST_CONTRACT_HOPPER_PLAN_H
#define HOST_CONTRACT_HOPPER_PLAN_H

#include "host/contract/strategy.h"

/* The bytes of a tensor whose better order pays for the launch that copies a smaller one. */
enum { WORTH_A_COPY = 4 << 20 };

/* Whether an input runs along one of its free axes, and c prefers another of them. */
bool disagrees_with_c(const contract_problem *problem, int input);

/* Copies those that are small into c's order, as far as the workspace allows. */
void copy_inputs_that_disagree(strategy_draft *draft);

/* As plan_begin. False if a group is too large for these kernels. */
bool hopper_plan_begin(const contract_problem *problem, contract_kernel kernel,
                       contract_plan *plan);

#endif
