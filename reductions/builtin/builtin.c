#include "reductions/builtin/define.h"

#include "reductions/builtin/internal.def"
#include "reductions/builtin/public.def"
#undef BUILTIN_FUNCTOR

const sinter_functor *const builtin_functors[] = {
#define BUILTIN_FUNCTOR(name, ...) &functor_##name,
#include "reductions/builtin/all.def"
    NULL};
