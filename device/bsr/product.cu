// The values of a product. A group of threads owns a row, and takes its terms one after another,
// which keeps the order of the sums. The threads share the term's right row, and add each part to
// its place. The row waits in shared memory if it fits there.
#include "device/bsr/formulas/products.h"
#include "device/bsr/launchers.h"
#include "device/common/launchable.cuh"
#include "reductions/gpu/primitives.cuh"

#include <type_traits>

namespace sinter {
namespace {

constexpr int THREADS = 256, SHARED_BYTES = 48 * 1024;

// A group is part of a warp, or a whole block. Its shared memory has the sums of `capacity`
// entries, the left blocks of a `batch` of terms, their right rows, and the entries' columns.
struct Layout {
    int lanes, batch, capacity;
    int lefts_at, rights_at, columns_at, bytes;
};

__device__ __forceinline__ void sync_group(row_share group) {
    if (group.lanes > WARP)
        __syncthreads();
    else
        share_sync(group);
}

__device__ __forceinline__ void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The sizes of product_shape, or 0 for any, and whether the right matrix is narrow.
template <bool COMPLEX, int HEIGHT, int DEPTH, int WIDTH, bool NARROW> struct RowProduct {
    static constexpr int HIGHEST = HEIGHT ? HEIGHT : BSR_MAX_BLOCK,
                         DEEPEST = DEPTH ? DEPTH : BSR_MAX_BLOCK;
    const bsr_product_plan &plan;
    const Layout &layout;
    row_share group;
    int32_t row;
    void *lefts;
    index_range *rights;

    // What a thread takes of a right row: one column of one block.
    struct Part {
        int32_t column; // or -1, past the row's end
        std::conditional_t<NARROW, narrow, wide> values[DEEPEST];
    };

    __device__ __forceinline__ product_shape shape() const {
        return HEIGHT ? product_shape{COMPLEX, HEIGHT, DEPTH, WIDTH}
                      : product_shape{COMPLEX, plan.left.height, plan.left.width, plan.right.width};
    }

    __device__ __forceinline__ void stage(int32_t first, int count) const {
        const product_shape s = shape();
        for (int t = group.lane; t < count; t += group.lanes) {
            const index_range right =
                pattern_row(&plan.right.pattern, plan.left.pattern.columns[first + t]);
            const int64_t at = (int64_t)(right.first - plan.right.first_entry) * s.depth * s.width;
            rights[t] = right;
            prefetch(plan.right.pattern.columns + right.first);
            prefetch((const char *)plan.right.values + (at << (COMPLEX + 3 - NARROW)));
        }
        for (int at = group.lane; at < count * s.height * s.depth; at += group.lanes) {
            const int lines = at / s.depth, t = lines / s.height, line = lines - t * s.height;
            const double factor = scaling_of_row(&plan.scaling, (int64_t)row * s.height + line);
            wide_store(COMPLEX, lefts, at,
                       product_left(&plan, s, first + t, line, at % s.depth, factor));
        }
    }

    __device__ __forceinline__ Part load_part(index_range right, unsigned index) const {
        const product_shape s = shape();
        const int32_t partner = right.first + index / s.width;
        const int64_t at =
            (int64_t)(partner - plan.right.first_entry) * s.depth * s.width + index % s.width;
        Part part;
        part.column = partner < right.end ? plan.right.pattern.columns[partner] : -1;
#pragma unroll
        for (int k = 0; k < DEEPEST; ++k)
            if (k < s.depth && partner < right.end) {
                if constexpr (NARROW)
                    part.values[k] = narrow_load(COMPLEX, plan.right.values, at + k * s.width);
                else
                    part.values[k] = wide_load(COMPLEX, plan.right.values, at + k * s.width);
            }
        return part;
    }

    // `at` is that of the part's top line among the sums. All loads come before the first store,
    // since the compiler cannot tell that they do not overlap.
    __device__ __forceinline__ void add_part(int t, const Part &part, int64_t at,
                                             void *sums) const {
        const product_shape s = shape();
        wide own[HIGHEST];
#pragma unroll
        for (int line = 0; line < HIGHEST; ++line) {
            if (line < s.height)
                own[line] = wide_load(COMPLEX, sums, at + line * s.width);
#pragma unroll
            for (int k = 0; k < DEEPEST; ++k)
                if (line < s.height && k < s.depth)
                    own[line] = wide_mad(
                        COMPLEX, wide_load(COMPLEX, lefts, (t * s.height + line) * s.depth + k),
                        wide{part.values[k].re, part.values[k].im}, own[line]);
        }
#pragma unroll
        for (int line = 0; line < HIGHEST; ++line)
            if (line < s.height)
                wide_store(COMPLEX, sums, at + line * s.width, own[line]);
    }

    // A thread's first part of the next term is on its way while it adds this one.
    __device__ __forceinline__ void add_terms(index_range terms, const int32_t *columns,
                                              int32_t entries, void *sums) const {
        const product_shape s = shape();
        for (int32_t first = terms.first; first < terms.end; first += layout.batch) {
            const int count = min(layout.batch, terms.end - first);
            stage(first, count);
            sync_group(group);
            Part next = load_part(rights[0], group.lane);
            for (int t = 0; t < count; ++t) {
                Part part = next;
                const index_range right = rights[t];
                if (t + 1 < count)
                    next = load_part(rights[t + 1], group.lane);
                for (unsigned index = group.lane; part.column >= 0;
                     part = load_part(right, index += group.lanes))
                    add_part(t, part,
                             (int64_t)place_of(columns, entries, part.column) * s.height * s.width +
                                 index % s.width,
                             sums);
                sync_group(group);
            }
        }
    }
};

template <bool COMPLEX, int HEIGHT, int DEPTH, int WIDTH, bool NARROW>
__global__ void __launch_bounds__(THREADS)
    multiply_rows(const __grid_constant__ bsr_product_plan plan,
                  const __grid_constant__ Layout layout) {
    await_previous_kernel();
    extern __shared__ __align__(16) char shared[];
    const int shift = __ffs(layout.lanes) - 1;
    const row_share group = {(int)threadIdx.x & (layout.lanes - 1), layout.lanes};
    const int64_t row = plan.rows.first + (grid_first_item() >> shift);
    if (row >= plan.rows.end)
        return;
    const index_range entries = pattern_row(&plan.product.pattern, row);
    const index_range terms = product_terms(&plan, (int32_t)row);
    const bool is_new = plan.inner.first == 0;
    if (!is_new && range_length(terms) == 0)
        return;
    char *room = shared + (threadIdx.x >> shift) * layout.bytes;
    const RowProduct<COMPLEX, HEIGHT, DEPTH, WIDTH, NARROW> product = {
        plan,
        layout,
        group,
        (int32_t)row,
        room + layout.lefts_at,
        (index_range *)(room + layout.rights_at)};
    const product_shape shape = product.shape();
    const int32_t count = range_length(entries);
    const int64_t doubles = (int64_t)count * shape.height * shape.width << COMPLEX;
    double *values = (double *)plan.product.values +
                     (product_line_at(&plan, shape, entries.first, 0) << COMPLEX);
    int32_t *columns = plan.product.pattern.columns + entries.first;
    if (count > layout.capacity) {
        for (int64_t at = group.lane; at < doubles && is_new; at += group.lanes)
            values[at] = 0;
        product.add_terms(terms, columns, count, values);
        return;
    }
    double *sums = (double *)room;
    int32_t *near_columns = (int32_t *)(room + layout.columns_at);
    for (int at = group.lane; at < count; at += group.lanes)
        near_columns[at] = columns[at];
    for (int at = group.lane; at < (int)doubles; at += group.lanes)
        sums[at] = is_new ? 0 : values[at];
    product.add_terms(terms, near_columns, count, sums);
    for (int at = group.lane; at < (int)doubles; at += group.lanes)
        values[at] = sums[at];
}

// A group has about a thread for each column of an average right row. The shared memory of a block
// stays small enough for several to run at once.
Layout layout_for(const bsr_product_plan &plan) {
    const bsr_matrix &left = plan.left, &right = plan.right;
    const int number = left.is_complex ? 16 : 8;
    const int left_bytes = left.height * left.width * number,
              sum_bytes = left.height * right.width * number;
    const int64_t parts = (int64_t)right.pattern.entries * right.width;
    Layout layout = {};
    layout.lanes = sum_bytes * left_bytes > 256 ? WARP : 4;
    while (layout.lanes < THREADS && (int64_t)layout.lanes * right.pattern.rows < parts)
        layout.lanes *= 2;
    const int groups = layout.lanes > WARP ? 1 : THREADS / layout.lanes;
    layout.batch = left_bytes <= 16 ? max(layout.lanes, 8)
                                    : max(1024 / left_bytes, 1) * max(layout.lanes / WARP, 1);
    const int staged = layout.batch * (left_bytes + (int)sizeof(index_range));
    layout.capacity =
        min(plan.product.pattern.longest, (SHARED_BYTES / groups - staged - 32) / (sum_bytes + 4));
    layout.lefts_at = layout.capacity * sum_bytes;
    layout.rights_at = layout.lefts_at + layout.batch * left_bytes;
    layout.columns_at = layout.lefts_at + staged;
    layout.bytes =
        (layout.columns_at + 4 * layout.capacity + 15) / 16 * 16 | 16; // spreads the banks
    return layout;
}

template <bool NARROW> const gpu_kernel *kernel_for(const bsr_product_plan &plan) {
    const auto is = [&](int height, int depth, int width) {
        return plan.left.height == height && plan.left.width == depth && plan.right.width == width;
    };
    constexpr int SOLID = NARROW ? 3 : 6; // the height of A in A P, and of R in R A P
    if (plan.product.is_complex)
        return is(1, 1, 1) ? launchable<multiply_rows<true, 1, 1, 1, NARROW>>
                           : launchable<multiply_rows<true, 0, 0, 0, NARROW>>;
    return is(1, 1, 1)       ? launchable<multiply_rows<false, 1, 1, 1, NARROW>>
           : is(3, 3, 3)     ? launchable<multiply_rows<false, 3, 3, 3, NARROW>>
           : is(SOLID, 3, 6) ? launchable<multiply_rows<false, SOLID, 3, 6, NARROW>>
           : is(6, 6, 6)     ? launchable<multiply_rows<false, 6, 6, 6, NARROW>>
                             : launchable<multiply_rows<false, 0, 0, 0, NARROW>>;
}

} // namespace
} // namespace sinter

cudaError_t gpu_bsr_product(const gpu_queue *queue, const bsr_product_plan *plan) {
    using namespace sinter;
    const Layout layout = layout_for(*plan);
    const int groups = layout.lanes > WARP ? 1 : THREADS / layout.lanes;
    void *arguments[] = {(void *)plan, (void *)&layout};
    return gpu_launch(queue,
                      plan->right.is_single ? kernel_for<true>(*plan) : kernel_for<false>(*plan),
                      (plan->rows.end - plan->rows.first) / groups + 1, groups * layout.lanes,
                      groups * layout.bytes, arguments);
}
