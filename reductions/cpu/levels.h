/* Compiles one inline function for each SIMD level. */
#ifndef SINTER_REDUCTIONS_CPU_LEVELS_H
#define SINTER_REDUCTIONS_CPU_LEVELS_H

#include <sinter/functor/loop.h>

/* Defines the table NAME_at, which a sinter_simd indexes. `name` returns nothing, and the last two
   arguments are lists in parentheses. */
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists
#define AT_EACH_SIMD_LEVEL(name, parameters, arguments)                            \
    static void name##_baseline parameters { name arguments; }                     \
    static SINTER_TARGET_AVX2 void name##_avx2 parameters { name arguments; }      \
    static SINTER_TARGET_AVX512 void name##_avx512 parameters { name arguments; }  \
    static void (*const name##_at[SINTER_SIMD_LEVELS]) parameters = {name##_baseline, name##_avx2, name##_avx512};
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
