/* A functor's CPU loops. One call runs the inlined hooks over a chunk of sites or of a row, and
   hands back the terms. The engine sums them and converts the formats, so no loop knows either. */
#ifndef SINTER_FUNCTOR_LOOP_H
#define SINTER_FUNCTOR_LOOP_H

#include <sinter/functor/row_loop.h>
#include <sinter/functor/site_loop.h>

#ifdef __x86_64__
#define SINTER_TARGET_AVX2 __attribute__((target("avx2,fma")))
#define SINTER_TARGET_AVX512 __attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl")))
#else
#define SINTER_TARGET_AVX2
#define SINTER_TARGET_AVX512
#endif

/* See sinter_probe. It has the loops' target, because only there can a compiler fuse. */
SINTER_INLINE SINTER_TARGET_AVX2 void sinter_probe_arithmetic(const double *in, double *out) {
    out[0] = in[0] * in[1] + in[2];
    out[1] = (in[3] + in[4]) - in[3];
    out[2] = in[5] != in[5];
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

#define SINTER_LOOP_AT_LEVEL(T, f, level, target)                                                \
    static SINTER_STRICT __attribute__((flatten)) target void T##_##f##_##level(void *chunk) {   \
        T##_##f##_loop(chunk);                                                                   \
    }
#define SINTER_TYPED_LOOPS(T, f, ...)                                                            \
    SINTER_IF_ROWS(__VA_ARGS__)(SINTER_ROWS_LOOP, SINTER_SITES_LOOP)(T, f, __VA_ARGS__)          \
    SINTER_LOOP_AT_LEVEL(T, f, baseline, ) SINTER_LOOP_AT_LEVEL(T, f, avx2, SINTER_TARGET_AVX2)  \
    SINTER_LOOP_AT_LEVEL(T, f, avx512, SINTER_TARGET_AVX512)
#define SINTER_FUNCTOR_LOOPS(f, ...) \
    SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_TYPED_LOOPS, SINTER_DROP, f, __VA_ARGS__)

/* An initializer for sinter_functor, whose fields from `probe` on are given in parentheses. */
#define SINTER_QUOTED(f, trait, name) #name,
#define SINTER_QUOTED_VECTOR(T, f, trait, type, name) #name,
#define SINTER_LOOP_ROW(T, f, ...) {T##_##f##_baseline, T##_##f##_avx2, T##_##f##_avx512},
#define SINTER_EMPTY_ROW(...) {NULL, NULL, NULL},
#define SINTER_DESCRIPTOR(f, rest, ...)                                                          \
    {SINTER_FUNCTOR_VERSION, #f, SINTER_SIGNATURE(f), SINTER_ROW_SIGNATURE(f, __VA_ARGS__),      \
     {SINTER_NAMES(0SCALAR, SINTER_QUOTED, f, __VA_ARGS__) NULL},                                 \
     {SINTER_VECTORS(SINTER_QUOTED_VECTOR, ~, f, __VA_ARGS__) NULL},                              \
     {SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_LOOP_ROW, SINTER_EMPTY_ROW, f, __VA_ARGS__)},  \
     sinter_##f##_finish, SINTER_OPEN rest}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
