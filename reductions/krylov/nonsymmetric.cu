// The kernels of nonsymmetric.def. Each list is its own file so that they compile side by side.
#include "reductions/gpu/instantiate.cuh"
#include "reductions/krylov/bicgstab.h"
#include "reductions/krylov/gmres.h"

#include "reductions/krylov/nonsymmetric.def"
