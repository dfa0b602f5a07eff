/* Plans the skinny kernels. Their rows are the larger input's free indices and the batch. */
#include "host/contract/strategy.h"
#include "host/cpu/contract/limits.h"

enum {
    BUSY_THREADS = 96 << 10, /* on a GPU, enough to hide the latency of memory */
    LOADS_IN_FLIGHT = 4,
    LONG_SUM = 64, /* in loads for each thread; a longer one is worth a second launch */
};

static void arrange(contract_problem *problem) {
    const int64_t m = group_count(problem, GROUP_M), n = group_count(problem, GROUP_N);
    /* With a short sum, most of the bytes are c's, and rows should run along it. */
    const bool follows_c = group_count(problem, GROUP_K) < least_of(m, n);
    if (follows_c ? nearest_group(problem, TENSOR_C) == GROUP_N
                  : n > m || (n == m &&
                              tensor_bytes(problem, TENSOR_B) > tensor_bytes(problem, TENSOR_A)))
        swap_inputs(problem);
    while (find_group(problem, GROUP_BATCH).rank > 0)
        move_axis(problem, find_group(problem, GROUP_BATCH).first, GROUP_M, false);
    sort_group(problem, GROUP_M,
               tensor_bytes(problem, TENSOR_A) > tensor_bytes(problem, TENSOR_C) ? TENSOR_A
                                                                                 : TENSOR_C);
    sort_group(problem, GROUP_K, TENSOR_A);
}

static void choose_vectors(contract_plan *plan) {
    const skinny_vectors along = plan->runs_along_k[TENSOR_A] ? SKINNY_ALONG_K : SKINNY_ALONG_M;
    const int group = along == SKINNY_ALONG_K ? GROUP_K : GROUP_M,
              first = plan->groups[group].first;
    const int width = skinny_width(plan->type, along);
    const plan_axis *axis = &plan->axes[first];
    if (plan_promotes(plan, TENSOR_A) || plan_promotes(plan, TENSOR_B) ||
        axis->extent.value % width != 0 ||
        (along == SKINNY_ALONG_M && plan->groups[GROUP_N].count > 1 &&
         axis->strides[TENSOR_B] != 0))
        return;
    for (int t = 0; t < TENSORS; ++t)
        plan->is_vector[t] = plan_has_vectors(plan, t, group, first, width);
    if (plan->is_vector[TENSOR_A] || plan->is_vector[TENSOR_C])
        plan->skinny.vectors = along;
}

/* A thread's columns must be evenly spaced. The tasks allow for c's vectors failing at the launch.
 */
static bool plan_outer(contract_plan *plan) {
    const plan_group *n = &plan->groups[GROUP_N], *k = &plan->groups[GROUP_K];
    const int columns = outer_columns_of(plan->type);
    plan->skinny.is_outer = k->count <= OUTER_DEPTH && k->rank == 1 && n->count > SKINNY_COLUMNS &&
                            !plan->runs_along_k[TENSOR_A] &&
                            (n->rank == 1 || plan->axes[n->first].extent.value % columns == 0);
    plan->column_tiles = count_of(divide_up(n->count, columns));
    plan->tasks = divide_up(plan->groups[GROUP_M].count * plan->column_tiles.value, SKINNY_THREADS);
    return plan->skinny.is_outer;
}

static void plan_for_gpu(strategy_draft *draft, contract_plan *plan) {
    choose_vectors(plan);
    if (plan_outer(plan))
        return;
    const int width = skinny_width(plan->type, plan->skinny.vectors);
    const int rows = plan->skinny.vectors == SKINNY_ALONG_M ? width : 1, steps = width / rows;
    plan->row_tiles = count_of(plan->groups[GROUP_M].count / rows);
    plan->column_tiles = count_of(divide_up(plan->groups[GROUP_N].count, SKINNY_COLUMNS));
    const int64_t items = plan->row_tiles.value * plan->column_tiles.value;
    const int64_t loads = plan->groups[GROUP_K].count / steps;

    /* Along k, up to a warp shares a sum so that it reads whole lines. Along m, some threads are
       left for that: a sector's worth, or more if the sum is so long that it will be split anyway.
     */
    const bool along_k = plan->runs_along_k[TENSOR_A];
    const int64_t line =
        (loads > LONG_SUM * SKINNY_THREADS ? 256 : 32) / (width * element_bytes_of(plan->type));
    const int64_t most =
        along_k ? SKINNY_THREADS : SKINNY_THREADS / least_of(line, plan->row_tiles.value);
    /* A thread with several columns has more in flight, and its block fills half an SM. */
    const int64_t busy = plan->groups[GROUP_N].count > 1 ? BUSY_THREADS / 6 : BUSY_THREADS;
    int64_t lanes = 1;
    for (; 2 * lanes <= most && loads > lanes * LOADS_IN_FLIGHT &&
           ((along_k && lanes < 32) || items * lanes < busy);
         lanes *= 2)
        ++plan->skinny.k_lane_bits;
    if (loads > lanes * LONG_SUM)
        plan_split(draft,
                   least_of(3 * BUSY_THREADS / lanes / items, loads / lanes / (LONG_SUM / 4)),
                   lanes * steps);
    plan->tasks = divide_up(items * plan->splits, SKINNY_THREADS / lanes);
}

/* A task is a piece of the innermost axis of rows, and up to four columns. */
static void plan_for_cpu(strategy_draft *draft, contract_plan *plan) {
    const int64_t inner = plan->axes[plan->groups[GROUP_M].first].extent.value;
    const int64_t outer = plan->groups[GROUP_M].count / inner, depth = plan->groups[GROUP_K].count;
    if (depth < CPU_SHORT_DOT && inner > depth)
        plan->runs_along_k[TENSOR_A] = false;
    const bool along_k = plan->runs_along_k[TENSOR_A];
    plan->column_tiles = count_of(divide_up(plan->groups[GROUP_N].count, SKINNY_COLUMNS));
    const int64_t others = outer * plan->column_tiles.value;
    plan_split(draft, CPU_SPLIT_TASKS / others / divide_up(inner, along_k ? 1 : CPU_FEWEST_ROWS),
               CPU_SPLIT_STEPS);
    int64_t rows = along_k ? CPU_FEWEST_ROWS : CPU_RUN;
    while (rows > (along_k ? 1 : CPU_FEWEST_ROWS) &&
           divide_up(inner, rows) * others * plan->splits < draft->setting->threads)
        rows /= 2;
    plan->cpu.rows = (int)rows;
    plan->row_tiles = count_of(divide_up(inner, rows));
    plan->tasks = plan->row_tiles.value * others * plan->splits;
}

void plan_skinny(strategy_draft *draft) {
    contract_plan *plan = &draft->made->plan;
    arrange(&draft->problem);
    plan_begin(&draft->problem, plan);
    plan->kernel = KERNEL_SKINNY;
    if (plan->groups[GROUP_K].count <
        least_of(plan->groups[GROUP_N].count, plan->groups[GROUP_M].count))
        plan->runs_along_k[TENSOR_A] = false;
    (draft->setting->is_gpu ? plan_for_gpu : plan_for_cpu)(draft, plan);
}
