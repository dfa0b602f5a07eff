/* Plans Hopper's streamed kernel. It is fastest if each input is gathered in vectors and c is
 * written in long runs, and the order of the axes decides on both. */
#include "host/contract/axis_order.h"
#include "host/contract/hopper_plan.h"

#include <math.h>

enum {
    SECTOR_BYTES = 32,
    WRITING_COST = 2, /* of a short piece, beside reading one */
    FEWEST_SLABS = 8, /* in a part of a split sum, to be worth a second launch */
};

static int slab_depth(const contract_problem *problem) {
    return STREAMED_SLAB_BYTES / element_bytes_of(problem->type);
}

static bool needs_pieces(const contract_problem *problem, int input) {
    return nearest_group(problem, TENSOR_C) == GROUP_M + input && disagrees_with_c(problem, input);
}

/* Few tiles come first. Then c should run along n, except that only rows can be made of pieces. */
static bool is_better_swapped(const contract_problem *problem, const int room[2]) {
    const int64_t m = group_count(problem, GROUP_M), n = group_count(problem, GROUP_N);
    const double tiles = (double)divide_up(m, room[0]) * (double)divide_up(n, room[1]),
                 swapped = (double)divide_up(n, room[0]) * (double)divide_up(m, room[1]);
    if (fmax(tiles, swapped) > 1.05 * fmin(tiles, swapped))
        return swapped < tiles;
    return nearest_group(problem, TENSOR_C) == GROUP_M ? !needs_pieces(problem, TENSOR_A)
                                                       : needs_pieces(problem, TENSOR_B);
}

/* What a tensor costs if it is moved in pieces of so many elements, in bytes of long runs. */
static double cost_in_pieces(const contract_problem *problem, int tensor, int64_t length) {
    const int64_t bytes = length * element_bytes_of(problem->stored_types[tensor]);
    const double sectors =
        (double)(divide_up(bytes, SECTOR_BYTES) + (bytes % SECTOR_BYTES ? 3 : 1));
    return (double)tensor_bytes(problem, tensor) * sectors * SECTOR_BYTES / (double)bytes *
           (bytes % 16 == 0 ? 1 : 2);
}

/* The best pieces of a's and of c's nearest axes for a tile's rows. False if none are worth it. */
static bool choose_pieces(const contract_problem *problem, int rows, int64_t pieces[2]) {
    const int64_t along_a = problem->axes[nearest_axis(problem, TENSOR_A)].extent,
                  along_c = problem->axes[nearest_axis(problem, TENSOR_C)].extent;
    double least = INFINITY;
    for (int64_t own = 2; own <= rows; ++own)
        for (int64_t other = 2; along_a % own == 0 && own * other <= rows; ++other) {
            const double cost = (cost_in_pieces(problem, TENSOR_A, own) +
                                 WRITING_COST * cost_in_pieces(problem, TENSOR_C, other)) *
                                (1 + (double)rows / (double)(own * other));
            if (along_c % other == 0 && 2 * own * other >= rows && cost < least) {
                least = cost;
                pieces[0] = own;
                pieces[1] = other;
            }
        }
    return least < INFINITY;
}

/* Leaves pieces[0] at 1 unless the rows are made of pieces. */
static void order_free_axes(contract_problem *problem, int input, int rows, int64_t pieces[2]) {
    if (!disagrees_with_c(problem, input))
        return;
    const bool shares_with_c = needs_pieces(problem, input);
    const bool has_pieces =
        shares_with_c && input == TENSOR_A && choose_pieces(problem, rows, pieces);
    if (!shares_with_c || has_pieces ||
        tensor_bytes(problem, input) > tensor_bytes(problem, TENSOR_C))
        sort_group(problem, GROUP_M + input, input);
    if (has_pieces)
        interleave(problem, GROUP_M, (int[]){TENSOR_A, TENSOR_C}, pieces);
}

/* How many of a group's first indices lie `spacing` elements apart in c. */
static int64_t run_in_c(const contract_plan *plan, int group, int64_t spacing) {
    const plan_group *range = &plan->groups[group];
    const int64_t step = spacing * element_bytes_of(plan->stored_types[TENSOR_C]);
    int64_t run = 1;
    for (int a = range->first;
         a < range->first + range->rank && plan->axes[a].strides[TENSOR_C] == run * step; ++a)
        run *= plan->axes[a].extent.value;
    return run;
}

