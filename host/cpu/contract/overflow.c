/* The two steps of device/contract/formulas/overflow.h. */
#include "device/contract/formulas/overflow.h"

#include "device/common/formulas/formats.h"
#include "host/cpu/contract/contract.h"
#include "reductions/counts.h"

enum { RUN = 1024 }; /* sums that are cleared at once if all are finite */

/* Adding one to an exponent field that is all ones carries into the sign's place. */
static bool are_finite(const contract_plan *plan, int64_t first, int64_t count) {
    const char *sums = early_sum_at(plan, first);
    const int64_t parts = plan->type >= CONTRACT_C64 ? 2 * count : count;
    if (plan_is_single(plan)) {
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
    const contract_plan *shared = argument;
    contract_plan plan = *shared;
    int any_marked = 0;
    plan.overflow.any_marked = &any_marked;
    const int64_t count = plan.groups[GROUP_M].count, end = share_start(count, share + 1, shares);
    for (int64_t first = share_start(count, share, shares); first < end; first += RUN) {
        const int64_t run = least_of(RUN, end - first);
        if (are_finite(&plan, first, run)) {
            memset(plan.overflow.marks[TENSOR_A] + first, 0, (size_t)run);
            continue;
        }
        for (int64_t i = first; i < first + run; ++i)
            if (early_sum_check(&plan, i))
                early_sum_replace(&plan, i, shrunk_terms(&plan, i, 0, 1));
    }
    if (any_marked)
        __atomic_store_n(shared->overflow.any_marked, 1, __ATOMIC_RELAXED);
}

static void excess_share(const void *argument, int64_t share, int64_t shares) {
    const contract_plan *plan = argument;
    const int64_t count = plan_outputs(plan), end = share_start(count, share + 1, shares);
    for (int64_t i = share_start(count, share, shares); i < end; ++i) {
        const tensor_offsets output = output_locate(plan, i);
        excess_add(plan, output, excess_terms(plan, output, 0, 1));
    }
}

void cpu_contract_overflow(const cpu_team *team, const contract_plan *plan) {
    const int64_t count = plan_outputs(plan);
    const double bytes = (double)count * element_bytes_of(plan->type);
    if (plan->role == ROLE_SHRINK_SUMS)
        team_run(team, count, bytes, shrink_share, plan);
    else if (*plan->overflow.any_marked)
        team_run(team, count, bytes * (double)plan->groups[GROUP_K].count, excess_share, plan);
}
