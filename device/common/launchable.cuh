// launchable<my_kernel> is the only way to get what gpu_launch takes, and naming it anywhere puts
// the kernel in the list that a context loads. So no kernel can be launched and not be loaded.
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

} // namespace sinter

#endif
