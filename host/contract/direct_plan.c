/* Plans Hopper's direct kernel. Its products are short, so it matters how evenly they fill the SMs.
 */
#include "host/contract/axis_order.h"
#include "host/contract/hopper_plan.h"

#include <math.h>

typedef struct block_shape {
    int sharer_bits, row_bits;
} block_shape;

static void cut_tiles(contract_plan *plan, int columns, block_shape shape) {
    plan->direct.columns = columns;
    plan->direct.sharer_bits = shape.sharer_bits;
    plan->direct.row_bits = shape.row_bits;
    plan->row_tiles = count_of(divide_up(plan->groups[GROUP_M].count, direct_tile_rows(plan)));
    plan->column_tiles =
        count_of(divide_up(plan->groups[GROUP_N].count, direct_tile_columns(plan)));
    plan->tasks = tile_count(plan);
}

/* A square block comes first, since it loads least. */
static void cut_best_tiles(contract_plan *plan, int processors) {
    static const block_shape shapes[] = {{0, 1}, {0, 2}, {0, 0}, {1, 0}, {1, 1}, {2, 0}};
    double least = INFINITY;
    int best_columns = 0;
    block_shape best_shape = shapes[0];
    for (int columns = 32; columns >= 16; columns /= 2)
        for (size_t s = 0; s < sizeof shapes / sizeof *shapes; ++s) {
            cut_tiles(plan, columns, shapes[s]);
            const double estimate = hopper_estimate(plan, 0, processors);
            if (estimate < 0.98 * least) {
                least = estimate;
                best_columns = columns;
                best_shape = shapes[s];
            }
        }
    cut_tiles(plan, best_columns, best_shape);
}

bool plan_direct(strategy_draft *draft) {
    contract_problem *problem = &draft->problem;
    contract_plan *plan = &draft->made->plan;
    if (!draft->setting->hopper.has_fast_doubles || problem->type != CONTRACT_F32)
        return false;
    if (nearest_group(problem, TENSOR_C) == GROUP_N)
        swap_inputs(problem);
    sort_steps(problem);
    copy_inputs_that_disagree(draft);
    if (disagrees_with_c(problem, TENSOR_B))
        sort_group(problem, GROUP_N, TENSOR_B);
    if (!hopper_plan_begin(problem, KERNEL_DIRECT, plan) || plan->groups[GROUP_K].rank > 1)
        return false;
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        plan->is_vector[t] = input_has_vectors(plan, t);
    plan->is_vector[TENSOR_C] =
        plan_has_vectors(plan, TENSOR_C, GROUP_M, plan->groups[GROUP_M].first, 16 / sizeof(float));
    cut_best_tiles(plan, draft->setting->hopper.processors);
    return true;
}
