// The values of a product. A thread owns one line of one block, and looks for its column in each
// right row in turn. That wastes too many searches on a long row of the product, so there a warp
// takes the terms one after another, and adds each to its place. Both keep the order of the sums.
#include "device/bsr/formulas/products.h"
#include "device/bsr/launchers.h"
#include "device/bsr/walk.cuh"

namespace sinter {
namespace {

constexpr int LONGEST_GATHERED = 1024, MOST_LANES = 256;

template <bool COMPLEX>
__device__ __forceinline__ product_shape shape_of(const bsr_product_plan &plan, bool is_scalar) {
    return is_scalar ? product_shape{COMPLEX, 1, 1, 1}
                     : product_shape{COMPLEX, plan.left.height, plan.left.width, plan.right.width};
}

template <int WIDEST>
__device__ __forceinline__ void add_term(const bsr_product_plan &plan, product_shape shape,
                                         int32_t term, int32_t partner, int line, double factor,
                                         wide (&sums)[WIDEST]) {
    for (int k = 0; k < shape.depth; ++k) {
        const wide left = product_left(&plan, shape, term, line, k, factor);
#pragma unroll
        for (int c = 0; c < WIDEST; ++c)
            if (c < shape.width)
                sums[c] = wide_mad(shape.is_complex, left,
                                   product_right(&plan, shape, partner, k, c), sums[c]);
    }
}

// Loads a line unless it `is_new`, lets `add` work on it, and stores it.
template <int WIDEST, class Add>
__device__ __forceinline__ void update_line(const bsr_product_plan &plan, product_shape shape,
                                            int32_t entry, int line, bool is_new, Add add) {
    const int64_t at = product_line_at(&plan, shape, entry, line);
    wide sums[WIDEST];
#pragma unroll
    for (int c = 0; c < WIDEST; ++c)
        sums[c] = is_new || c >= shape.width
                      ? wide_of(0)
                      : wide_load(shape.is_complex, plan.product.values, at + c);
    add(sums);
#pragma unroll
    for (int c = 0; c < WIDEST; ++c)
        if (c < shape.width)
            wide_store(shape.is_complex, plan.product.values, at + c, sums[c]);
}

// A WIDEST of 1 is for blocks of one number.
template <bool COMPLEX, int WIDEST>
__global__ void gather_products(const __grid_constant__ bsr_product_plan plan, int lanes) {
    await_previous_kernel();
    const product_shape shape = shape_of<COMPLEX>(plan, WIDEST == 1);
    const int shift = __ffs(lanes) - 1;
    const int64_t threads = (int64_t)range_length(plan.rows) * shape.height << shift;
    for (int64_t thread = grid_first_item(); thread < threads; thread += grid_size()) {
        const int32_t item = (int32_t)(thread >> shift), line = item % shape.height;
        const int32_t row = plan.rows.first + item / shape.height;
        const row_share share = {(int)thread & (lanes - 1), lanes};
        const index_range entries = pattern_row(&plan.product.pattern, row);
        const index_range terms = product_terms(&plan, row);
        const bool is_new = plan.inner.first == 0;
        if (range_length(entries) > LONGEST_GATHERED || (!is_new && range_length(terms) == 0))
            continue;
        const double factor = scaling_of_row(&plan.scaling, (int64_t)row * shape.height + line);
        FOR_OWN_ENTRIES (entry, entries, share) {
            const int32_t column = plan.product.pattern.columns[entry];
            update_line<WIDEST>(plan, shape, entry, line, is_new, [&](wide(&sums)[WIDEST]) {
                for (int32_t term = terms.first; term < terms.end; ++term) {
                    const int32_t partner =
                        pattern_find(&plan.right.pattern, plan.left.pattern.columns[term], column);
                    if (partner >= 0)
                        add_term(plan, shape, term, partner, line, factor, sums);
                }
            });
        }
    }
}

template <bool COMPLEX>
__global__ void scatter_products(const __grid_constant__ bsr_product_plan plan) {
    await_previous_kernel();
    constexpr int WIDEST = BSR_MAX_BLOCK;
    const product_shape shape = shape_of<COMPLEX>(plan, false);
    const row_share share = {(int)threadIdx.x % WARP, WARP};
    const int64_t items = (int64_t)range_length(plan.rows) * shape.height;
    for (int64_t item = grid_first_item() / WARP; item < items; item += grid_size() / WARP) {
        const int32_t row = plan.rows.first + item / shape.height, line = item % shape.height;
        const index_range entries = pattern_row(&plan.product.pattern, row);
        if (range_length(entries) <= LONGEST_GATHERED)
            continue;
        const index_range terms = product_terms(&plan, row);
        const double factor = scaling_of_row(&plan.scaling, (int64_t)row * shape.height + line);
        if (plan.inner.first == 0)
            FOR_OWN_ENTRIES (entry, entries, share)
                update_line<WIDEST>(plan, shape, entry, line, true, [](wide(&)[WIDEST]) {});
        for (int32_t term = terms.first; term < terms.end; ++term) {
            const index_range partners =
                pattern_row(&plan.right.pattern, plan.left.pattern.columns[term]);
            share_sync(share);
            FOR_OWN_ENTRIES (partner, partners, share) {
                const int32_t entry = pattern_search(&plan.product.pattern, entries,
                                                     plan.right.pattern.columns[partner]);
                update_line<WIDEST>(plan, shape, entry, line, false, [&](wide(&sums)[WIDEST]) {
                    add_term(plan, shape, term, partner, line, factor, sums);
                });
            }
        }
    }
}

template <bool COMPLEX> cudaError_t multiply(const gpu_queue *queue, const bsr_product_plan &plan) {
    const bsr_matrix &product = plan.product;
    const bool is_scalar = product.height * plan.left.width * product.width == 1;
    const int64_t items = (int64_t)(plan.rows.end - plan.rows.first) * product.height;
    int lanes = lanes_for(product.pattern, 1, MOST_LANES);
    void *arguments[] = {(void *)&plan, &lanes};
    const cudaError_t error =
        gpu_launch_over(queue,
                        is_scalar            ? launchable<gather_products<COMPLEX, 1>>
                        : product.width <= 3 ? launchable<gather_products<COMPLEX, 3>>
                                             : launchable<gather_products<COMPLEX, BSR_MAX_BLOCK>>,
                        items * lanes, arguments);
    if (error || product.pattern.longest <= LONGEST_GATHERED)
        return error;
    return gpu_launch_over(queue, launchable<scatter_products<COMPLEX>>, items * WARP, arguments);
}

} // namespace
} // namespace sinter

cudaError_t gpu_bsr_product(const gpu_queue *queue, const bsr_product_plan *plan) {
    return plan->product.is_complex ? sinter::multiply<true>(queue, *plan)
                                    : sinter::multiply<false>(queue, *plan);
}
