// The kernels of pipelined_cg.def.
#include "reductions/gpu/instantiate.cuh"
#include "reductions/krylov/pipelined_cg.h"

#include "reductions/krylov/pipelined_cg.def"
