/* The functors that have a public call sinter_NAME. Define FUNCTOR_ROW, then include this. */
#include "reductions/builtin/fused.def"
#include "reductions/builtin/pipelined.def"
#include "reductions/builtin/sums.def"
#include "reductions/builtin/updates.def"
