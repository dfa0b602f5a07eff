/* A list of built-in functors is a .def file, whose rows have the clauses of sinter/functor.h.
   Whoever includes a list first defines FUNCTOR_ROW(name, takes_strides, clauses...) as what it
   wants of each row. cmake/Functors.cmake compiles every list into loops, finish hooks and
   kernels. */
#ifndef SINTER_REDUCTIONS_BUILTIN_LIST_H
#define SINTER_REDUCTIONS_BUILTIN_LIST_H

#include "reductions/plan.h"

#define BUILTIN_FUNCTOR(name, ...) FUNCTOR_ROW(name, true, __VA_ARGS__)
/* For one that sees only a solver's own vectors. It needs a third as many kernels. */
#define CONTIGUOUS_FUNCTOR(name, ...) \
    FUNCTOR_ROW(name, false, types(F32, F64, C64, C128), __VA_ARGS__)

typedef struct reduce_kernels {
    const struct gpu_kernel
        *of[REDUCE_KERNEL_KINDS]; /* NULL where the functor has no use for one */
} reduce_kernels;

/* What `kernels` points to in the descriptor of a built-in functor. */
typedef struct builtin_traits {
    bool takes_strides;
    const reduce_kernels *kernels; /* for each type of call; NULL in a build without CUDA */
} builtin_traits;

static inline SINTER_UNUSED bool functor_takes_strides(const sinter_functor *functor) {
    return !functor->kernels || ((const builtin_traits *)functor->kernels)->takes_strides;
}

#endif
