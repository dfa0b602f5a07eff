// The contraction with little arithmetic: few columns, a short sum, or only a batch of dots.
//
// A thread keeps the sums of a vector of rows and up to four columns, and reads both inputs
// straight from memory. Where there are too few rows to fill the GPU, up to a whole block of
// threads shares those sums along k. Neighbouring threads go the way that a is contiguous.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"

namespace sinter {
namespace {

template <contract_type TYPE, skinny_vectors ALONG, int COLUMNS> struct Skinny {
    using T = Element<TYPE>;
    using S = Sum<TYPE>;
    using Math = Arithmetic<S>;
    static constexpr int WIDTH = skinny_width(TYPE, ALONG);
    static constexpr int ROWS = ALONG == SKINNY_ALONG_M ? WIDTH : 1, STEPS = WIDTH / ROWS;
    // With several columns, the planner takes vectors of rows only where they share b.
    static constexpr int B_WIDTH = COLUMNS > 1 ? STEPS : WIDTH;

    struct alignas(ROWS *COLUMNS * sizeof(S) < 16 ? sizeof(S) : 16) Sums {
        S at[COLUMNS][ROWS];
    };

    static __device__ __forceinline__ bool promotes(const contract_plan &plan, int input) {
        return ALONG == SKINNY_SCALARS && plan_promotes(&plan, input);
    }

    template <int B_COUNT> struct Loaded {
        Vector<T, WIDTH> x;
        Vector<T, B_COUNT> y[COLUMNS];

        __device__ __forceinline__ void add_to(const contract_plan &plan, Sums &sums) const {
#pragma unroll
            for (int j = 0; j < COLUMNS; ++j)
#pragma unroll
                for (int i = 0; i < WIDTH; ++i)
                    sums.at[j][i % ROWS] =
                        Math::mad(conjugated_if(plan.conjugates[TENSOR_A], S(x.at[i])),
                                  conjugated_if(plan.conjugates[TENSOR_B], S(y[j].at[i % B_COUNT])),
                                  sums.at[j][i % ROWS]);
        }
    };

    // For whole vectors that are evenly spaced along k, with several loads in flight.
    template <int B_COUNT>
    static __device__ __forceinline__ void add_evenly(const contract_plan &plan, const char *a,
                                                      const char *const (&b)[COLUMNS], int64_t k,
                                                      int64_t end, int k_step, Sums &sums) {
        constexpr int DEPTH = sizeof(Loaded<B_COUNT>) > 32 ? 2 : COLUMNS > 1 ? 8 : 4;
        const int64_t *strides = plan.axes[plan.groups[GROUP_K].first].strides;
        const int64_t a_step = k_step * strides[TENSOR_A], b_step = k_step * strides[TENSOR_B];
        int64_t b_offset = k * strides[TENSOR_B];
        a += k * strides[TENSOR_A];
#pragma unroll 1
        for (; k < end; k += DEPTH * k_step) {
            const int left = (int)min(end - k, (int64_t)INT32_MAX);
            Loaded<B_COUNT> loaded[DEPTH] = {}; // zeros add nothing
#pragma unroll
            for (int d = 0; d < DEPTH; ++d, a += a_step, b_offset += b_step) {
                if (d * k_step >= left)
                    continue;
                loaded[d].x = load_vector<T, WIDTH>(a, 0, true, promotes(plan, TENSOR_A));
#pragma unroll
                for (int j = 0; j < COLUMNS; ++j)
                    loaded[d].y[j] =
                        load_vector<T, B_COUNT>(b[j] + b_offset, 0, true, promotes(plan, TENSOR_B));
            }
#pragma unroll
            for (int d = 0; d < DEPTH; ++d)
                loaded[d].add_to(plan, sums);
        }
    }

    static __device__ __forceinline__ void add_products(const contract_plan &plan, const char *a,
                                                        const char *const (&b)[COLUMNS], int64_t k,
                                                        int64_t end, int k_step, Sums &sums) {
        const int64_t *along = plan.axes[plan.groups[ROWS > 1 ? GROUP_M : GROUP_K].first].strides;
        const bool is_even =
            plan.groups[GROUP_K].rank == 1 && (WIDTH == 1 || plan.is_vector[TENSOR_A]);
        if (is_even && (B_WIDTH == 1 || plan.is_vector[TENSOR_B]))
            add_evenly<B_WIDTH>(plan, a, b, k, end, k_step, sums);
        else if (is_even && B_WIDTH > 1 && COLUMNS == 1 && along[TENSOR_B] == 0)
            add_evenly<1>(plan, a, b, k, end, k_step, sums);
        else
#pragma unroll 1
            for (; k < end; k += k_step) {
                const tensor_offsets at = plan_locate(&plan, GROUP_K, k);
                Loaded<B_WIDTH> loaded;
                loaded.x =
                    load_vector<T, WIDTH>(a + at.of[TENSOR_A], along[TENSOR_A],
                                          plan.is_vector[TENSOR_A], promotes(plan, TENSOR_A));
#pragma unroll
                for (int j = 0; j < COLUMNS; ++j)
                    loaded.y[j] =
                        load_vector<T, B_WIDTH>(b[j] + at.of[TENSOR_B], along[TENSOR_B],
                                                plan.is_vector[TENSOR_B], promotes(plan, TENSOR_B));
                loaded.add_to(plan, sums);
            }
    }

    // The threads that share sums are `low`, 2 low, ... apart, up to but not `high`.
    static __device__ __forceinline__ void add_within_warp(int low, int high, Sums &sums) {
#pragma unroll 1
        for (int distance = low; distance < min(high, WARP); distance *= 2)
#pragma unroll
            for (int i = 0; i < COLUMNS * ROWS; ++i) {
                S &sum = sums.at[i / ROWS][i % ROWS];
                sum = Math::add(sum, across_warp(sum, distance));
            }
    }

    // Those threads then take a sum each, add the warps' parts of it, and call store(i, j, total).
    template <class Store>
    static __device__ __forceinline__ void
    add_across_warps(int low, int high, int k_lane, int k_lanes, const Sums &sums, Store store) {
        __shared__ Sums parts[SKINNY_THREADS];
        const int step = max(low, WARP), first = threadIdx.x & ~(high - low);
        if ((threadIdx.x & (step - low)) == 0)
            parts[threadIdx.x] = sums;
        __syncthreads();
#pragma unroll 1
        for (int own = k_lane; own < COLUMNS * ROWS; own += k_lanes) {
            S total = {};
#pragma unroll
            for (int part = 0; part < SKINNY_THREADS / WARP; ++part)
                if (part * step < high)
                    total = Math::add(total, parts[first + part * step].at[own / ROWS][own % ROWS]);
            store(own % ROWS, own / ROWS, total);
        }
    }

    static __device__ __forceinline__ void run(const contract_plan &plan) {
        const int k_lanes = 1 << plan.skinny.k_lane_bits, row_bits = 8 - plan.skinny.k_lane_bits;
        static_assert(SKINNY_THREADS == 1 << 8);
        const bool along_k = plan.runs_along_k[TENSOR_A];
        const int k_lane = along_k ? threadIdx.x & (k_lanes - 1) : threadIdx.x >> row_bits;
        const int row_lane =
            along_k ? threadIdx.x >> plan.skinny.k_lane_bits : threadIdx.x & ((1 << row_bits) - 1);
        int64_t split = ((int64_t)blockIdx.x << row_bits) + row_lane;
        const int64_t m = take_digit(&split, plan.row_tiles) * ROWS;
        const int64_t n = COLUMNS > 1 ? take_digit(&split, plan.column_tiles) * COLUMNS : 0;
        const tensor_offsets row = plan_locate(&plan, GROUP_M, m);
        const char *b[COLUMNS];
        const auto column = [&](int j) {
            return COLUMNS > 1
                       ? plan_locate(&plan, GROUP_N, min(n + j, plan.groups[GROUP_N].count - 1))
                       : tensor_offsets{};
        };
#pragma unroll
        for (int j = 0; j < COLUMNS; ++j)
            b[j] = plan.data[TENSOR_B] + row.of[TENSOR_B] + column(j).of[TENSOR_B];
        const int64_t begin = split * plan.split_length,
                      end = min(begin + plan.split_length, plan.groups[GROUP_K].count);
        const int64_t c_step = plan.axes[plan.groups[GROUP_M].first].strides[TENSOR_C];
        await_previous_kernel(); // all of the above needs only the parameters

        Sums sums = {};
        add_products(plan, plan.data[TENSOR_A] + row.of[TENSOR_A], b, begin + k_lane * STEPS, end,
                     k_lanes * STEPS, sums);
        const int low = along_k ? 1 : 1 << row_bits, high = along_k ? k_lanes : SKINNY_THREADS;
        add_within_warp(low, high, sums);

        const Output<TYPE> output(plan);
        char *c = plan.data[TENSOR_C] + row.of[TENSOR_C];
        const int columns =
            split < plan.splits ? (int)min(plan.groups[GROUP_N].count - n, (int64_t)COLUMNS) : 0;
        const auto store = [&](int i, int j, S sum) {
            if (j < columns && plan.splits > 1)
                *partial_at<S>(plan, split, n + j, m + i) = sum;
            else if (j < columns)
                output.template store<1>(c + column(j).of[TENSOR_C] + i * c_step, &sum);
        };
        if (max(low, WARP) < high)
            add_across_warps(low, high, k_lane, k_lanes, sums, store);
        else if (k_lane == 0)
#pragma unroll
            for (int j = 0; j < COLUMNS; ++j) {
                if (ROWS > 1 && j < columns && plan.splits == 1 && plan.is_vector[TENSOR_C])
                    output.template store<ROWS>(c + column(j).of[TENSOR_C], sums.at[j]);
                else
#pragma unroll 1
                    for (int i = 0; i < ROWS; ++i) {
                        S sum =
                            sums.at[j]
                                   [0]; // chosen, not indexed, so that the sums stay in registers
#pragma unroll
                        for (int other = 1; other < ROWS; ++other)
                            sum = i == other ? sums.at[j][other] : sum;
                        store(i, j, sum);
                    }
            }
    }
};

template <contract_type TYPE, skinny_vectors ALONG, int COLUMNS>
__global__ void __launch_bounds__(SKINNY_THREADS, COLUMNS == 1 ? 4 : 2)
    skinny_kernel(const __grid_constant__ contract_plan plan) {
    Skinny<TYPE, ALONG, COLUMNS>::run(plan);
}

// A vector of one element needs no kernel of its own.
#define SKINNY(TYPE, ALONG, COLUMNS) \
    launchable<                      \
        skinny_kernel<TYPE, skinny_width(TYPE, ALONG) == 1 ? SKINNY_SCALARS : ALONG, COLUMNS>>
#define SKINNY_PAIR(TYPE, ALONG) SKINNY(TYPE, ALONG, 1), SKINNY(TYPE, ALONG, SKINNY_COLUMNS)
#define SKINNY_ROW(TYPE)                                                      \
    {                                                                         \
        SKINNY_PAIR(TYPE, SKINNY_SCALARS), SKINNY_PAIR(TYPE, SKINNY_ALONG_M), \
            SKINNY_PAIR(TYPE, SKINNY_ALONG_K)                                 \
    }
const gpu_kernel *const kernels[CONTRACT_TYPES][2 * SKINNY_KINDS] = {
    EACH_CONTRACT_TYPE(SKINNY_ROW)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_skinny(const gpu_queue *queue, const contract_plan *plan) {
    void *arguments[] = {(void *)plan};
    const int variant = 2 * plan->skinny.vectors + (plan->groups[GROUP_N].count > 1);
    return gpu_launch(queue, sinter::kernels[plan->type][variant], (unsigned)plan->tasks,
                      SKINNY_THREADS, 0, arguments);
}
