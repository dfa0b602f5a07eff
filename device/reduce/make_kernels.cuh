// Turns each row of a list of functors into its table of kernels.
#ifndef SINTER_DEVICE_REDUCE_MAKE_KERNELS_CUH
#define SINTER_DEVICE_REDUCE_MAKE_KERNELS_CUH

#include "device/common/launchable.cuh"
#include "reductions/builtin/list.h"
#include "reductions/gpu/for_share.cuh"
#include "reductions/gpu/pitched.cuh"
#include "reductions/gpu/rows.cuh"
#include "reductions/gpu/staged.cuh"
#include "reductions/gpu/strided.cuh"

namespace sinter {

template <class F> constexpr bool needs(reduce_kernel kind) {
    constexpr sinter_signature signature = F::signature();
    return kernel_is_needed(&signature, F::rows().is_row_functor, F::type, kind);
}

// Only calls over ranks launch the kernels for a share, and those calls wait anyway.
template <class F, bool TAKES_STRIDES> constexpr reduce_kernels kernels_of() {
    reduce_kernels kernels = {};
    if constexpr (needs<F>(KERNEL_PACKED))
        kernels.of[KERNEL_PACKED] = launchable<packed_kernel<F>>;
    if constexpr (needs<F>(KERNEL_PITCHED) && TAKES_STRIDES)
        kernels.of[KERNEL_PITCHED] = launchable<pitched_kernel<F>>;
    if constexpr (needs<F>(KERNEL_STRIDED))
        kernels.of[KERNEL_STRIDED] = launchable<strided_kernel<F>>;
    if constexpr (needs<F>(KERNEL_STAGED))
        kernels.of[KERNEL_STAGED] = launchable<staged_kernel<F>, MUCH_SHARED_MEMORY>;
    if constexpr (needs<F>(KERNEL_PACKED_SHARE))
        kernels.of[KERNEL_PACKED_SHARE] = launchable_on_demand<packed_kernel<ForShare<F>>>;
    if constexpr (needs<F>(KERNEL_STRIDED_SHARE) && (TAKES_STRIDES || F::signature().has_sites))
        kernels.of[KERNEL_STRIDED_SHARE] = launchable_on_demand<strided_kernel<ForShare<F>>>;
    if constexpr (needs<F>(KERNEL_STAGED_SHARE))
        kernels.of[KERNEL_STAGED_SHARE] =
            launchable<staged_kernel<ForShare<F>>, MUCH_SHARED_MEMORY>;
    if constexpr (needs<F>(KERNEL_ALIGNED_ROWS)) {
        kernels.of[KERNEL_ALIGNED_ROWS] = launchable<rows_kernel<F, true>>;
        kernels.of[KERNEL_ANY_ROWS] = launchable<rows_kernel<F, false>>;
    }
    return kernels;
}

} // namespace sinter

// clang-format off
#define KERNELS_IN(TYPE, T, f, takes_strides) \
    sinter::kernels_of<sinter::Typed<T##_##f##_functor, TYPE>, takes_strides>(),
#define NO_KERNELS(...) {},
#define KERNELS_OF_TYPE(TYPE, T, f, takes_strides, ...) \
    SINTER_IF_COMPUTES_IN(T, __VA_ARGS__)(KERNELS_IN, NO_KERNELS)(TYPE, T, f, takes_strides)

#define FUNCTOR_ROW(f, takes_strides, ...)                                            \
    SINTER_DEVICE_FUNCTOR(f, __VA_ARGS__)                                             \
    extern "C" const reduce_kernels kernels_##f[SINTER_CALL_TYPES] = {                \
        KERNELS_OF_TYPE(SINTER_TYPE_F32, sinter_f32, f, takes_strides, __VA_ARGS__)   \
        KERNELS_OF_TYPE(SINTER_TYPE_F64, sinter_f64, f, takes_strides, __VA_ARGS__)   \
        KERNELS_OF_TYPE(SINTER_TYPE_C64, sinter_c64, f, takes_strides, __VA_ARGS__)   \
        KERNELS_OF_TYPE(SINTER_TYPE_C128, sinter_c128, f, takes_strides, __VA_ARGS__) \
        KERNELS_OF_TYPE(SINTER_TYPE_F16, sinter_f32, f, takes_strides, __VA_ARGS__)   \
        KERNELS_OF_TYPE(SINTER_TYPE_BF16, sinter_f32, f, takes_strides, __VA_ARGS__)};
// clang-format on

#endif
