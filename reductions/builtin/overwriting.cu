// The kernels of overwriting.def. Each list is its own file so that they compile side by side.
#include "reductions/gpu/instantiate.cuh"

#include "reductions/builtin/overwriting.def"
