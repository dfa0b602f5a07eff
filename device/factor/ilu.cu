// ILU with no fill. A few lanes share a row, and poll for the entries of the rows above it.
#include "device/bsr/walk.cuh"
#include "device/factor/formulas/ilu.h"
#include "device/factor/tickets.cuh"

namespace sinter {
namespace {

__device__ __forceinline__ void add_over_grid(uint64_t *total, uint64_t own) {
    const uint64_t sum = share_sum({(int)threadIdx.x % WARP, WARP}, own);
    if (threadIdx.x % WARP == 0 && sum != 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(total), sum);
}

__global__ void split_kernel(const __grid_constant__ ilu_split_plan plan, int lanes) {
    await_previous_kernel();
    factor_findings own = {};
    walk_pattern(plan.pattern, plan.pattern.rows, 1, lanes,
                 [&](int32_t row, row_share share) { ilu_split_row(&plan, row, share, &own); });
    add_over_grid(&plan.findings->missing_diagonals, own.missing_diagonals);
    add_over_grid(&plan.findings->skew, own.skew);
}

// What ilu_eliminate does, for a warp whose rows are all in shared memory. A step takes an entry
// above for each lane. All that several steps need is found, and polled for, at once, so that only
// arithmetic is left when it arrives. The warp stays together, since its parts would run in turn.
template <class T, int STEPS>
__device__ __forceinline__ void eliminate_in_batches(const ilu_factor_plan &plan,
                                                     const ilu_row &row, const index_range *aboves,
                                                     int32_t gate) {
    const T *values = static_cast<const T *>(plan.values);
    for (int32_t k = 0, taken = 0; __any_sync(WHOLE_WARP, k < row.lower.end);) {
        int32_t entry[STEPS], under[STEPS], at[STEPS];
        T above[STEPS];
        unsigned missing = 0;
#pragma unroll
        for (int s = 0; s < STEPS; ++s) {
            const index_range range = k < row.lower.end ? aboves[k] : index_range{0, 0};
            entry[s] = range.first + taken + row.share.lane;
            under[s] = k;
            at[s] = entry[s] < range.end ? plan.a.pattern.columns[entry[s]] : ILU_NOWHERE;
            taken = taken + row.share.lanes < range_length(range) ? taken + row.share.lanes : 0;
            k += taken == 0;
        }
#pragma unroll
        for (int s = 0; s < STEPS; ++s) {
            at[s] = at[s] == ILU_NOWHERE ? at[s] : ilu_find(&row, under[s], at[s]);
            missing |= (unsigned)(at[s] != ILU_NOWHERE) << s;
        }
        __syncwarp();
        if (gate >= 0)
            await_result(static_cast<const T *>(plan.inverse_pivots) + gate);
        gate = -1;
        await_results(values, entry, missing, above);
#pragma unroll
        for (int s = 0; s < STEPS; ++s) {
            __syncwarp();
            if (at[s] != ILU_NOWHERE)
                ilu_update(&row, under[s], typed_load(row.type, &above[s], 0), at[s]);
        }
    }
}

template <class T, int TYPE, int STEPS>
__global__ void __launch_bounds__(TICKET_THREADS, sizeof(T) <= 8 ? 4 : 2)
    factor_kernel(const __grid_constant__ ilu_factor_plan plan, int lanes) {
    constexpr int STAGED = TICKET_THREADS * ILU_STAGED_ENTRIES;
    __shared__ T all_work[STAGED], pivots[TICKET_THREADS];
    __shared__ int32_t all_columns[STAGED];
    __shared__ index_range all_aboves[STAGED];
    await_previous_kernel();
    const bsr_pattern &pattern = plan.a.pattern;
    const row_share share = {(int)threadIdx.x & (lanes - 1), lanes};
    const int leader = threadIdx.x - share.lane, staged = leader * ILU_STAGED_ENTRIES;
    const int64_t places = (int64_t)plan.schedule.slices * WARP;
    factor_findings own = {};
    draw_tickets(plan.ticket, places, TICKET_THREADS / lanes, [&](int64_t first) {
        const int64_t place = first + threadIdx.x / lanes;
        if (place >= places)
            return;
        const int32_t index = plan.schedule.rows[place], opener = gate_place(plan.schedule, place);
        const int32_t gate = opener < 0 ? -1 : plan.schedule.rows[opener];
        ilu_row row = {TYPE,
                       index,
                       share,
                       index >= 0 ? pattern_row(&pattern, index) : index_range{0, 0},
                       all_columns + staged,
                       all_work + staged,
                       pivots + leader,
                       {},
                       {},
                       0,
                       {}};
        const index_range all = {0, range_length(row.entries)};
        bool is_plain = all.end <= lanes * ILU_STAGED_ENTRIES && !plan.prunes;
        if (is_plain)
            FOR_OWN_ENTRIES (at, all, share)
                if ((all_columns[staged + at] = pattern.columns[row.entries.first + at]) < index)
                    is_plain &=
                        !ilu_is_hub(&row, all_aboves[staged + at] = ilu_above(&plan, &row, at));
        if (__all_sync(WHOLE_WARP, is_plain)) {
            if (index >= 0)
                ilu_begin_row(&plan, &row);
            __syncwarp();
            eliminate_in_batches<T, STEPS>(plan, row, all_aboves + staged, gate);
            __syncwarp();
            if (index >= 0)
                ilu_end_row(&plan, &row, &own);
        } else if (index >= 0) {
            row.columns = pattern.columns + row.entries.first;
            if (all.end > lanes * ILU_STAGED_ENTRIES)
                row.work = static_cast<T *>(plan.spill) + row.entries.first;
            ilu_begin_row(&plan, &row);
            share_sync(share);
            ilu_eliminate(&plan, &row);
            ilu_end_row(&plan, &row, &own);
        }
    });
    report_findings(plan.findings, own);
}

enum { SHORT_ROWS, LONG_ROWS, SHAPES };
#define KERNELS(T, TYPE) \
    { launchable<factor_kernel<T, TYPE, 4>>, launchable<factor_kernel<T, TYPE, 7>> }
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][SHAPES] = {
    KERNELS(float, SINTER_TYPE_F32), KERNELS(double, SINTER_TYPE_F64),
    KERNELS(narrow, SINTER_TYPE_C64), KERNELS(wide, SINTER_TYPE_C128)};

} // namespace
} // namespace sinter

