// One thread's part of a rank's share, in registers.
#ifndef SINTER_REDUCTIONS_GPU_RUNNING_SHARE_CUH
#define SINTER_REDUCTIONS_GPU_RUNNING_SHARE_CUH

#include "reductions/share.h"

namespace sinter {

// Adds the pair if hi fits the top, and lo the bin below. Otherwise it changes nothing.
__device__ __forceinline__ bool add_if_it_fits(short_sum &sum, sinter_pair term) {
    const double upper = bin_cutter(sum.top, 0), middle = bin_cutter(sum.top, 1),
                 lower = bin_cutter(sum.top, 2);
    const bool has_error = term.lo != 0; // often known when it is compiled
    const uint64_t value_slice = cut_slice(upper, &term.hi);
    const uint64_t error_slice = cut_slice(middle, &term.lo);
    if (sum.top >= HIGHEST_TOP || slice_misfit((value_slice ^ sinter_f64_bits(upper)) |
                                               (error_slice ^ sinter_f64_bits(middle))))
        return false;
    sum.bins[0] += value_slice - sinter_f64_bits(upper);
    sum.bins[1] += cut_slice(middle, &term.hi) + error_slice - 2 * sinter_f64_bits(middle);
    sum.bins[2] += cut_slice(lower, &term.hi) - sinter_f64_bits(lower);
    if (has_error)
        sum.bins[2] += cut_slice(lower, &term.lo) - sinter_f64_bits(lower);
    return true;
}

// A thread's first term comes here, and few others. One copy of this serves a whole kernel.
static __device__ __noinline__ short_sum with_any_pair(short_sum sum, sinter_pair term) {
    short_sum_raise(&sum, top_for(term.hi));
    if (add_if_it_fits(sum, term))
        return sum;
#pragma unroll 1
    for (int half = 0; half < 2; ++half)
        short_sum_add(&sum, half == 0 ? term.hi : term_of_lo(term.lo));
    return sum;
}

// Takes up to MOST_SLICES / 2 pairs. Only the member for its kind takes registers.
struct RunningShare {
    short_sum sum;
    uint64_t standing;

    __device__ __forceinline__ void clear(sinter_combine kind) {
        sum = short_sum_of_nothing();
        standing = standing_of(kind, sinter_identity(kind).hi);
    }

    __device__ __forceinline__ void merge(sinter_combine kind, sinter_pair term) {
        if (kind != SINTER_SUM)
            standing = min(standing, standing_of(kind, term.hi));
        else if (__builtin_expect(!add_if_it_fits(sum, term), false))
            sum = with_any_pair(sum, term);
    }
};

} // namespace sinter

#endif