/* A tile ends where a run of c does, if that leaves little of it unused. */
static void cut_tiles(contract_plan *plan, const int room[2], const int64_t pieces[2]) {
    const int side = plan->streamed.c_runs_along_n, pack = 16 / element_bytes_of(plan->type);
    int *used = plan->streamed.used;
    for (int group = GROUP_M; group <= GROUP_N; ++group)
        used[group] = (int)least_of(room[group], divide_up(plan->groups[group].count, pack) * pack);
    const int64_t run = run_in_c(plan, side, 1), whole = used[side] / run * run;
    plan->streamed.piece_of_a = (int)pieces[0];
    if (pieces[0] > 1) {
        used[side] = (int)(pieces[0] * pieces[1]);
    } else if (whole % pack == 0 && 10 * whole >= 9 * used[side]) {
        used[side] = (int)whole;
        if (side == GROUP_N && run <= STREAMED_SHORT_RUN &&
            run_in_c(plan, GROUP_M, run) >= used[GROUP_M])
            plan->streamed.short_run = (int)run;
    }
    plan->row_tiles = count_of(divide_up(plan->groups[GROUP_M].count, used[GROUP_M]));
    plan->column_tiles = count_of(divide_up(plan->groups[GROUP_N].count, used[GROUP_N]));
}

static void find_vectors(contract_plan *plan) {
    const int pack = 16 / element_bytes_of(plan->type), side = plan->streamed.c_runs_along_n;
    const int c_pack = 16 / element_bytes_of(plan->stored_types[TENSOR_C]);
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        plan->is_vector[t] = input_has_vectors(plan, t) &&
                             (plan->runs_along_k[t] || plan->streamed.used[t] % pack == 0);
    plan->is_vector[TENSOR_C] =
        plan->streamed.used[side] / plan->streamed.piece_of_a % c_pack == 0 &&
        plan_has_vectors(plan, TENSOR_C, side,
                         plan->groups[side].first + (plan->streamed.piece_of_a > 1), c_pack);
}

/* Two inputs that run along different axes of the sum cannot both be gathered in vectors, unless
   the smaller is copied. */
static void order_steps(strategy_draft *draft) {
    contract_problem *problem = &draft->problem;
    const int larger = tensor_bytes(problem, TENSOR_B) > tensor_bytes(problem, TENSOR_A),
              smaller = !larger;
    sort_steps(problem);
    if (!steps_disagree(problem) || tensor_bytes(problem, larger) < WORTH_A_COPY ||
        !plan_copy(draft, smaller, GROUP_K, GROUP_M + smaller))
        interleave_steps(problem, slab_depth(problem));
}

/* Split products fall back on F64. */
static bool takes_types(const contract_problem *problem, hopper_traits traits) {
    const bool is_split = problem->type == CONTRACT_F32 || problem->type == CONTRACT_C64;
    return problem->type != CONTRACT_C128 && (!is_split || traits.has_fast_doubles) &&
           problem->stored_types[TENSOR_A] == problem->stored_types[TENSOR_B];
}

bool plan_streamed(strategy_draft *draft, tile_kind kind) {
    contract_problem *problem = &draft->problem;
    contract_plan *plan = &draft->made->plan;
    const int processors = draft->setting->hopper.processors;
    if (processors == 0 || !takes_types(problem, draft->setting->hopper))
        return false;
    const int room[2] = {streamed_rows_of(problem->type, kind),
                         streamed_columns_of(problem->type, kind)};
    order_steps(draft);
    copy_inputs_that_disagree(draft);
    if (is_better_swapped(problem, room))
        swap_inputs(problem);
    int64_t pieces[2] = {1, 1};
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        order_free_axes(problem, t, room[GROUP_M], pieces);
    if (!hopper_plan_begin(problem, KERNEL_STREAMED, plan))
        return false;

    plan->streamed.kind = kind;
    plan->streamed.c_runs_along_n = nearest_group(problem, TENSOR_C) == GROUP_N;
    cut_tiles(plan, room, pieces);
    find_vectors(plan);
    const int64_t tiles = tile_count(plan),
                  slabs = plan->groups[GROUP_K].count / slab_depth(problem);
    plan_split(draft, least_of(processors / tiles, slabs / FEWEST_SLABS), slab_depth(problem));
    plan->tasks = tiles * plan->splits;
    return true;
}
