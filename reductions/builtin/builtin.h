/* The descriptors of the built-in functors, as functor_NAME. */
#ifndef SINTER_REDUCTIONS_BUILTIN_BUILTIN_H
#define SINTER_REDUCTIONS_BUILTIN_BUILTIN_H

#include "reductions/plan.h"

#define BUILTIN_FUNCTOR(name, ...) extern const sinter_functor functor_##name;
#include "reductions/builtin/all.def"
#undef BUILTIN_FUNCTOR

/* All of them, ended by NULL. */
extern const sinter_functor *const builtin_functors[];

#endif
