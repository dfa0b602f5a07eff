/* The CPU's loops and the descriptors of the methods for Hermitian matrices. */
#include "reductions/krylov/minres.h"
#include "reductions/krylov/pipelined_cg.h"

#include "reductions/builtin/define.h"

#include "reductions/krylov/cg.def"
#include "reductions/krylov/minres.def"
#include "reductions/krylov/pipelined_cg.def"
