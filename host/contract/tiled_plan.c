/* Plans the tiled kernels. The work is in ordering each group's axes, so that a tile's neighbours
   are neighbours in memory in all three tensors. */
#include "host/contract/axis_order.h"
#include "host/contract/strategy.h"
#include "host/cpu/contract/limits.h"

enum {
    BUSY_BLOCKS = 400, /* three on each SM of a large GPU */
    WORTH_A_LAUNCH = 16 << 20,
};

/* The group is the input's own: M for a, N for b. Where the input and c run along different axes of
   it, a tile takes a piece of each. Returns the bits of the input's piece then, and else 0. */
static int order_free_axes(contract_problem *problem, int input, int64_t width, int *c_bits) {
    const int group = input == TENSOR_A ? GROUP_M : GROUP_N;
    if (nearest_group(problem, input) != group ||
        nearest_axis(problem, input) == nearest_axis(problem, TENSOR_C))
        return 0;
    const bool c_is_larger = tensor_bytes(problem, TENSOR_C) > tensor_bytes(problem, input);
    sort_group(problem, group, input);
    if (nearest_group(problem, TENSOR_C) != group)
        return 0;
    const int64_t own = piece_of_nearest(problem, input, width >= 128 ? 16 : 8);
    const int64_t other = piece_of_nearest(problem, TENSOR_C, width / own);
    if (own == 1 || other == 1) {
        sort_group(problem, group, c_is_larger ? TENSOR_C : input);
        return 0;
    }
    interleave(problem, group, (int[]){input, TENSOR_C}, (int64_t[]){own, other});
    *c_bits = __builtin_ctzll((uint64_t)other);
    return __builtin_ctzll((uint64_t)own);
}

static void copy_small_inputs(strategy_draft *draft) {
    const contract_problem *problem = &draft->problem;
    const int64_t c_bytes = tensor_bytes(problem, TENSOR_C);
    for (int t = TENSOR_A; t <= TENSOR_B && c_bytes >= WORTH_A_LAUNCH; ++t) {
        const int group = t == TENSOR_A ? GROUP_M : GROUP_N;
        const plan_group axes = find_group(problem, group);
        if (axes.count > 2 * TILED_THREADS &&
            tensor_bytes(problem, t) <= c_bytes / SMALL_INPUT_SHARE &&
            nearest_axis(problem, t) != axes.first &&
            group_count(problem, GROUP_N - group) > 2 * TILED_THREADS)
            (void)plan_copy(draft, t, group, GROUP_K);
    }
}

static void plan_for_gpu(strategy_draft *draft, tile_kind kind) {
    contract_problem *problem = &draft->problem;
    contract_plan *plan = &draft->made->plan;
    const int widths[2] = {tile_rows_of(problem->type, kind), tile_columns_of(problem->type, kind)};
    const int64_t m = group_count(problem, GROUP_M), n = group_count(problem, GROUP_N);
    const bool either_fits = least_of(m, n) >= 4 * widths[0];
    if (either_fits ? nearest_group(problem, TENSOR_C) == GROUP_N : n > m)
        swap_inputs(problem);
    sort_steps(problem);
    copy_small_inputs(draft);
    interleave_steps(problem, tile_depth_of(problem->type));
    const int c_side = nearest_group(problem, TENSOR_C) == GROUP_N;
    int c_bits = __builtin_ctz((unsigned)widths[c_side]), skipped[2];
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        skipped[t] = order_free_axes(problem, t, widths[t], &c_bits);

    plan_begin(problem, plan);
    const int depth = tile_depth_of(plan->type);
    plan->tiled.kind = kind;
    plan->tiled.c_first_bit = skipped[c_side] + (c_side ? __builtin_ctz((unsigned)widths[0]) : 0);
    plan->tiled.c_bits = c_bits;
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        plan->is_vector[t] = input_has_vectors(plan, t);
    const int c_pack = 16 / element_bytes_of(plan->stored_types[TENSOR_C]);
    plan->is_vector[TENSOR_C] =
        c_pack <= 1 << c_bits &&
        plan_has_vectors(plan, TENSOR_C, c_side, plan->groups[c_side].first + (skipped[c_side] > 0),
                         c_pack);
    plan->row_tiles = count_of(divide_up(plan->groups[GROUP_M].count, widths[0]));
    plan->column_tiles = count_of(divide_up(plan->groups[GROUP_N].count, widths[1]));
    const int64_t tiles = tile_count(plan);
    plan_split(draft, least_of(BUSY_BLOCKS / tiles, plan->groups[GROUP_K].count / (6 * depth)),
               depth);
    plan->tasks = tiles * plan->splits;
}

static int64_t count_tiles(contract_plan *plan) {
    plan->row_tiles = count_of(divide_up(plan->groups[GROUP_M].count, plan->cpu.rows));
    plan->column_tiles = count_of(divide_up(plan->groups[GROUP_N].count, plan->cpu.columns));
    return tile_count(plan) * plan->splits;
}

/* SIMD lanes run along m, so that should be c's direction. */
static void plan_for_cpu(strategy_draft *draft) {
    contract_problem *problem = &draft->problem;
    contract_plan *plan = &draft->made->plan;
    const int64_t m = group_count(problem, GROUP_M), n = group_count(problem, GROUP_N);
    if (least_of(m, n) >= CPU_FEWEST_ROWS ? nearest_group(problem, TENSOR_C) == GROUP_N : n > m)
        swap_inputs(problem);
    sort_steps(problem);
    if (tensor_bytes(problem, TENSOR_A) / 2 > tensor_bytes(problem, TENSOR_C))
        sort_group(problem, GROUP_M, TENSOR_A);
    plan_begin(problem, plan);

    const int64_t size = sum_bytes_of(plan->type), parts = parts_of(plan->type);
    const int64_t k = plan->groups[GROUP_K].count,
                  slabs = divide_up(k, CPU_SLAB_DEPTH_BYTES / size);
    plan->cpu.depth = k > 0 ? (int)divide_up(k, slabs) : 1;
    const int64_t rows = least_of(CPU_SLAB_BYTES / (plan->cpu.depth * size * parts),
                                  slabs > 1 ? CPU_DEEP_TILE_BYTES / size : CPU_MOST_TILE_ROWS);
    plan->cpu.rows = (int)(rows / CPU_FEWEST_ROWS * CPU_FEWEST_ROWS);
    plan->cpu.columns = CPU_TILE_COLUMNS;
    plan_split(draft, CPU_SPLIT_TASKS / count_tiles(plan), CPU_SPLIT_STEPS);
    const int64_t wanted = draft->setting->threads > 1 ? 3 * draft->setting->threads : 1;
    /* With a short sum, threads that shared columns would spend their time sharing c's cache lines.
     */
    while (k < CPU_SHORT_DOT && count_tiles(plan) < wanted &&
           plan->cpu.columns > 2 * CPU_PANEL_COLUMNS)
        plan->cpu.columns /= 2;
    while (count_tiles(plan) < wanted && plan->cpu.rows > CPU_FEWEST_ROWS)
        plan->cpu.rows -= CPU_FEWEST_ROWS;
    while (count_tiles(plan) < draft->setting->threads && plan->cpu.columns > 4 * CPU_PANEL_COLUMNS)
        plan->cpu.columns /= 2;
    plan->tasks = count_tiles(plan);
}

void plan_tiled(strategy_draft *draft, tile_kind kind) {
    if (draft->setting->is_gpu)
        plan_for_gpu(draft, kind);
    else
        plan_for_cpu(draft);
}
