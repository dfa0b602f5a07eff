// Defines BUILTIN_FUNCTOR so that including a list of functors makes their tables of kernels.
#ifndef SINTER_REDUCTIONS_GPU_INSTANTIATE_CUH
#define SINTER_REDUCTIONS_GPU_INSTANTIATE_CUH

#include "reductions/gpu/packed.cuh"
#include "reductions/gpu/staged.cuh"
#include "reductions/gpu/strided.cuh"

namespace sinter {

template <class F> const void *staged_kernel_if_needed() {
    if constexpr (F::has_sites)
        return (const void *)staged_kernel<F>;
    else
        return nullptr;
}

} // namespace sinter

#define SINTER_KERNEL_ROW(T, f)                                \
    {{(const void *)sinter::packed_kernel<T##_##f##_functor>,  \
      (const void *)sinter::strided_kernel<T##_##f##_functor>, \
      sinter::staged_kernel_if_needed<T##_##f##_functor>()}},

#define BUILTIN_FUNCTOR(name, ...)                       \
    SINTER_FUNCTOR_HOOKS(name, __VA_ARGS__)              \
    SINTER_EACH_ELEMENT(SINTER_FUNCTOR_TYPE, name)       \
    extern "C" const reduce_kernels kernels_##name[] = { \
        SINTER_EACH_ELEMENT(SINTER_KERNEL_ROW, name)};

#endif
