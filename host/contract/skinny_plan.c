/* Plans the skinny kernels. Their rows are the larger input's free indices and the batch. */
#include "host/contract/route.h"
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

static void choose_vectors(contract_job *job) {
    const skinny_vectors along = job->runs_along_k[TENSOR_A] ? SKINNY_ALONG_K : SKINNY_ALONG_M;
    const int group = along == SKINNY_ALONG_K ? GROUP_K : GROUP_M, first = job->groups[group].first;
    const int width = skinny_width(job->type, along);
    const job_axis *axis = &job->axes[first];
    if (axis->extent.value % width != 0 ||
        (along == SKINNY_ALONG_M && job->groups[GROUP_N].count > 1 && axis->strides[TENSOR_B] != 0))
        return;
    for (int t = 0; t < TENSORS; ++t)
        job->is_vector[t] = job_has_vectors(job, t, group, first, width);
    if (job->is_vector[TENSOR_A] || job->is_vector[TENSOR_C])
        job->skinny.vectors = along;
}

/* A thread's columns must be evenly spaced. The tasks allow for c's vectors failing at the launch.
 */
static bool plan_outer(contract_job *job) {
    const job_group *n = &job->groups[GROUP_N], *k = &job->groups[GROUP_K];
    const int columns = outer_columns_of(job->type);
    job->skinny.is_outer = k->count <= OUTER_DEPTH && k->rank == 1 && n->count > SKINNY_COLUMNS &&
                           !job->runs_along_k[TENSOR_A] &&
                           (n->rank == 1 || job->axes[n->first].extent.value % columns == 0);
    job->column_tiles = count_of(divide_up(n->count, columns));
    job->tasks = divide_up(job->groups[GROUP_M].count * job->column_tiles.value, SKINNY_THREADS);
    return job->skinny.is_outer;
}

static void plan_for_gpu(route_draft *draft, contract_job *job) {
    choose_vectors(job);
    if (plan_outer(job))
        return;
    const int width = skinny_width(job->type, job->skinny.vectors);
    const int rows = job->skinny.vectors == SKINNY_ALONG_M ? width : 1, steps = width / rows;
    job->row_tiles = count_of(job->groups[GROUP_M].count / rows);
    job->column_tiles = count_of(divide_up(job->groups[GROUP_N].count, SKINNY_COLUMNS));
    const int64_t items = job->row_tiles.value * job->column_tiles.value;
    const int64_t loads = job->groups[GROUP_K].count / steps;

    /* Along k, up to a warp shares a sum so that it reads whole lines. Along m, some threads are
       left for that: a sector's worth, or more if the sum is so long that it will be split anyway.
     */
    const bool along_k = job->runs_along_k[TENSOR_A];
    const int64_t line =
        (loads > LONG_SUM * SKINNY_THREADS ? 256 : 32) / (width * element_bytes_of(job->type));
    const int64_t most =
        along_k ? SKINNY_THREADS : SKINNY_THREADS / least_of(line, job->row_tiles.value);
    /* A thread with several columns has more in flight, and its block fills half an SM. */
    const int64_t busy = job->groups[GROUP_N].count > 1 ? BUSY_THREADS / 6 : BUSY_THREADS;
    int64_t lanes = 1;
    for (; 2 * lanes <= most && loads > lanes * LOADS_IN_FLIGHT &&
           ((along_k && lanes < 32) || items * lanes < busy);
         lanes *= 2)
        ++job->skinny.k_lane_bits;
    if (loads > lanes * LONG_SUM)
        plan_split(draft,
                   least_of(3 * BUSY_THREADS / lanes / items, loads / lanes / (LONG_SUM / 4)),
                   lanes * steps);
    job->tasks = divide_up(items * job->splits, SKINNY_THREADS / lanes);
}

/* A task is a piece of the innermost axis of rows, and up to four columns. */
static void plan_for_cpu(route_draft *draft, contract_job *job) {
    const int64_t inner = job->axes[job->groups[GROUP_M].first].extent.value;
    const int64_t outer = job->groups[GROUP_M].count / inner, depth = job->groups[GROUP_K].count;
    if (depth < CPU_SHORT_DOT && inner > depth)
        job->runs_along_k[TENSOR_A] = false;
    const bool along_k = job->runs_along_k[TENSOR_A];
    job->column_tiles = count_of(divide_up(job->groups[GROUP_N].count, SKINNY_COLUMNS));
    const int64_t others = outer * job->column_tiles.value;
    plan_split(draft, CPU_SPLIT_TASKS / others / divide_up(inner, along_k ? 1 : CPU_FEWEST_ROWS),
               CPU_SPLIT_STEPS);
    int64_t rows = along_k ? CPU_FEWEST_ROWS : CPU_RUN;
    while (rows > (along_k ? 1 : CPU_FEWEST_ROWS) &&
           divide_up(inner, rows) * others * job->splits < draft->setting->threads)
        rows /= 2;
    job->cpu.rows = (int)rows;
    job->row_tiles = count_of(divide_up(inner, rows));
    job->tasks = job->row_tiles.value * others * job->splits;
}

void plan_skinny(route_draft *draft) {
    contract_job *job = &draft->made->job;
    arrange(&draft->problem);
    job_begin(&draft->problem, job);
    job->is_skinny = true;
    if (job->groups[GROUP_K].count <
        least_of(job->groups[GROUP_N].count, job->groups[GROUP_M].count))
        job->runs_along_k[TENSOR_A] = false;
    (draft->setting->is_gpu ? plan_for_gpu : plan_for_cpu)(draft, job);
}
