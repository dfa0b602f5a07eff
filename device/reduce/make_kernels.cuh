// Turns each row of a list of functors into its table of kernels.
#ifndef SINTER_DEVICE_REDUCE_MAKE_KERNELS_CUH
#define SINTER_DEVICE_REDUCE_MAKE_KERNELS_CUH

#include "device/common/launchable.cuh"
#include "reductions/builtin/list.h"
#include "reductions/gpu/packed.cuh"
#include "reductions/gpu/staged.cuh"
#include "reductions/gpu/strided.cuh"

namespace sinter {

template <class F, bool TAKES_STRIDES> constexpr reduce_kernels kernels_of() {
    static_assert(TAKES_STRIDES || !F::has_sites, "long sites take the strided kernel");
    reduce_kernels kernels = {};
    kernels.of[KERNEL_PACKED] = launchable<packed_kernel<F>>;
    if constexpr (TAKES_STRIDES)
        kernels.of[KERNEL_STRIDED] = launchable<strided_kernel<F>>;
    if constexpr (F::has_sites)
        kernels.of[KERNEL_STAGED] = launchable<staged_kernel<F>, MUCH_SHARED_MEMORY>;
    return kernels;
}

} // namespace sinter

#define KERNELS_OF_TYPE(T, f, takes_strides) sinter::kernels_of<T##_##f##_functor, takes_strides>(),

#define FUNCTOR_ROW(f, takes_strides, ...)            \
    SINTER_FUNCTOR_HOOKS(f, __VA_ARGS__)              \
    SINTER_EACH_ELEMENT(SINTER_FUNCTOR_TYPE, f)       \
    extern "C" const reduce_kernels kernels_##f[] = { \
        SINTER_EACH_ELEMENT(KERNELS_OF_TYPE, f, takes_strides)};

#endif
