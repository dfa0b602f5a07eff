// The direct contraction, for F32 products that are too short to pay for a ring. Each warp loads
// its operands straight into registers, and multiplies them on the tensor cores for F64. Those are
// as fast as F32's multiply-adds and need few instructions, so that even one warp keeps its core
// busy. The products are exact, and each sum is rounded to F32 once.
//
// The sum is one axis. An mma does not care which rows, columns and steps it is given, so each lane
// takes a block of neighbours from an input. They are vectors in either direction, as are its
// results.
#include "device/common/warp.cuh"
#include "device/contract/elements.cuh"
#include "device/contract/hopper/mma.cuh"
#include "device/contract/hopper/tasks.cuh"

namespace sinter::hopper {
namespace {

constexpr int OWN_ROWS = DIRECT_ROWS / 8, OWN_STEPS = DIRECT_DEPTH / 4;

// In one instruction, and through L1, where a block's warps find each other's operands.
template <class V> __device__ __forceinline__ V load_global(uint64_t address) {
    using Bits = std::conditional_t<sizeof(V) == 16, float4,
                                    std::conditional_t<sizeof(V) == 8, float2, float>>;
    const Bits bits = __ldca(reinterpret_cast<const Bits *>(address));
    V value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

enum Access { ALONG_K, ALONG_X, SCATTERED };

// A lane's share of an input: OWN rows or columns, by 4 steps of each 16.
template <Access ACCESS, int OWN> struct Strip {
    static constexpr int LINES = ACCESS == ALONG_X ? OWN_STEPS : OWN,
                         LENGTH = OWN * OWN_STEPS / LINES;
    using Line = Vector<float, LENGTH>;

    int64_t stride; // of the steps
    uint64_t addresses[LINES];
    Line lines[LINES] = {};

    // Each lane brings the address of one row or column.
    __device__ __forceinline__ Strip(uint64_t address, int64_t step_stride)
        : stride(ACCESS == ALONG_K ? sizeof(float) : step_stride) {
#pragma unroll
        for (int i = 0; i < LINES; ++i)
            addresses[i] = from_lane(address, OWN * lane_row() + (ACCESS == ALONG_X ? 0 : i)) +
                           (first_step() + (ACCESS == ALONG_X ? i : 0)) * stride;
    }

    static __device__ __forceinline__ int first_step() {
        return threadIdx.x % 4 * OWN_STEPS;
    }

    // Loads so many of the next 16 steps, and passes them.
    template <bool IS_WHOLE> __device__ __forceinline__ void load(int steps) {
#pragma unroll
        for (int i = 0; i < LINES; ++i) {
            if (ACCESS != SCATTERED &&
                (IS_WHOLE || first_step() + (ACCESS == ALONG_X ? i : 0) < steps))
                lines[i] = load_global<Line>(addresses[i]);
#pragma unroll
            for (int k = 0; k < LENGTH; ++k)
                if (ACCESS == SCATTERED && (IS_WHOLE || first_step() + k < steps))
                    lines[i].at[k] = load_global<float>(addresses[i] + k * stride);
            addresses[i] += steps * stride;
        }
    }

    __device__ __forceinline__ void widen(double (&values)[OWN][OWN_STEPS]) const {
#pragma unroll
        for (int i = 0; i < OWN * OWN_STEPS; ++i) {
            const int x = i % OWN, k = i / OWN;
            values[x][k] = ACCESS == ALONG_X ? lines[k].at[x] : lines[x].at[k];
        }
    }
};

// A warp's part of a tile, 32 rows by COLUMNS, and its part of their sums.
template <int COLUMNS> struct Patch {
    static constexpr int LOADED = COLUMNS / 8, OWN_COLUMNS = COLUMNS / 4;

    // Of the row and the column that this lane has located: the address in the input, and in c.
    Offsets row, column;
    int steps;
    double sums[OWN_COLUMNS][OWN_ROWS] = {};

    __device__ __forceinline__ void add(const double (&a)[OWN_ROWS][OWN_STEPS],
                                        const double (&b)[LOADED][OWN_STEPS]) {
#pragma unroll
        for (int k = 0; k < OWN_STEPS; k += 2)
#pragma unroll
            for (int i = 0; i < OWN_ROWS; i += 2)
#pragma unroll
                for (int j = 0; j < LOADED; ++j)
                    add_doubles(sums[j][i], sums[LOADED + j][i], sums[j][i + 1],
                                sums[LOADED + j][i + 1], {a[i][k], a[i][k + 1]},
                                {a[i + 1][k], a[i + 1][k + 1]}, {b[j][k], b[j][k + 1]});
    }

    // The odd steps come first, so that the loop's loads have no conditions of their own.
    template <Access A, Access B> __device__ __forceinline__ void multiply(const Locator &sum) {
        Strip<A, OWN_ROWS> a(row.of[0], sum.jumps[0][TENSOR_A]);
        Strip<B, LOADED> b(column.of[0], sum.jumps[0][TENSOR_B]);
        const int odd = steps > 0 ? (steps - 1) % DIRECT_DEPTH + 1 : 0;
        await_previous_kernel();
        a.template load<false>(odd);
        b.template load<false>(odd);
        double of_a[OWN_ROWS][OWN_STEPS], of_b[LOADED][OWN_STEPS];
#pragma unroll 1
        for (int left = steps - odd;; left -= DIRECT_DEPTH) {
            a.widen(of_a);
            b.widen(of_b);
            if (left <= 0)
                break;
            a.template load<true>(DIRECT_DEPTH);
            b.template load<true>(DIRECT_DEPTH);
            __syncwarp(); // keeps the compiler from putting the loads off
            add(of_a, of_b);
        }
        add(of_a, of_b);
    }

    // The warps that share this patch are neighbours. Returns true in the first, which has the
    // sums.
    __device__ __forceinline__ bool join(unsigned warp, unsigned sharers) {
        extern __shared__ double shares[];
        constexpr int OWN = OWN_COLUMNS * OWN_ROWS;
        double *own = shares + warp * OWN * WARP + threadIdx.x % WARP;
        const bool is_first = (warp & (sharers - 1)) == 0;
#pragma unroll
        for (int i = 0; i < OWN; ++i)
            if (!is_first)
                own[i * WARP] = sums[i / OWN_ROWS][i % OWN_ROWS];
        __syncthreads();
#pragma unroll 1
        for (unsigned other = 1; is_first && other < sharers; ++other)
#pragma unroll
            for (int i = 0; i < OWN; ++i)
                sums[i / OWN_ROWS][i % OWN_ROWS] += own[(other * OWN + i) * WARP];
        return is_first;
    }

    template <int COUNT>
    __device__ __forceinline__ void write(const Output<CONTRACT_F32> &output) const {
        uint64_t rows[OWN_ROWS / COUNT], columns[OWN_COLUMNS];
#pragma unroll
        for (int i = 0; i < OWN_ROWS; i += COUNT)
            rows[i / COUNT] = from_lane(row.of[1], OWN_ROWS * lane_row() + i);
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; ++j)
            columns[j] = from_lane(column.of[1], LOADED * lane_pair() + j);
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; ++j) {
            float rounded[OWN_ROWS];
#pragma unroll
            for (int i = 0; i < OWN_ROWS; ++i)
                rounded[i] = (float)sums[j][i];
#pragma unroll
            for (int i = 0; i < OWN_ROWS; i += COUNT)
                if (const uint64_t address = rows[i / COUNT] + columns[j]; is_present(address))
                    output.store<COUNT>(reinterpret_cast<char *>(address), rounded + i);
        }
    }
};

// A block's warps are numbered by their part of the sum, then by their rows, then by their columns.
template <int COLUMNS>
__device__ __forceinline__ Patch<COLUMNS> patch_of(const Tasks &tasks, const contract_plan &plan,
                                                   unsigned warp) {
    const unsigned lane = threadIdx.x % WARP, sharer_bits = plan.direct.sharer_bits,
                   row_bits = plan.direct.row_bits;
    const Task task = tasks[blockIdx.x];
    const Starts starts = starts_of(plan, task.batch);
    const int length =
        ((task.steps - 1) / DIRECT_DEPTH >> sharer_bits) * DIRECT_DEPTH + DIRECT_DEPTH;
    const int first_step = (warp & ((1 << sharer_bits) - 1)) * length;
    // What lies past the end reads the first row or column, and writes nothing.
    const auto locate = [&](int input, uint32_t index, uint64_t start_in_c) -> Offsets {
        const bool exists = index < tasks.lines[input].count;
        const Offsets at = tasks.lines[input](exists ? index : 0);
        return {starts.of[input] + at.of[0] + first_step * tasks.steps.jumps[0][input],
                exists ? start_in_c + at.of[1] : ABSENT};
    };
    const unsigned place = warp >> sharer_bits;
    const uint32_t row = task.place.row << row_bits | (place & ((1 << row_bits) - 1));
    const uint32_t column =
        task.place.column * (DIRECT_WARPS >> (sharer_bits + row_bits)) + (place >> row_bits);
    return {locate(TENSOR_A, row * DIRECT_ROWS + lane, starts.of[TENSOR_C]),
            locate(TENSOR_B, column * COLUMNS + lane, 0), min(length, task.steps - first_step)};
}

template <int COLUMNS>
__global__ void __launch_bounds__(DIRECT_WARPS *WARP, COLUMNS > 16 ? 2 : 4)
    direct_kernel(const __grid_constant__ Tasks tasks, const __grid_constant__ contract_plan plan) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    const unsigned warp = own_warp();
    Patch<COLUMNS> patch = patch_of<COLUMNS>(tasks, plan, warp);
    if (plan.is_vector[TENSOR_A] && plan.is_vector[TENSOR_B])
        with_directions(plan, [&](auto a, auto b) {
            patch.template multiply<a.value ? ALONG_K : ALONG_X, b.value ? ALONG_K : ALONG_X>(
                tasks.steps);
        });
    else
        patch.template multiply<SCATTERED, SCATTERED>(tasks.steps);
    if (plan.direct.sharer_bits > 0 && !patch.join(warp, 1 << plan.direct.sharer_bits))
        return;
    const Output<CONTRACT_F32> output(plan);
    plan.is_vector[TENSOR_C] ? patch.template write<OWN_ROWS>(output)
                             : patch.template write<1>(output);
#endif
}

} // namespace
} // namespace sinter::hopper

cudaError_t gpu_contract_direct(const gpu_queue *queue, const contract_plan *plan) {
    using namespace sinter;
    using namespace sinter::hopper;
    const int columns = plan->direct.columns;
    Tasks tasks(*plan);
    void *arguments[] = {&tasks, (void *)plan};
    return gpu_launch(
        queue, columns > 16 ? launchable<direct_kernel<32>> : launchable<direct_kernel<16>>,
        tasks.count, DIRECT_WARPS * WARP,
        plan->direct.sharer_bits > 0 ? DIRECT_WARPS * DIRECT_ROWS * columns * sizeof(double) : 0,
        arguments);
}
