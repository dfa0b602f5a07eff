#include "host/cpu/sparse/sparse.h"

#include <stdatomic.h>

typedef struct shared_scan {
    const csr_scan_plan *scan;
    _Atomic int64_t *first_fault;
} shared_scan;

static void scan_share(const void *argument, int64_t share, int64_t shares) {
    const shared_scan *job = argument;
    const csr_scan_plan scan = *job->scan;
    const int64_t end = share_start(scan.items, share + 1, shares);
    int64_t item = share_start(scan.items, share, shares), known = *job->first_fault;
    if (known < item)
        return;
    while (item < end && csr_scan_passes(&scan, item))
        ++item;
    while (item < end && item < known &&
           !atomic_compare_exchange_weak(job->first_fault, &known, item))
        ;
}

int64_t cpu_csr_scan(const cpu_team *team, const csr_scan_plan *plan) {
    _Atomic int64_t fault = INT64_MAX;
    const shared_scan job = {plan, &fault};
    IN_IEEE_MODE(
        team_run(team, plan->items, (double)plan->items * sizeof(int32_t), scan_share, &job));
    return fault == INT64_MAX ? -1 : fault;
}
