/* Defines BUILTIN_FUNCTOR so that a list of functors makes their loops and descriptors. */
#ifndef SINTER_REDUCTIONS_BUILTIN_DEFINE_H
#define SINTER_REDUCTIONS_BUILTIN_DEFINE_H

#include "reductions/builtin/builtin.h"

#include <sinter/functor/loop.h>

#include <stddef.h>

#if SINTER_HAS_CUDA
#define BUILTIN_FUNCTOR(name, ...) extern const reduce_kernels kernels_##name[];
#include "reductions/builtin/all.def"
#undef BUILTIN_FUNCTOR
#define KERNELS(name) kernels_##name
#else
#define KERNELS(name) NULL
#endif

#define BUILTIN_FUNCTOR(name, ...)          \
    SINTER_FUNCTOR_HOOKS(name, __VA_ARGS__) \
    SINTER_FUNCTOR_LOOPS(name, __VA_ARGS__) \
    const sinter_functor functor_##name =   \
        SINTER_DESCRIPTOR(name, (.kernels = KERNELS(name)), __VA_ARGS__);

#endif
