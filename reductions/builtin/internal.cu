// The kernels of internal.def. Each list is its own file so that they compile side by side.
#include "reductions/gpu/instantiate.cuh"

#include "reductions/builtin/internal.def"
