#include "host/contract/hopper_plan.h"

#include "host/contract/axis_order.h"

bool disagrees_with_c(const contract_problem *problem, int input) {
    const int group = GROUP_M + input;
    return nearest_group(problem, input) == group &&
           nearest_axis(problem, input) != find_group(problem, group).first;
}

void copy_inputs_that_disagree(strategy_draft *draft) {
    const contract_problem *problem = &draft->problem;
    const int64_t c_bytes = tensor_bytes(problem, TENSOR_C);
    for (int t = TENSOR_A; t <= TENSOR_B && c_bytes >= WORTH_A_COPY; ++t)
        if (disagrees_with_c(problem, t) && tensor_bytes(problem, t) <= c_bytes / SMALL_INPUT_SHARE)
            (void)plan_copy(draft, t, GROUP_M + t, GROUP_K);
}

bool hopper_plan_begin(const contract_problem *problem, contract_kernel kernel,
                       contract_plan *plan) {
    plan_begin(problem, plan);
    plan->kernel = kernel;
    for (int group = 0; group < GROUPS; ++group)
        if (plan->groups[group].rank > HOPPER_MOST_AXES ||
            plan->groups[group].count > HOPPER_MOST_INDICES)
            return false;
    return true;
}
