// What a thread does with a functor, whichever way its kernel moves the data.
#ifndef SINTER_REDUCTIONS_GPU_LANE_CUH
#define SINTER_REDUCTIONS_GPU_LANE_CUH

#include "reductions/gpu/combine.cuh"

#include <sinter/functor/hooks.h>

// Wraps a functor's hooks as the types T_f_functor, which the kernels take.
#define SINTER_FUNCTOR_TYPE(T, f)                                                            \
    struct T##_##f##_functor {                                                               \
        using element = T;                                                                   \
        using state = T##_##f##_state;                                                       \
        static constexpr bool has_sites = sinter_##f##_has_sites;                            \
        __host__ __device__ static constexpr sinter_signature signature() {                  \
            return SINTER_SIGNATURE(f);                                                      \
        }                                                                                    \
        SINTER_INLINE void hook(sinter_hook which, const T *scalars, T *values, state *site, \
                                sinter_term *terms) {                                        \
            T##_##f##_hook(which, scalars, values, site, terms);                             \
        }                                                                                    \
        SINTER_INLINE void finish(double *totals, double sites, void *control) {             \
            sinter_##f##_finish(totals, sites, control);                                     \
        }                                                                                    \
    };

namespace sinter {

// A prefix of the plan's scalars: short parameters launch sooner.
template <class F> struct Scalars { scalar_program at[at_least_one(F::signature().scalars)]; };

template <class F> struct Lane {
    using T = typename F::element;
    static constexpr int VECTORS = F::signature().vectors;

    T scalars[at_least_one(F::signature().scalars)];
    typename F::state site;
    sinter_term terms[at_least_one(Totals<F>::count)];
    Totals<F> totals;

    __host__ __device__ static constexpr bool reads(int v) {
        return F::signature().read_mask >> v & 1;
    }

    __host__ __device__ static constexpr bool writes(int v) {
        return F::signature().write_mask >> v & 1;
    }

    __device__ __forceinline__ explicit Lane(const Scalars<F> &programs) {
#pragma unroll
        for (int s = 0; s < F::signature().scalars; ++s) {
            const sinter_c128 value = scalar_evaluate(&programs.at[s], Arithmetic<T>::is_complex);
            scalars[s] = Arithmetic<T>::make(value.re, value.im);
        }
    }

    __device__ __forceinline__ void begin_site() {
        sinter_start_terms(F::signature(), terms);
        F::hook(SINTER_HOOK_PRE, scalars, nullptr, &site, terms);
    }

    __device__ __forceinline__ void end_site() {
        F::hook(SINTER_HOOK_POST, scalars, nullptr, &site, terms);
        totals.merge(terms);
    }

    // Runs `op` on the element that `place(v)` refers to in each vector v.
    template <class Place> __device__ __forceinline__ void op(Place place) {
        T values[VECTORS] = {};
#pragma unroll
        for (int v = 0; v < VECTORS; ++v)
            if (reads(v))
                values[v] = place(v);
        F::hook(SINTER_HOOK_OP, scalars, values, &site, terms);
#pragma unroll
        for (int v = 0; v < VECTORS; ++v)
            if (writes(v))
                place(v) = values[v];
    }

    template <class Place> __device__ __forceinline__ void single_element_site(Place place) {
        begin_site();
        op(place);
        end_site();
    }
};

// This thread's position, counted in lanes, in its block's first tile. The collecting block has no
// tiles, and starts past the end.
__device__ __forceinline__ int64_t first_position(const reduce_order &order, int lanes) {
    return ((int)blockIdx.x < order.blocks ? (int64_t)blockIdx.x * lanes : order.sites) +
           threadIdx.x;
}

// From one of a block's tiles to its next.
__device__ __forceinline__ int64_t position_step(const reduce_order &order, int lanes) {
    return (int64_t)order.blocks * lanes;
}

} // namespace sinter

#endif
