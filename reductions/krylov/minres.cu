// The kernels of minres.def.
#include "reductions/gpu/instantiate.cuh"
#include "reductions/krylov/minres.h"

#include "reductions/krylov/minres.def"