cudaError_t gpu_ilu_split(const gpu_queue *queue, const ilu_split_plan *plan) {
    int lanes = sinter::lanes_for(plan->pattern, 8);
    void *arguments[] = {(void *)plan, &lanes};
    return gpu_launch_over(queue, sinter::launchable<sinter::split_kernel>,
                           (int64_t)plan->pattern.rows * lanes, arguments);
}

cudaError_t gpu_ilu_factor(const gpu_queue *queue, const ilu_factor_plan *plan) {
    using namespace sinter;
    const bsr_pattern &pattern = plan->a.pattern;
    const int64_t bytes = TYPE_BYTES[plan->type];
    const blank_plan blank = {
        nullptr,
        {{plan->values, pattern.entries * bytes}, {plan->inverse_pivots, pattern.rows * bytes}},
        plan->ticket,
        1};
    int lanes = ilu_lanes(&pattern);
    void *arguments[] = {(void *)plan, &lanes};
    const cudaError_t error = gpu_blank(queue, &blank);
    return error ? error
                 : gpu_launch(
                       queue, kernels[plan->type][lanes <= 4 ? SHORT_ROWS : LONG_ROWS],
                       ticket_blocks(queue, (int64_t)pattern.rows * lanes, plan->schedule.levels),
                       TICKET_THREADS, 0, arguments);
}
