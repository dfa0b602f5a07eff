// One thread's part of a rank's share, in registers.
#ifndef SINTER_REDUCTIONS_GPU_RUNNING_SHARE_CUH
#define SINTER_REDUCTIONS_GPU_RUNNING_SHARE_CUH

#include "reductions/share.h"

namespace sinter {

// Adds the pair if hi fits the top, and lo the bin below. Otherwise it changes nothing. Terms of
// floats seldom have a lo, and the compiler often knows that, so they test for one.
template <class Real>
__device__ __forceinline__ bool add_if_it_fits(short_sum &sum, sinter_pair term) {
    const double upper = cutter_of_bin(sum.top), middle = cutter_of_bin(sum.top - 1),
                 lower = cutter_of_bin(sum.top - 2);
    const bool has_error = sizeof(Real) == sizeof(double) || term.lo != 0;
    const uint64_t value_slice = cut_slice(upper, &term.hi);
    const uint64_t error_slice = cut_slice(middle, &term.lo);
    if ((sum.top >= HIGHEST_TOP) | slice_misfit((value_slice ^ sinter_f64_bits(upper)) |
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
    const int top = top_at_least(term.hi);
    if (top > sum.top)
        short_sum_shift(&sum, top);
    if (add_if_it_fits<double>(sum, term))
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

    // `Real` is the type of the numbers from which the term was made.
    template <class Real>
    __device__ __forceinline__ void merge(sinter_combine kind, sinter_pair term) {
        if (kind != SINTER_SUM)
            standing = min(standing, standing_of(kind, term.hi));
        else if (__builtin_expect(!add_if_it_fits<Real>(sum, term), false))
            sum = with_any_pair(sum, term);
    }
};

} // namespace sinter

#endif
