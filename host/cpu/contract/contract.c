#include "host/cpu/contract/contract.h"

#include "host/cpu/contract/work.h"

/* Adds the parts of a split sum in order, and stores the totals. They are few. */
static void join_parts(const contract_work *work) {
    const contract_plan *plan = work->plan;
    const plan_group *groups = plan->groups;
    const int64_t rows = groups[GROUP_M].count, columns = groups[GROUP_N].count;
    const int64_t outputs = rows * columns * groups[GROUP_BATCH].count,
                  size = sum_bytes_of(plan->type);
    char *totals = plan->partials;
    for (int64_t split = 1; split < plan->splits; ++split)
        work->loops->update(outputs * work->parts, 1, totals + split * outputs * size, 1, totals);
    for (int64_t i = 0; i < outputs; ++i) {
        char *c = plan->data[TENSOR_C] + plan_locate(plan, GROUP_M, i % rows).of[TENSOR_C] +
                  plan_locate(plan, GROUP_N, i / rows % columns).of[TENSOR_C] +
                  plan_locate(plan, GROUP_BATCH, i / rows / columns).of[TENSOR_C];
        store_sums(work, even_run(work, TENSOR_C, c, 0, 1), totals + i * size, work->parts, 1);
    }
}

/* In the type of the sums, as a GPU has it. */
static sinter_c128 evaluate(const scalar_program *scalar, int64_t real_bytes) {
    const sinter_c128 value = scalar_evaluate(scalar, true);
    return real_bytes == sizeof(double) ? value
                                        : sinter_c128_make((float)value.re, (float)value.im);
}

void cpu_contract(const cpu_team *team, const contract_plan *plan) {
    if (plan->role != ROLE_MULTIPLY) {
        cpu_contract_overflow(team, plan);
        return;
    }
    const int64_t parts = parts_of(plan->type), real_bytes = sum_bytes_of(plan->type) / parts;
    const contract_work work = {plan,
                                simd_loops_for(real_bytes == sizeof(double), team->simd),
                                real_bytes,
                                parts,

                                evaluate(&plan->alpha, real_bytes),
                                evaluate(&plan->beta, real_bytes)};
    const plan_group *groups = plan->groups;
    const double m = (double)groups[GROUP_M].count, n = (double)groups[GROUP_N].count,
                 k = (double)groups[GROUP_K].count;
    /* A core multiplies about eight times as many numbers as it moves. */
    const double elements =
        (double)groups[GROUP_BATCH].count * (m * k + k * n + m * n + m * n * k / 8);
    /* With few tiles, each thread takes one run of them, so that it packs each slab once. */
    const double most = plan->kernel == KERNEL_SKINNY ? INFINITY : (2 << 20) * 3.9 * team->threads;
    team_run(team, plan->tasks,
             fmin(elements * sum_bytes_of(plan->type),
                  plan->tasks < 64 * team->threads ? most : INFINITY),
             plan->kernel == KERNEL_SKINNY ? skinny_share : tiled_share, &work);
    if (plan->splits > 1)
        join_parts(&work);
}
