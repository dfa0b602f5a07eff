/* The CPU's loops and the descriptors of nonsymmetric.def. */
#include "reductions/krylov/bicgstab.h"
#include "reductions/krylov/gmres.h"

#include "reductions/builtin/define.h"

#include "reductions/krylov/nonsymmetric.def"
