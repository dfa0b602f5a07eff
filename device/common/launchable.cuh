// What gpu_launch takes. Naming launchable<my_kernel> anywhere puts the kernel in the list that a
// context loads when it starts, so that no launch has to wait for it.
#ifndef SINTER_DEVICE_COMMON_LAUNCHABLE_CUH
#define SINTER_DEVICE_COMMON_LAUNCHABLE_CUH

#include "device/common/launch.h"

namespace sinter {

struct ListedKernel : gpu_kernel {
    ListedKernel(const void *code, shared_memory_need need) : gpu_kernel{code, need, gpu_kernels} {
        gpu_kernels = this;
    }
};

// Constructed when the library is loaded.
template <auto CODE, shared_memory_need NEED>
inline const ListedKernel listed_kernel((const void *)CODE, NEED);

template <auto CODE, shared_memory_need NEED = LITTLE_SHARED_MEMORY>
constexpr const gpu_kernel *launchable = &listed_kernel<CODE, NEED>;

template <auto CODE>
inline const gpu_kernel unlisted_kernel = {(const void *)CODE, LITTLE_SHARED_MEMORY, nullptr};

// Loaded by its first launch, which may wait for the device: only for calls that wait anyway.
template <auto CODE> constexpr const gpu_kernel *launchable_on_demand = &unlisted_kernel<CODE>;

} // namespace sinter

#endif
