/* Turns each row of a list into its finish hook for the host, which make_loops.h refers to. */
#ifndef SINTER_REDUCTIONS_BUILTIN_MAKE_FINISH_H
#define SINTER_REDUCTIONS_BUILTIN_MAKE_FINISH_H

#include "reductions/builtin/list.h"

#include <sinter/functor/hooks.h>

// clang-format off
#define FUNCTOR_ROW(f, takes_strides, ...)                                                  \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__)                                                \
    SINTER_BEGIN_FINISH(~, f, __VA_ARGS__) SINTER_TEXT(0FINISH, __VA_ARGS__) SINTER_END_FINISH \
    void finish_of_##f(double *totals, double sites, void *control) {                       \
        sinter_##f##_finish(totals, sites, control);                                        \
    }
// clang-format on

#endif
