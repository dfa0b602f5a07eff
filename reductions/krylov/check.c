/* The CPU's loops and the descriptors of check.def and scaling.def. */
#include "reductions/krylov/check.h"

#include "reductions/builtin/define.h"

#include "reductions/krylov/check.def"
#include "reductions/krylov/scaling.def"
