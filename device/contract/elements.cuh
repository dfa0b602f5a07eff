// The element types of a contraction, and how a finished sum reaches c.
#ifndef SINTER_DEVICE_CONTRACT_ELEMENTS_CUH
#define SINTER_DEVICE_CONTRACT_ELEMENTS_CUH

#include "device/common/launchable.cuh"
#include "device/contract/launchers.h"
#include "reductions/gpu/primitives.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <tuple>

#define EACH_CONTRACT_TYPE(M)                                                             \
    M(CONTRACT_F16), M(CONTRACT_BF16), M(CONTRACT_F32), M(CONTRACT_F64), M(CONTRACT_C64), \
        M(CONTRACT_C128)

namespace sinter {

template <contract_type TYPE>
using Element =
    std::tuple_element_t<TYPE,
                         std::tuple<__half, __nv_bfloat16, float, double, sinter_c64, sinter_c128>>;
template <contract_type TYPE> using Sum = Element<(TYPE < CONTRACT_F32 ? CONTRACT_F32 : TYPE)>;

// One element is aligned only as its parts are.
template <class T, int N> struct alignas(N == 1 ? alignof(T) : N * sizeof(T)) Vector { T at[N]; };

template <class S> __device__ __forceinline__ S conjugated_if(bool conjugates, S value) {
    if constexpr (Arithmetic<S>::is_complex)
        value.im = conjugates ? -value.im : value.im;
    return value;
}

// A complex T `is_promoted` if memory holds only its real part.
template <class T> __device__ __forceinline__ T load_element(const char *place, bool is_promoted) {
    const T *element = reinterpret_cast<const T *>(place);
    if constexpr (std::is_same_v<T, sinter_c64> || std::is_same_v<T, sinter_c128>)
        return {element->re, is_promoted ? 0 : element->im};
    else
        return *element;
}

// Only a vector of one element may be promoted.
template <class T, int N>
__device__ __forceinline__ Vector<T, N> load_vector(const char *first, int64_t step, bool is_whole,
                                                    bool is_promoted) {
    if constexpr (N > 1)
        if (is_whole)
            return *reinterpret_cast<const Vector<T, N> *>(first);
    Vector<T, N> vector;
#pragma unroll
    for (int i = 0; i < N; ++i)
        vector.at[i] = load_element<T>(first + i * step, N == 1 && is_promoted);
    return vector;
}

// Through an intrinsic, or the compiler may split a store of 16 bytes.
template <class T, int N>
__device__ __forceinline__ void store_vector(char *place, const Vector<T, N> &vector) {
    if constexpr (alignof(Vector<T, N>) == sizeof(int4)) {
        int4 bits;
        memcpy(&bits, &vector, sizeof bits);
        __stwb(reinterpret_cast<int4 *>(place), bits);
    } else {
        *reinterpret_cast<Vector<T, N> *>(place) = vector;
    }
}

template <contract_type TYPE> struct Output {
    using S = Sum<TYPE>;
    using Math = Arithmetic<S>;
    S alpha, beta;
    bool reads, is_wide; // the latter if c is F32 and the inputs have 16 bits

    __device__ __forceinline__ explicit Output(const contract_plan &plan) {
        const sinter_c128 first = scalar_evaluate(&plan.alpha, Math::is_complex);
        const sinter_c128 second = scalar_evaluate(&plan.beta, Math::is_complex);
        alpha = Math::make(first.re, first.im);
        beta = Math::make(second.re, second.im);
        reads = second.re != 0 || second.im != 0;
        is_wide = TYPE < CONTRACT_F32 && plan.stored_types[TENSOR_C] == CONTRACT_F32;
    }

    // To N neighbouring elements of c, which are aligned to their size or to 16 bytes.
    template <int N> __device__ __forceinline__ void store(char *c, const S *sums) const {
        constexpr int PIECE = N * sizeof(S) > 16 ? 16 / sizeof(S) : N;
        if (TYPE < CONTRACT_F32 && is_wide)
#pragma unroll
            for (int i = 0; i < N; i += PIECE)
                store_as<S, PIECE>(c + i * sizeof(S), sums + i);
        else
            store_as<Element<TYPE>, N>(c, sums);
    }

    // The same to one aligned vector, for a kernel that has already asked what c's type is.
    template <class T, int N>
    __device__ __forceinline__ void store_as(char *c, const S *sums) const {
        Vector<T, N> vector;
        if (reads) {
            vector = *reinterpret_cast<Vector<T, N> *>(c);
#pragma unroll
            for (int i = 0; i < N; ++i)
                vector.at[i] = T(Math::mad(beta, S(vector.at[i]), Math::mul(alpha, sums[i])));
        } else {
#pragma unroll
            for (int i = 0; i < N; ++i)
                vector.at[i] = T(Math::mul(alpha, sums[i]));
        }
        store_vector(c, vector);
    }
};

template <class S>
__device__ __forceinline__ S *partial_at(const contract_plan &plan, int64_t split_and_batch,
                                         int64_t n, int64_t m) {
    return static_cast<S *>(plan.partials) +
           (split_and_batch * plan.groups[GROUP_N].count + n) * plan.groups[GROUP_M].count + m;
}

} // namespace sinter

#endif
