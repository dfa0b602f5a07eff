/* Turns each row of a list into its CPU loops and its descriptor. The finish hooks are compiled
   apart, so that an edit to the state that they advance rebuilds no loop. */
#ifndef SINTER_REDUCTIONS_BUILTIN_MAKE_LOOPS_H
#define SINTER_REDUCTIONS_BUILTIN_MAKE_LOOPS_H

#include "reductions/builtin/list.h"

#include <sinter/functor/loop.h>

#include <stddef.h>

#if SINTER_HAS_CUDA
#define KERNELS_OF(f) kernels_##f
#else
#define KERNELS_OF(f) NULL
#endif

// clang-format off
#define FUNCTOR_ROW(f, takes_strides, ...)                                                \
    SINTER_ELEMENT_HOOKS(f, __VA_ARGS__)                                                  \
    SINTER_FUNCTOR_LOOPS(f, __VA_ARGS__)                                                  \
    void finish_of_##f(double *totals, double sites, void *control);                      \
    static void sinter_##f##_finish(double *totals, double sites, void *control) {        \
        finish_of_##f(totals, sites, control);                                            \
    }                                                                                     \
    extern const reduce_kernels kernels_##f[];                                            \
    static const builtin_traits traits_of_##f = {takes_strides, KERNELS_OF(f)};           \
    const sinter_functor functor_##f = SINTER_DESCRIPTOR(f, (.kernels = &traits_of_##f), __VA_ARGS__);
// clang-format on

#endif
