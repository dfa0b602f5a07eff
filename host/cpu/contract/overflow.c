/* The two steps of device/contract/formulas/overflow.h. */
#include "device/contract/formulas/overflow.h"

#include "device/common/formulas/formats.h"
#include "host/cpu/contract/contract.h"
#include "reductions/counts.h"

enum { RUN = 1024 }; /* sums that are cleared at once if all are finite */

/* Adding one to an exponent field that is all ones carries into the sign's place. */
static bool are_finite(const contract_job *job, int64_t first, int64_t count) {
    const char *sums = early_sum_at(job, first);
    const int64_t parts = job->type >= JOB_C64 ? 2 * count : count;
    if (job_is_single(job)) {
        uint32_t carries = 0;
        for (int64_t i = 0; i < parts; ++i)
            carries |= ((uint32_t)load_bits(4, sums, i) & INT32_MAX) + (1U << F32_FRACTION_BITS);
        return carries >> 31 == 0;
    }
    uint64_t carries = 0;
    for (int64_t i = 0; i < parts; ++i)
        carries |= (load_bits(8, sums, i) & INT64_MAX) + (UINT64_C(1) << F64_FRACTION_BITS);
    return carries >> 63 == 0;
}

/* Threads would race to set the one flag, so each has a flag of its own, and merges that. */
static void shrink_share(const void *argument, int64_t share, int64_t shares) {
    const contract_job *shared = argument;
    contract_job job = *shared;
    int any_marked = 0;
    job.overflow.any_marked = &any_marked;
    const int64_t count = job.groups[GROUP_M].count, end = share_start(count, share + 1, shares);
    for (int64_t first = share_start(count, share, shares); first < end; first += RUN) {
        const int64_t run = least_of(RUN, end - first);
        if (are_finite(&job, first, run)) {
            memset(job.overflow.marks[TENSOR_A] + first, 0, (size_t)run);
            continue;
        }
        for (int64_t i = first; i < first + run; ++i)
            if (early_sum_check(&job, i))
                early_sum_replace(&job, i, shrunk_terms(&job, i, 0, 1));
    }
    if (any_marked)
        __atomic_store_n(shared->overflow.any_marked, 1, __ATOMIC_RELAXED);
}

static void excess_share(const void *argument, int64_t share, int64_t shares) {
    const contract_job *job = argument;
    const int64_t count = job_outputs(job), end = share_start(count, share + 1, shares);
    for (int64_t i = share_start(count, share, shares); i < end; ++i) {
        const job_offsets output = output_locate(job, i);
        excess_add(job, output, excess_terms(job, output, 0, 1));
    }
}

void cpu_contract_overflow(const cpu_team *team, const contract_job *job) {
    const int64_t count = job_outputs(job);
    const double bytes = (double)count * element_bytes_of(job->type);
    if (job->role == ROLE_SHRINK_SUMS)
        team_run(team, count, bytes, shrink_share, job);
    else if (*job->overflow.any_marked)
        team_run(team, count, bytes * (double)job->groups[GROUP_K].count, excess_share, job);
}
