// CG's inner loop in one cooperative kernel, for systems that fit on the chip. Three launches an
// iteration would take longer than the work.
//
// A thread owns the rows that are its pack in order.h, and keeps their x, r and p in registers. Its
// block keeps their entries in shared memory. Only p passes through global memory, for the
// neighbours to gather. Every block advances its own copy of the state by the same sums, while it
// waits for the others. The arithmetic is that of cg.def and csr.h, so the bits are those of the
// separate launches.
#include "device/common/launchable.cuh"
#include "device/solvers/exchange.cuh"
#include "device/solvers/formulas/cg.h"
#include "device/solvers/launchers.h"
#include "reductions/builtin/list.h"
#include "reductions/gpu/lane.cuh"

#include <cooperative_groups.h>

#define FUNCTOR_ROW(name, takes_strides, ...) SINTER_DEVICE_FUNCTOR(name, __VA_ARGS__)
#include "device/solvers/formulas/cg.def"

namespace sinter {
namespace {

template <class T> struct Steps;
#define STEPS(T, unused)                                         \
    template <> struct Steps<T> {                                \
        using Direction = T##_cg_direction_functor;              \
        using Residual = T##_cg_residual_functor;                \
        using JacobiDirection = T##_pcg_direction_functor;       \
        using JacobiResidual = T##_pcg_residual_functor;         \
        using WeighedResidual = T##_weighed_cg_residual_functor; \
    };
SINTER_EACH_ELEMENT(STEPS, ~)

constexpr int MOST_SUMS = 3; // of a step

// F's op on one element, whose terms join `sums`.
template <class F, class T>
__device__ __forceinline__ void apply(const T *scalars, T *values, sinter_pair *sums) {
    typename F::state site;
    sinter_term terms[MOST_SUMS] = {};
    with_values<F>([&](int v) -> T & { return values[v]; },
                   [&](auto &named) { F::hook(SINTER_HOOK_OP, scalars, &named, 0, &site, terms); });
#pragma unroll
    for (int s = 0; s < F::signature().accumulators; ++s)
        sums[s] = sinter_merge(SINTER_SUM, sums[s], terms[s].value);
}

// The order gives a block two tiles only when it is the only one.
template <class T, int TILES> struct OwnRows {
    using Math = Arithmetic<T>;
    static constexpr int PACK = Pack<T>::size, COUNT = TILES * PACK, TILE_ROWS = PACK * ORDER_LANES;
    const resident_cg_plan &plan;
    const int first_row; // of the block's tiles
    T *values;
    int *columns;
    int bounds[TILES][PACK + 1];
    T x[COUNT] = {}, r[COUNT] = {}, p[COUNT] = {}, d[COUNT] = {}, q[COUNT];

    __device__ __forceinline__ int row(int k) const {
        return first_row + k / PACK * TILE_ROWS + threadIdx.x % ORDER_LANES * PACK + k % PACK;
    }

    template <class Visit> __device__ __forceinline__ void each(Visit visit) {
#pragma unroll
        for (int k = 0; k < COUNT; ++k)
            if (row(k) < (int)plan.matrix.rows)
                visit(k);
    }

    __device__ __forceinline__ OwnRows(const resident_cg_plan &given, int block, char *memory)
        : plan(given), first_row(block * TILE_ROWS) {
        const csr_view &a = plan.matrix;
        const int group = threadIdx.x / ORDER_LANES, room = TILES * (int)a.schedule.heaviest_tile;
        values = reinterpret_cast<T *>(memory) + group * room;
        columns = reinterpret_cast<int *>(reinterpret_cast<T *>(memory) +
                                          blockDim.x / ORDER_LANES * room) +
                  group * room;
        const auto offset = [&](int64_t at) { return csr_index(&a, a.offsets, min(at, a.rows)); };
        const int64_t begin = offset(first_row),
                      count = offset(first_row + TILES * TILE_ROWS) - begin;
#pragma unroll 4
        for (int k = threadIdx.x % ORDER_LANES; k < count; k += ORDER_LANES) {
            values[k] = static_cast<const T *>(a.values)[begin + k];
            columns[k] = (int)csr_index(&a, a.columns, begin + k);
        }
#pragma unroll
        for (int t = 0; t < TILES; ++t)
#pragma unroll
            for (int e = 0; e <= PACK; ++e)
                bounds[t][e] = (int)(offset(row(t * PACK) + e) - begin);
        each([&](int k) {
            x[k] = static_cast<const T *>(plan.x)[row(k)];
            r[k] = static_cast<const T *>(plan.r)[row(k)];
            p[k] = static_cast<const T *>(plan.p)[row(k)];
            if (plan.diagonal)
                d[k] = static_cast<const T *>(plan.diagonal)[row(k)];
        });
    }

    // The direction functor on row k, of which each caller keeps one result.
    __device__ __forceinline__ void turn(int k, double alpha, double beta, T &new_p, T &new_x) {
        const T scalars[] = {Math::make(alpha, 0), Math::make(beta, 0)};
        T v[] = {r[k], p[k], x[k], d[k]};
        if (plan.diagonal)
            apply<typename Steps<T>::JacobiDirection>(scalars, v, nullptr);
        else
            apply<typename Steps<T>::Direction>(scalars, v, nullptr);
        new_p = v[1];
        new_x = v[2];
    }

    // Shows the neighbours the next direction, before it is known whether there is a next step.
    __device__ __forceinline__ void propose(double beta) {
        each([&](int k) {
            T unused;
            turn(k, 0, beta, q[k], unused);
            static_cast<T *>(plan.p)[row(k)] = q[k];
        });
    }

    __device__ __forceinline__ void accept(double alpha) {
        each([&](int k) {
            T unused;
            turn(k, alpha, 0, unused, x[k]);
            p[k] = q[k];
        });
    }

    __device__ __forceinline__ void multiply(sinter_pair &pq) {
        constexpr int IN_FLIGHT = sizeof(T) == 16 ? 4 : 8;
        each([&](int k) {
            const int end = bounds[k / PACK][k % PACK + 1];
            T sum = {};
#pragma unroll 1
            for (int at = bounds[k / PACK][k % PACK]; at < end; at += IN_FLIGHT) {
                T gathered[IN_FLIGHT];
#pragma unroll
                for (int i = 0; i < IN_FLIGHT; ++i) // a branch would keep the loads apart
                    gathered[i] = static_cast<const T *>(plan.p)[columns[min(at + i, end - 1)]];
#pragma unroll
                for (int i = 0; i < IN_FLIGHT; ++i) {
                    const T more =
                        Math::add(sum, Math::mul(values[min(at + i, end - 1)], gathered[i]));
                    sum = at + i < end ? more : sum;
                }
            }
            sinter_term terms[2] = {};
            Math::add_cdot(terms, p[k], q[k] = sum);
            pq = sinter_merge(SINTER_SUM, pq, terms[0].value);
        });
    }

    template <bool WEIGHS> __device__ __forceinline__ void step(double alpha, sinter_pair *sums) {
        const T scalar = Math::make(alpha, 0);
        each([&](int k) {
            T v[] = {q[k], r[k], d[k], WEIGHS ? static_cast<const T *>(plan.weights)[row(k)] : T{}};
            if (WEIGHS)
                apply<typename Steps<T>::WeighedResidual>(&scalar, v, sums);
            else if (plan.diagonal)
                apply<typename Steps<T>::JacobiResidual>(&scalar, v, sums);
            else
                apply<typename Steps<T>::Residual>(&scalar, v, sums);
            r[k] = v[1];
        });
    }
};

// A barrier of the whole grid, during which one thread of each block does some `work`. The barrier
// itself keeps thread 0 busy.
template <class Work> __device__ __forceinline__ void await_all_blocks(Work work) {
    const auto meanwhile = [&] {
        if (threadIdx.x == WARP)
            work();
    };
    if (gridDim.x > 1) {
        const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
        auto token = grid.barrier_arrive();
        meanwhile();
        grid.barrier_wait(static_cast<decltype(token) &&>(token));
    } else {
        __syncthreads();
        meanwhile();
        __syncthreads();
    }
}

__device__ __forceinline__ void copy_state(cg_state *to, const cg_state *from) {
    static_assert(sizeof *to / sizeof(int) <= ORDER_LANES);
    if (threadIdx.x < sizeof *to / sizeof(int))
        reinterpret_cast<int *>(to)[threadIdx.x] = reinterpret_cast<const int *>(from)[threadIdx.x];
}

template <class T, int TILES, bool WEIGHS>
__global__ void __launch_bounds__(ORDER_LANES *(TILES == 1 ? MAX_GROUPS : 1), 1)
    resident_cg_kernel(const __grid_constant__ resident_cg_plan plan) {
    extern __shared__ int4 matrix_memory[];
    __shared__ Exchange::Shared exchanged;
    __shared__ cg_state cg;
    __shared__ double plain;
    await_previous_kernel();
    if (plan.state->solve.stop)
        return;
    const int block = (int)(grid_first_item() / ORDER_LANES), sum_count = plan.diagonal ? 2 : 1;
    const Exchange exchange = {exchanged, plan.partials, plan.order.blocks, block};
    copy_state(&cg, plan.state);
    OwnRows<T, TILES> rows(plan, block, reinterpret_cast<char *>(matrix_memory));
    __syncthreads();
    const bool needs_plain = WEIGHS && (cg.solve.rules.history || cg.solve.rules.has_monitor);
    if (threadIdx.x == 0 && blockIdx.x > 0)
        cg.solve.rules.history_capacity = 0;

    rows.propose(cg.beta);
    await_all_blocks([] {});
    int set = 0;
    do {
        set = !set;
        rows.accept(cg.solve.pending);
        sinter_pair pq[Exchange::AT_ONCE] = {}, norms[MOST_SUMS] = {};
        rows.multiply(pq[0]);
        exchange.sum(set, Exchange::PQ, 1, pq);
        const double curvature = exchanged.totals[0];
        if (threadIdx.x == WARP)
            cg.pq[0] = curvature;
        rows.template step<WEIGHS>(cg.rz / curvature, norms);
        if (needs_plain) {
            exchange.sum(set, Exchange::PLAIN, 1, norms + 2);
            if (threadIdx.x == WARP)
                plain = exchanged.totals[0];
        }
        exchange.sum(set, Exchange::RR, sum_count, norms);
        rows.propose(exchanged.totals[sum_count - 1] / cg.rz);
        await_all_blocks([&] {
            cg_end_iteration(&cg, needs_plain ? plain : exchanged.totals[0], exchanged.totals[0],
                             exchanged.totals[sum_count - 1]);
        });
        exchange.empty(set);
    } while (!cg.solve.stop);

    rows.each([&](int k) {
        static_cast<T *>(plan.x)[rows.row(k)] = rows.x[k];
        static_cast<T *>(plan.r)[rows.row(k)] = rows.r[k];
        static_cast<T *>(plan.p)[rows.row(k)] = rows.p[k];
    });
    if (blockIdx.x == 0)
        copy_state(plan.state, &cg);
}

#define KERNELS(T, unused)                                            \
    {launchable<resident_cg_kernel<T, 1, false>, MUCH_SHARED_MEMORY>, \
     launchable<resident_cg_kernel<T, 2, false>, MUCH_SHARED_MEMORY>, \
     launchable<resident_cg_kernel<T, 1, true>, MUCH_SHARED_MEMORY>,  \
     launchable<resident_cg_kernel<T, 2, true>, MUCH_SHARED_MEMORY>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][4] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

struct Shape {
    int64_t tiles, groups, shared_bytes; // for one of the order's blocks, and for one CUDA block

