/* The CPU's loops from integers to a floating type, and from real numbers to complex ones. */
#ifndef HOST_CPU_SLICE_PROMOTE_H
#define HOST_CPU_SLICE_PROMOTE_H

#include "reductions/plan.h"

#include <sinter/tensor.h>

/* Both sides are dense, and they are apart. */
typedef void (*promoting_loop)(char *to, const char *from, int64_t count);

promoting_loop promoting_loop_for(sinter_dtype from, sinter_dtype to, sinter_simd simd);

#endif
