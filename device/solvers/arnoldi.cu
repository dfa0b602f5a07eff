// GMRES's two passes over its basis, each in one launch however long that is. The first is a block
// dot, and has its bits. One more block then merges the totals and advances the state.
#include "device/reduce/block_sums.cuh"
#include "device/solvers/formulas/gmres.h"
#include "device/solvers/launchers.h"
#include "reductions/counts.h"

namespace sinter {
namespace {

// A CUDA block takes one chain of the order's blocks for this many vectors. Its neighbours take the
// other vectors, so u and w come from the cache.
constexpr int GROUP = 4;

template <class T>
__global__ void __launch_bounds__(ORDER_LANES, Arithmetic<T>::is_complex ? 2 : 3)
    project_kernel(const __grid_constant__ arnoldi_plan plan,
                   const __grid_constant__ block_plan shape, int groups, int chains) {
    using Sums = PairSums<T, GROUP, 2>;
    __shared__ sinter_pair totals[Sums::COUNT];
    await_previous_kernel();
    const int first = blockIdx.x % groups * GROUP, chain = blockIdx.x / groups;
    const int count = ARNOLDI_BASIS + plan.state->live - first, r = threadIdx.x;
    if (*plan.skip || count <= 0)
        return;
    Sides sides = {{}, {plan.u, plan.w}, 2, false};
#pragma unroll
    for (int i = 0; i < GROUP; ++i)
        sides.rows[i] = arnoldi_vector(&plan, first + i);
    if (r < Sums::COUNT)
        totals[r] = sinter_identity(SINTER_SUM);
    Sums sums = {sides, min(count, GROUP), Sums::PARTS, {}};
    for (int block = chain; block < plan.order.blocks; block += ORDER_LANES) {
        sums.clear();
        sums.template add_block<1>(shape, block);
        sums.fold_into(totals);
    }
    if (r < Sums::COUNT && sums.is_wanted(r))
        plan.partials[(int64_t)(first * 2 * Sums::PARTS + r) * chains + chain] = totals[r];
}

constexpr int ADVANCE_THREADS = 512;

// So many lanes merge each sum.
constexpr int SUM_LANES = 8;

// The tree of order.h over `chains` totals, at most LANES, of which it takes every
// STRIDEth from `first`.
template <int STRIDE, int LANES>
__device__ __forceinline__ sinter_pair subtree(const sinter_pair *totals, int chains, int first) {
    if constexpr (STRIDE == LANES) {
        return first < chains ? totals[first] : sinter_identity(SINTER_SUM);
    } else {
        const sinter_pair near = subtree<2 * STRIDE, LANES>(totals, chains, first);
        return sinter_merge(SINTER_SUM, near,
                            subtree<2 * STRIDE, LANES>(totals, chains, first + STRIDE));
    }
}

// Leaves the dots after `numbers`.
__device__ __forceinline__ void merge_totals(const arnoldi_plan &plan, int chains, int sums,
                                             arnoldi_numbers *numbers) {
    for (int first = 0; first < sums; first += ADVANCE_THREADS / SUM_LANES) {
        const int r = first + threadIdx.x / SUM_LANES, lane = threadIdx.x % SUM_LANES;
        const sinter_pair *totals = plan.partials + (int64_t)r * chains;
        const int count = r < sums ? chains : 0;
        sinter_pair total = chains <= ORDER_LANES / 4
                                ? subtree<SUM_LANES, ORDER_LANES / 4>(totals, count, lane)
                                : subtree<SUM_LANES, ORDER_LANES>(totals, count, lane);
#pragma unroll
        for (int half = SUM_LANES / 2; half > 0; half /= 2)
            total = sinter_merge(SINTER_SUM, total,
                                 {__shfl_down_sync(WHOLE_WARP, total.hi, half),
                                  __shfl_down_sync(WHOLE_WARP, total.lo, half)});
        if (r < sums && lane == 0)
            reinterpret_cast<double *>(numbers + 1)[r] = sinter_canonical(sinter_rounded(total));
    }
}

__device__ __forceinline__ void copy_words(void *to, const void *from, size_t bytes) {
    for (int word = threadIdx.x; word < bytes / sizeof(int64_t); word += ADVANCE_THREADS)
        static_cast<int64_t *>(to)[word] = static_cast<const int64_t *>(from)[word];
}

// One thread runs the scalar part. Each of its loads would be a trip to the L2 cache, so all that
// it reads is staged in shared memory, unless the basis is very long.
__global__ void __launch_bounds__(ADVANCE_THREADS)
    advance_kernel(const __grid_constant__ arnoldi_plan plan, int chains) {
    constexpr int MOST_STAGED = 256;
    __shared__ gmres_state state;
    __shared__ gmres_row rows[MOST_STAGED + 1];
    __shared__ struct {
        arnoldi_numbers head;
        sinter_c128 dots[ARNOLDI_BASIS + MOST_STAGED][2];
    } numbers;
    await_previous_kernel();
    const gmres_state &home = *plan.state;
    const int live = home.live, sums = (ARNOLDI_BASIS + live) * 2 * home.parts;
    arnoldi_numbers *const home_numbers = home.numbers;
    gmres_row *const home_rows = home.rows;
    const bool stages = live <= MOST_STAGED;
    if (*plan.skip)
        return;
    copy_words(&state, &home, sizeof state);
    copy_words(rows, home_rows, stages ? (live + 1) * sizeof *rows : 0);
    merge_totals(plan, chains, sums, stages ? &numbers.head : home_numbers);
    __syncthreads();
    if (threadIdx.x == 0) {
        state.rows = stages ? rows : home_rows;
        state.numbers = stages ? &numbers.head : home_numbers;
        gmres_take_dots(&state);
    }
    __syncthreads();
    if (state.solve.stop)
        gmres_find_step(&state, threadIdx.x, ADVANCE_THREADS);
    __syncthreads();
    if (threadIdx.x == 0) {
        state.rows = home_rows;
        state.numbers = home_numbers;
    }
    copy_words(home_rows, rows, stages ? (live + 1) * sizeof *rows : 0);
    copy_words(home_numbers, &numbers,
               stages && !state.keeps_vectors ? sizeof numbers.head + sums * sizeof(double) : 0);
    __syncthreads();
    copy_words(plan.state, &state, sizeof state);
}

template <class T, int COUNT> struct alignas(COUNT * sizeof(T)) Run { T at[COUNT]; };

// `index` counts runs of COUNT elements.
template <class T, int COUNT>
__device__ __forceinline__ void extend(const arnoldi_plan &plan, int64_t index) {
    using A = Arithmetic<T>;
    constexpr int BATCH = 8, PARTS = A::is_complex ? 2 : 1;
    const auto place = [&](void *vector) -> Run<T, COUNT> & {
        return static_cast<Run<T, COUNT> *>(vector)[index];
    };
    const auto negated = [](sinter_c128 value) { return A::make(-value.re, -value.im); };
    const arnoldi_numbers numbers = *plan.numbers;
    const int count = (int)numbers.basis_count;
    Run<T, COUNT> u = place(plan.u), w = place(plan.w);
    for (int first = 0; first < count; first += BATCH) {
        Run<T, COUNT> v[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; ++k)
            if (first + k < count)
                v[k] = place(plan.basis + (first + k) * plan.pitch);
#pragma unroll
        for (int k = 0; k < BATCH; ++k) {
            if (first + k >= count)
                break;
            const T c = negated(
                        arnoldi_dot(plan.numbers, PARTS, ARNOLDI_BASIS + first + k, ARNOLDI_U)),
                    s = negated(
                        arnoldi_dot(plan.numbers, PARTS, ARNOLDI_BASIS + first + k, ARNOLDI_W));
#pragma unroll
            for (int e = 0; e < COUNT; ++e) {
                u.at[e] = A::mad(c, v[k].at[e], u.at[e]);
                w.at[e] = A::mad(s, v[k].at[e], w.at[e]);
            }
        }
    }
#pragma unroll
    for (int e = 0; e < COUNT; ++e) {
        u.at[e] = A::mul(A::make(numbers.to_basis, 0), u.at[e]);
        w.at[e] =
            A::mul(A::make(numbers.gain, 0), A::mad(negated(numbers.along), u.at[e], w.at[e]));
    }
    place(plan.basis + count * plan.pitch) = u;
    place(plan.u) = w;
}

// A thread takes a pack, or one of the elements after the last.
template <class T>
__global__ void __launch_bounds__(ORDER_LANES)
    extend_kernel(const __grid_constant__ arnoldi_plan plan) {
    await_previous_kernel();
    if (plan.skip && *plan.skip)
        return;
    const int64_t packs = plan.order.sites / Pack<T>::size, index = grid_first_item();
    if (index < packs)
        extend<T, Pack<T>::size>(plan, index);
    else if (const int64_t element = packs * Pack<T>::size + (index - packs);
             element < plan.order.sites)
        extend<T, 1>(plan, element);
}

enum { PROJECT, EXTEND, PASSES };
#define KERNELS(T, unused) {launchable<project_kernel<T>>, launchable<extend_kernel<T>>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][PASSES] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_arnoldi_project(const gpu_queue *queue, const arnoldi_plan *plan) {
    using namespace sinter;
    block_plan shape = {};
    shape.order = plan->order;
    shape.aligned = true;
    int groups = (int)divide_up(ARNOLDI_BASIS + plan->restart, GROUP),
        chains = arnoldi_chains(&plan->order);
    void *arguments[] = {(void *)plan, &shape, &groups, &chains},
         *last_arguments[] = {(void *)plan, &chains};
    const cudaError_t error =
        gpu_launch(queue, kernels[plan->type][PROJECT], groups * chains, ORDER_LANES, 0, arguments);
    return error ? error
                 : gpu_launch(queue, launchable<advance_kernel>, 1, ADVANCE_THREADS, 0,
                              last_arguments);
}

cudaError_t gpu_arnoldi_extend(const gpu_queue *queue, const arnoldi_plan *plan) {
    const int64_t threads =
        plan->order.sites / plan->order.sites_per_lane + plan->order.sites_per_lane;
    void *arguments[] = {(void *)plan};
    return gpu_launch(queue, sinter::kernels[plan->type][sinter::EXTEND],
                      (unsigned)divide_up(threads, ORDER_LANES), ORDER_LANES, 0, arguments);
}
