// The kernels of cg.def. Each list is its own file so that they compile side by side.
#include "reductions/gpu/instantiate.cuh"
#include "reductions/krylov/cg.h"

#include "reductions/krylov/cg.def"