    Shape(const resident_limits *limits, const resident_cg_plan *plan) {
        const reduce_order &order = plan->order;
        const int64_t in_a_round = (int64_t)order.blocks * order.lanes * order.sites_per_lane;
        tiles = (order.sites + in_a_round - 1) / in_a_round;
        groups = (order.blocks + limits->processors - 1) / limits->processors;
        shared_bytes = groups * tiles * plan->matrix.schedule.heaviest_tile *
                       (ORDER_PACK_BYTES / order.sites_per_lane + sizeof(int));
    }
};

} // namespace
} // namespace sinter

cudaError_t gpu_resident_cg_limits(const gpu_queue *queue, int device, resident_limits *limits) {
    int uses_mps = 0;
    const cudaError_t error = cudaDeviceGetAttribute(&uses_mps, cudaDevAttrMpsEnabled, device);
    constexpr int FIXED_BYTES = sizeof(sinter::Exchange::Shared) + 2048; // and room for the rest
    // Under MPS, a loop's body may not hold a cooperative launch.
    *limits = {uses_mps ? 0 : queue->processors, queue->shared_bytes_limit - FIXED_BYTES};
    return error;
}

bool gpu_resident_cg_fits(const resident_limits *limits, const resident_cg_plan *plan) {
    if (limits->processors == 0 || plan->matrix.entries == 0 ||
        plan->order.blocks > 2 * ORDER_LANES || plan->matrix.schedule.longest_row > CSR_SHORT_ROW)
        return false;
    const sinter::Shape shape(limits, plan);
    return shape.tiles <= (plan->order.blocks == 1 ? 2 : 1) && shape.groups <= sinter::MAX_GROUPS &&
           shape.shared_bytes <= limits->shared_bytes;
}

cudaError_t gpu_resident_cg(const gpu_queue *queue, const resident_limits *limits,
                            const resident_cg_plan *plan) {
    const sinter::Shape shape(limits, plan);
    gpu_queue together = *queue;
    together.is_cooperative = true;
    void *arguments[] = {(void *)plan};
    return gpu_launch(&together,
                      sinter::kernels[plan->matrix.type][(plan->weights ? 2 : 0) + shape.tiles - 1],
                      (unsigned)((plan->order.blocks + shape.groups - 1) / shape.groups),
                      (unsigned)shape.groups * ORDER_LANES, shape.shared_bytes, arguments);
}
