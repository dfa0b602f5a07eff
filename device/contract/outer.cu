// The contraction whose sum has at most OUTER_DEPTH steps, so that nearly all of its work is to
// write c. A thread takes a vector of rows and a few neighbouring columns, and has all its loads in
// flight at once.
#include "device/contract/elements.cuh"

namespace sinter {
namespace {

template <contract_type TYPE, int ROWS>
__global__ void __launch_bounds__(SKINNY_THREADS)
    outer_kernel(const __grid_constant__ contract_plan plan) {
    using T = Element<TYPE>;
    using S = Sum<TYPE>;
    constexpr int COLUMNS = outer_columns_of(TYPE);
    int64_t n = (int64_t)blockIdx.x * SKINNY_THREADS + threadIdx.x;
    const tensor_offsets row = plan_locate(&plan, GROUP_M, take_digit(&n, plan.row_tiles) * ROWS);
    const int columns = (int)min(plan.groups[GROUP_N].count - n * COLUMNS, (int64_t)COLUMNS);
    const tensor_offsets column = plan_locate(&plan, GROUP_N, columns > 0 ? n * COLUMNS : 0);
    const int64_t *down = plan.axes[plan.groups[GROUP_M].first].strides;
    const int64_t *across = plan.axes[plan.groups[GROUP_N].first].strides;
    const int64_t *along = plan.axes[plan.groups[GROUP_K].first].strides;
    const int depth = (int)plan.groups[GROUP_K].count;
    const char *a = plan.data[TENSOR_A] + row.of[TENSOR_A];
    const char *b = plan.data[TENSOR_B] + row.of[TENSOR_B] + column.of[TENSOR_B];
    char *c = plan.data[TENSOR_C] + row.of[TENSOR_C] + column.of[TENSOR_C];
    await_previous_kernel(); // all of the above needs only the parameters
    if (columns <= 0)
        return;

    Vector<T, ROWS> x[OUTER_DEPTH] = {};
    T y[OUTER_DEPTH][COLUMNS] = {};
#pragma unroll
    for (int k = 0; k < OUTER_DEPTH; ++k) {
        if (k >= depth)
            break;
        x[k] = load_vector<T, ROWS>(a + k * along[TENSOR_A], down[TENSOR_A],
                                    plan.is_vector[TENSOR_A], plan_promotes(&plan, TENSOR_A));
        const char *factor = b + k * along[TENSOR_B];
#pragma unroll
        for (int j = 0; j < COLUMNS; ++j, factor += across[TENSOR_B])
            if (j < columns)
                y[k][j] = load_element<T>(factor, ROWS == 1 && plan_promotes(&plan, TENSOR_B));
    }
    const Output<TYPE> output(plan);
#pragma unroll
    for (int j = 0; j < COLUMNS; ++j, c += across[TENSOR_C]) {
        S sums[ROWS] = {};
#pragma unroll
        for (int i = 0; i < OUTER_DEPTH * ROWS; ++i)
            sums[i % ROWS] = Arithmetic<S>::mad(
                conjugated_if(plan.conjugates[TENSOR_A], S(x[i / ROWS].at[i % ROWS])),
                conjugated_if(plan.conjugates[TENSOR_B], S(y[i / ROWS][j])), sums[i % ROWS]);
        if (j < columns)
            output.template store<ROWS>(c, sums);
    }
}

#define OUTER(TYPE)                                                            \
    {                                                                          \
        launchable<outer_kernel<TYPE, 1>>,                                     \
            launchable<outer_kernel<TYPE, skinny_width(TYPE, SKINNY_ALONG_M)>> \
    }
const gpu_kernel *const kernels[CONTRACT_TYPES][2] = {EACH_CONTRACT_TYPE(OUTER)};

} // namespace
} // namespace sinter

cudaError_t gpu_contract_outer(const gpu_queue *queue, const contract_plan *plan) {
    // Without vectors in c, each thread takes one row.
    contract_plan launched = *plan;
    const bool by_vectors = plan->skinny.vectors == SKINNY_ALONG_M && plan->is_vector[TENSOR_C];
    const int rows = by_vectors ? skinny_width(plan->type, SKINNY_ALONG_M) : 1;
    launched.row_tiles = count_of(plan->groups[GROUP_M].count / rows);
    void *arguments[] = {&launched};
    const int64_t threads = launched.row_tiles.value * plan->column_tiles.value;
    return gpu_launch(queue, sinter::kernels[plan->type][by_vectors],
                      (unsigned)((threads - 1) / SKINNY_THREADS + 1), SKINNY_THREADS, 0, arguments);
}
