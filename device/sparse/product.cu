// y = A x for a CSR matrix, by the tasks of its schedule.
//
// A block takes one task, so all blocks move about the same bytes, however the rows fall. It loads
// all of the task's products into shared memory at once, whichever rows they belong to. Then a
// thread sums each short row, and a warp each long one. A second launch joins the rows that were
// split into segments, with a warp for each.
#include "device/common/warp.cuh"
#include "device/sparse/entries.cuh"

namespace sinter {
namespace {

constexpr int THREADS = 256, WARPS = THREADS / WARP;
constexpr int EARLY =
    2; // offsets for each thread: all there are, unless rows average under 4 entries

static_assert(CSR_ROW_LANES == WARP);

// Shifted now and then, so that rows of 16 or 32 entries do not meet in one bank.
__host__ __device__ constexpr int skewed(int entry) {
    return entry + entry / WARP;
}

// As many blocks on an SM as the registers allow without spilling.
template <class T, class Index>
__global__ void __launch_bounds__(THREADS, sizeof(T) + sizeof(Index) <= 12 ? 6
                                           : sizeof(T) < 16                ? 4
                                                                           : 3)
    task_kernel(const __grid_constant__ csr_multiply_plan plan) {
    using Math = Arithmetic<T>;
    __shared__ T products[skewed(CSR_SEGMENT)];
    __shared__ short starts[CSR_TASK_ROWS + 1];
    await_previous_kernel();
    const csr_task task = plan.matrix.schedule.tasks[blockIdx.x];
    if (is_skipped(plan.io))
        return;
    const Index *offsets = static_cast<const Index *>(plan.matrix.offsets) + task.first_row;
    Index early[EARLY]; // in flight with the entries
#pragma unroll
    for (int e = 0; e < EARLY; ++e)
        early[e] = offsets[min(e * THREADS + (int)threadIdx.x, task.rows)];
    if (task.entries > 0) {
        T own[CSR_SEGMENT / THREADS];
        load_products<Index, THREADS>(plan, task.first_entry, threadIdx.x, task.entries, own);
#pragma unroll
        for (int d = 0; d < CSR_SEGMENT / THREADS; ++d)
            products[skewed(d * THREADS + threadIdx.x)] = own[d];
    }
#pragma unroll
    for (int e = 0; e < EARLY; ++e)
        starts[e * THREADS + threadIdx.x] = (short)(early[e] - task.first_entry);
    for (int row = EARLY * THREADS + threadIdx.x; row <= task.rows; row += THREADS)
        starts[row] = (short)(offsets[row] - task.first_entry);
    __syncthreads();

    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const auto sum_by_warp = [&](int begin, int end) {
        T sum = {};
#pragma unroll 4
        for (int k = begin + lane; k < end; k += WARP)
            sum = Math::add(sum, products[skewed(k)]);
        return warp_sum(sum);
    };
    if (task.rows == 0 && warp == 0) {
        const T sum = sum_by_warp(0, task.entries);
        if (lane == 0)
            static_cast<T *>(plan.matrix.schedule.segment_sums)[blockIdx.x] = sum;
    }
    T *y = static_cast<T *>(plan.y) + task.first_row * plan.y_stride;
#pragma unroll 1
    for (int first = 0; first < task.rows; first += THREADS) {
        if (const int row = first + threadIdx.x;
            row < task.rows && starts[row + 1] - starts[row] <= CSR_SHORT_ROW) {
            T sum = {};
#pragma unroll 4
            for (int k = starts[row], end = starts[row + 1]; k < end; ++k)
                sum = Math::add(sum, products[skewed(k)]);
            y[row * plan.y_stride] = sum;
        }
        // Here neighbouring rows go to different warps.
        const int mine = first + lane * WARPS + warp;
        unsigned long_rows = __ballot_sync(
            WHOLE_WARP, mine < task.rows && starts[mine + 1] - starts[mine] > CSR_SHORT_ROW);
        for (; long_rows; long_rows &= long_rows - 1) {
            const int row = first + (__ffs(long_rows) - 1) * WARPS + warp;
            const T sum = sum_by_warp(starts[row], starts[row + 1]);
            if (lane == 0)
                y[row * plan.y_stride] = sum;
        }
    }
}

template <class T> __global__ void join_kernel(const __grid_constant__ csr_multiply_plan plan) {
    await_previous_kernel();
    const csr_schedule &schedule = plan.matrix.schedule;
    const int64_t index = grid_first_item() / WARP;
    if (index >= schedule.split_count || is_skipped(plan.io))
        return;
    const csr_split_row split = schedule.splits[index];
    T sum = {};
#pragma unroll 4
    for (int64_t s = threadIdx.x % WARP; s < split.segments; s += WARP)
        sum = Arithmetic<T>::add(
            sum, static_cast<const T *>(schedule.segment_sums)[split.first_task + s]);
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0)
        static_cast<T *>(plan.y)[split.row * plan.y_stride] = sum;
}

enum { NARROW, WIDE, JOIN, KINDS };
#define KERNELS(T, unused)                                                     \
    {launchable<task_kernel<T, int32_t>>, launchable<task_kernel<T, int64_t>>, \
     launchable<join_kernel<T>>},
const gpu_kernel *const kernels[SINTER_ELEMENT_TYPES][KINDS] = {SINTER_EACH_ELEMENT(KERNELS, ~)};

} // namespace
} // namespace sinter

cudaError_t gpu_csr_multiply(const gpu_queue *queue, const csr_multiply_plan *plan) {
    using namespace sinter;
    const csr_view &a = plan->matrix;
    if (a.rows == 0)
        return cudaSuccess;
    void *arguments[] = {(void *)plan};
    const cudaError_t error = gpu_launch(queue, kernels[a.type][a.wide ? WIDE : NARROW],
                                         (unsigned)a.schedule.task_count, THREADS, 0, arguments);
    if (error || a.schedule.split_count == 0)
        return error;
    return gpu_launch(queue, kernels[a.type][JOIN],
                      (unsigned)((a.schedule.split_count - 1) / WARPS + 1), THREADS, 0, arguments);
}
