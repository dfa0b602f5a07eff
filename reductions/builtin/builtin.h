/* Declares the descriptors of the built-in functors, as functor_NAME. A list that is included
   after this file is declared in the same way. */
#ifndef SINTER_REDUCTIONS_BUILTIN_BUILTIN_H
#define SINTER_REDUCTIONS_BUILTIN_BUILTIN_H

#include "reductions/builtin/list.h"

#define FUNCTOR_ROW(name, takes_strides, ...) extern const sinter_functor functor_##name;

#include "reductions/builtin/internal.def"
#include "reductions/builtin/overwriting.def"
#include "reductions/builtin/public.h"

#endif
