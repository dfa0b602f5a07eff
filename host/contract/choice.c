/* Estimates of what each strategy takes. They only rank strategies, so they are the same for all
 * cards. */
#include "host/contract/strategy.h"
#include "host/cpu/contract/limits.h"

#include <math.h>

typedef struct work {
    double batch, m, n, k;
    double bytes, copied_bytes;
} work;

static double padded(double count, double multiple) {
    return ceil(count / multiple) * multiple;
}

/* Memory and arithmetic overlap, but not wholly. */
static double together(double first, double second) {
    return fmax(first, second) + 0.3 * fmin(first, second);
}

/* As measured on Hopper: bytes and multiply-adds in a microsecond, and microseconds for a launch.
 */
static const double memory_rate = 3.6e6, reread_rate = 1e6, launch = 2;
static const double tiled_rates[CONTRACT_TYPES] = {6.6e7, 6.6e7, 1.63e7, 2.1e7, 4.5e6, 2.5e6};
static const double cublas_rates[CONTRACT_TYPES] = {3.5e8, 3.5e8, 2.5e7, 3.1e7, 6.5e6, 7e6};
/* What a tile costs beside its sum, in steps of that. */
static const double tile_overheads[CONTRACT_TYPES] = {60, 60, 14, 35, 8, 8};

static double cublas_estimate(const strategy *made, contract_type type, const work *w) {
    const double tile = type <= CONTRACT_BF16 || fmin(w->m, w->n) > 32 ? 64 : 32,
                 passes = (double)made->passes;
    const double products =
        passes * w->batch * padded(w->m, tile) * padded(w->n, tile) * (w->k + 16);
    const bool is_tf32 = made->blas.allows_tf32 && (type == CONTRACT_F32 || type == CONTRACT_C64);
    const double efficiency = is_tf32 ? 5 : type == CONTRACT_F32 && tile < 64 ? 0.75 : 1;
    return 1.5 * launch * passes +
           together(w->bytes / memory_rate, products / cublas_rates[type] / efficiency);
}

/* Each group of columns reads a again, and a thread's own steps come one after another. */
static double skinny_estimate(const contract_plan *plan, const work *w) {
    const double a_bytes = (double)plan->groups[GROUP_M].count * w->k * sum_bytes_of(plan->type);
    const double rereads = (double)(plan->column_tiles.value - 1) * a_bytes / reread_rate;
    const double chain = (double)plan->split_length / (1 << plan->skinny.k_lane_bits) / 40;
    return together(w->bytes / memory_rate, plan->skinny.is_outer ? 0 : fmax(rereads, chain));
}

static double tiled_estimate(const contract_plan *plan, const work *w) {
    static const double efficiencies[TILE_KINDS] = {0.93, 1, 0.65};
    const tile_kind kind = plan->tiled.kind;
    double rate = tiled_rates[plan->type] * efficiencies[kind];
    for (int t = TENSOR_A; t <= TENSOR_B;
         ++t) { /* an input that the sum's first axis does not suit */
        const int64_t step = plan->axes[plan->groups[GROUP_K].first].strides[t];
        rate /= plan->runs_along_k[t] && step != element_bytes_of(plan->stored_types[t]) ? 1.5 : 1;
    }
    const double sums = padded((double)plan->tasks, 132) * tile_rows_of(plan->type, kind) *
                        tile_columns_of(plan->type, kind);
    return 1 + together(w->bytes / memory_rate,
                        sums * ((double)plan->split_length + tile_overheads[plan->type]) / rate);
}

static double gpu_estimate(const strategy *made, contract_type type, const work *w,
                           int processors) {
    const double copies =
        w->copied_bytes > 0 ? launch * (double)made->passes + 2 * w->copied_bytes / memory_rate : 0;
    if (made->kind >= STRATEGY_BLAS)
        return copies + cublas_estimate(made, type, w);
    if (made->kind >= STRATEGY_TALL_STREAM)
        return copies + hopper_estimate(&made->plan, w->bytes, processors);
    return copies + launch * (made->plan.splits > 1 ? 2 : 1) +
           (made->kind == STRATEGY_SKINNY ? skinny_estimate : tiled_estimate)(&made->plan, w);
}

/* In units of the tiled loop's multiply-add. */
static double cpu_estimate(const strategy *made, contract_type type, const work *w) {
    const double copies = 16 * w->copied_bytes, parts = parts_of(type);
    if (made->kind >= STRATEGY_BLAS)
        return copies + (double)made->passes * w->batch *
                            (1e5 + 0.9 * (w->m + 24) * (w->n + 24) * (w->k + 24));
    const contract_plan *plan = &made->plan;
    const double m = (double)plan->groups[GROUP_M].count, n = (double)plan->groups[GROUP_N].count;
    if (made->kind == STRATEGY_SKINNY)
        return m * n * (3 * w->k + (plan->runs_along_k[TENSOR_A] ? 200 : 40)) +
               3000 * (double)plan->tasks;
    const double rows = w->batch * padded(m, CPU_FEWEST_ROWS / parts);
    /* A slab of a is packed for each tile, unless it is the only one. Packing is fast only for
     * arrays. */
    const bool is_plain = type == CONTRACT_F32 || type == CONTRACT_F64;
    const double packings = w->k > plan->cpu.depth ? (double)plan->column_tiles.value : 1;
    const double a_cost = (is_plain && !plan->runs_along_k[TENSOR_A] ? 16 : 60) * packings * rows;
    const double b_cost = is_plain && plan->runs_along_k[TENSOR_B]
                              ? 0
                              : 60 * w->batch * n * (double)plan->row_tiles.value;
    return rows * padded(n, CPU_PANEL_COLUMNS) * (w->k + 8) + (a_cost + b_cost) * w->k +
           6000 * (double)plan->tasks;
}

/* Split products have an error of their own, about that of 80 ordinary additions in a row. cuBLAS
   does fewer than that in a short sum, and in a small product, whose sums it cuts into many parts.
 */
static bool would_lose_accuracy(const strategy *made, const work *w) {
    if (made->kind >= STRATEGY_BLAS || !plan_splits_floats(&made->plan))
        return false;
    const double outputs = w->batch * w->m * w->n, steps = w->k * parts_of(made->plan.type);
    return steps < 80 || (outputs < 0x1p19 && outputs * steps < 0x1p29);
}

double strategy_estimate(const strategy *made, const contract_problem *problem,
                         const strategy_setting *setting) {
    work w = {.batch = (double)group_count(problem, GROUP_BATCH),
              .m = (double)group_count(problem, GROUP_M),
              .n = (double)group_count(problem, GROUP_N),
              .k = (double)group_count(problem, GROUP_K)};
    for (int t = 0; t < TENSORS; ++t) {
        w.bytes += (double)tensor_bytes(problem, t);
        w.copied_bytes += made->copies[t].is_used ? (double)tensor_bytes(problem, t) : 0;
    }
    if (made->kind >= STRATEGY_BLAS) {
        w.batch = (double)made->blas.batch;
        w.m = (double)made->blas.m;
        w.n = (double)made->blas.n;
    }
    if (would_lose_accuracy(made, &w))
        return INFINITY;
    const int parts = parts_of(problem->type); /* a complex multiply-add is four real ones */
    return setting->is_gpu ? gpu_estimate(made, problem->type, &w, setting->hopper.processors)
                           : parts * parts * cpu_estimate(made, problem->type, &w);
}
