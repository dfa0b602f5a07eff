// A functor as a type, which the kernels take as their template argument.
#ifndef SINTER_REDUCTIONS_GPU_FUNCTOR_TYPE_CUH
#define SINTER_REDUCTIONS_GPU_FUNCTOR_TYPE_CUH

#include "reductions/gpu/primitives.cuh"

#include <sinter/functor/hooks.h>

// clang-format off
#define SINTER_ACCESSOR(T, f, trait, type, name)                                              \
    SINTER_INLINE SINTER_VALUE_##type(T) &at(values &all_, sinter::Index<SINTER_AT(f, name)>) { \
        return all_.name;                                                                     \
    }
#define SINTER_STATE_ALIAS(T, f) using state = T##_##f##_state;

// T_f_functor, for one element type T.
#define SINTER_FUNCTOR_TYPE(T, f, ...)                                                        \
    struct T##_##f##_functor {                                                                \
        using element = T;                                                                    \
        using values = T##_##f##_values;                                                      \
        SINTER_IF_ROWS(__VA_ARGS__)(SINTER_DROP, SINTER_STATE_ALIAS)(T, f)                    \
        __host__ __device__ static constexpr sinter_signature signature() {                   \
            return SINTER_SIGNATURE(f);                                                       \
        }                                                                                     \
        __host__ __device__ static constexpr sinter_row_signature rows() {                    \
            return SINTER_ROW_SIGNATURE(f, __VA_ARGS__);                                      \
        }                                                                                     \
        SINTER_VARIABLES(SINTER_ACCESSOR, T, f, __VA_ARGS__)                                  \
        template <class... Arguments> SINTER_INLINE void hook(Arguments... arguments) {       \
            T##_##f##_hook(arguments...);                                                     \
        }                                                                                     \
        SINTER_INLINE void finish(double *totals, double sites, void *control) {              \
            sinter_##f##_finish(totals, sites, control);                                      \
        }                                                                                     \
    };

// Its hooks, and its type for each element type.
#define SINTER_DEVICE_FUNCTOR(f, ...)    \
    SINTER_FUNCTOR_HOOKS(f, __VA_ARGS__) \
    SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_FUNCTOR_TYPE, SINTER_DROP, f, __VA_ARGS__)
// clang-format on

namespace sinter {

// A number that is known when a generic lambda is compiled.
template <int I> struct Index {
    static constexpr int value = I;
    __host__ __device__ constexpr operator int() const {
        return I;
    }
};

template <int END, int I = 0, class Each>
__device__ __forceinline__ void for_each_index(Each each) {
    if constexpr (I < END) {
        each(Index<I>());
        for_each_index<END, I + 1>(each);
    }
}

// For the vectors, or the kept names, that have a bit in the mask.
template <unsigned MASK, int V = 0, class Each>
__device__ __forceinline__ void for_each_vector(Each each) {
    if constexpr (MASK >> V & 1)
        each(Index<V>());
    if constexpr (MASK >> V > 1)
        for_each_vector<MASK, V + 1>(each);
}

// The functor in calls of one type, which settles the formats of its vectors.
template <class F, int TYPE> struct Typed : F {
    static constexpr int type = TYPE;

    __host__ __device__ static constexpr int format(int v) {
        const sinter_signature signature = F::signature();
        return format_of(&signature, TYPE, v);
    }
};

// A prefix of the plan's scalars: short parameters launch sooner.
template <class F> struct Scalars { scalar_program at[at_least_one(F::signature().scalars)]; };

template <class F> struct ScalarValues {
    using T = typename F::element;
    T at[at_least_one(F::signature().scalars)];

    __device__ __forceinline__ explicit ScalarValues(const Scalars<F> &programs) {
#pragma unroll
        for (int s = 0; s < F::signature().scalars; ++s) {
            const sinter_c128 value = scalar_evaluate(&programs.at[s], Arithmetic<T>::is_complex);
            at[s] = Arithmetic<T>::make(value.re, value.im);
        }
    }
};

} // namespace sinter

#endif
