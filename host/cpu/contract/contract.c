#include "host/cpu/contract/contract.h"

#include "host/cpu/contract/work.h"

/* Adds the parts of a split sum in order, and stores the totals. They are few. */
static void join_parts(const contract_work *work) {
    const contract_job *job = work->job;
    const job_group *groups = job->groups;
    const int64_t rows = groups[GROUP_M].count, columns = groups[GROUP_N].count;
    const int64_t outputs = rows * columns * groups[GROUP_BATCH].count,
                  size = sum_bytes_of(job->type);
    char *totals = job->partials;
    for (int64_t split = 1; split < job->splits; ++split)
        work->loops->update(outputs * work->parts, 1, totals + split * outputs * size, 1, totals);
    for (int64_t i = 0; i < outputs; ++i) {
        char *c = job->data[TENSOR_C] + job_locate(job, GROUP_M, i % rows).of[TENSOR_C] +
                  job_locate(job, GROUP_N, i / rows % columns).of[TENSOR_C] +
                  job_locate(job, GROUP_BATCH, i / rows / columns).of[TENSOR_C];
        store_sums(work, (element_run){c, NULL, 0, 1}, totals + i * size, work->parts, 1);
    }
}

/* In the type of the sums, as a GPU has it. */
static sinter_c128 evaluate(const scalar_program *scalar, int64_t real_bytes) {
    const sinter_c128 value = scalar_evaluate(scalar, true);
    return real_bytes == sizeof(double) ? value
                                        : sinter_c128_make((float)value.re, (float)value.im);
}

void cpu_contract(const cpu_team *team, const contract_job *job) {
    if (job->role != ROLE_MULTIPLY) {
        cpu_contract_overflow(team, job);
        return;
    }
    const int64_t parts = job->type >= JOB_C64 ? 2 : 1,
                  real_bytes = sum_bytes_of(job->type) / parts;
    const contract_work work = {job,
                                simd_loops_for(real_bytes == sizeof(double), team->simd),
                                real_bytes,
                                parts,
                                job->type == JOB_F32 || job->type == JOB_F64,
                                evaluate(&job->alpha, real_bytes),
                                evaluate(&job->beta, real_bytes)};
    const job_group *groups = job->groups;
    const double m = (double)groups[GROUP_M].count, n = (double)groups[GROUP_N].count,
                 k = (double)groups[GROUP_K].count;
    /* A core multiplies about eight times as many numbers as it moves. */
    const double elements =
        (double)groups[GROUP_BATCH].count * (m * k + k * n + m * n + m * n * k / 8);
    /* With few tiles, each thread takes one run of them, so that it packs each slab once. */
    const double most = job->is_skinny ? INFINITY : (2 << 20) * 3.9 * team->threads;
    team_run(
        team, job->tasks,
        fmin(elements * sum_bytes_of(job->type), job->tasks < 64 * team->threads ? most : INFINITY),
        job->is_skinny ? skinny_share : tiled_share, &work);
    if (job->splits > 1)
        join_parts(&work);
}
