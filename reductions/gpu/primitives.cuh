// Small pieces that all kernels share.
#ifndef SINTER_REDUCTIONS_GPU_PRIMITIVES_CUH
#define SINTER_REDUCTIONS_GPU_PRIMITIVES_CUH

#include "reductions/plan.h"

namespace sinter {

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffU;

// Every kernel's first statement: see gpu_queue::overlaps_launches.
__device__ __forceinline__ void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ bool is_skipped(const launch_io &io) {
    return io.skip && *io.skip;
}

// For kernels that gpu_launch_over starts.
__device__ __forceinline__ int64_t grid_first_item() {
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ int64_t grid_size() {
    return (int64_t)gridDim.x * blockDim.x;
}

// element.h for templates.
template <class T> struct Arithmetic;
#define SINTER_ARITHMETIC(T, unused)                              \
    template <> struct Arithmetic<T> {                            \
        using real = T##_real;                                    \
        static constexpr bool is_complex = T##_is_complex;        \
        SINTER_INLINE T make(double re, double im) {              \
            return T##_make((real)re, (real)im);                  \
        }                                                         \
        SINTER_INLINE T add(T a, T b) {                           \
            return T##_add(a, b);                                 \
        }                                                         \
        SINTER_INLINE T mul(T a, T b) {                           \
            return T##_mul(a, b);                                 \
        }                                                         \
        SINTER_INLINE T mad(T a, T b, T c) {                      \
            return T##_mad(a, b, c);                              \
        }                                                         \
        SINTER_INLINE void add_cdot(sinter_term *sum, T u, T v) { \
            T##_add_cdot(sum, u, v);                              \
        }                                                         \
    };
SINTER_EACH_ELEMENT(SINTER_ARITHMETIC, ~)

// The elements that one 16-byte access moves.
template <class T> struct alignas(ORDER_PACK_BYTES) Pack {
    static constexpr int size = ORDER_PACK_BYTES / sizeof(T);
    T at[size];
};

// Through an intrinsic, or the compiler merges this store with a neighbouring branch's narrow ones.
template <class T>
__device__ __forceinline__ void store_aligned(void *vector, int64_t index, const Pack<T> &pack) {
    int4 bits;
    memcpy(&bits, &pack, sizeof bits);
    __stwb(static_cast<int4 *>(vector) + index, bits);
}

// A prefix of joint_layout: short parameters launch sooner.
template <int VIEWS> struct LayoutOf {
    layout_shape shape;
    int64_t strides[VIEWS][LAYOUT_MAX_RANK];
};

// C++ has no empty arrays.
__host__ __device__ constexpr int at_least_one(int count) {
    return count > 0 ? count : 1;
}

} // namespace sinter

#endif
