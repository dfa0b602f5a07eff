/* A functor's CPU loops. One call runs the inlined hooks over a chunk of sites and hands back each
   site's terms. The engine sums them, so no loop knows the order of additions. */
#ifndef SINTER_FUNCTOR_LOOP_H
#define SINTER_FUNCTOR_LOOP_H

#include <sinter/functor/descriptor.h>
#include <sinter/functor/hooks.h>

#ifdef __x86_64__
#define SINTER_TARGET_AVX2 __attribute__((target("avx2,fma")))
#define SINTER_TARGET_AVX512 __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl")))
#else
#define SINTER_TARGET_AVX2
#define SINTER_TARGET_AVX512
#endif

/* Iterations share no element, even when one view is both an input and the output. */
#if defined(__CUDACC__)
#define SINTER_INDEPENDENT
#elif defined(__clang__)
#define SINTER_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SINTER_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define SINTER_ALWAYS_INLINE SINTER_INLINE __attribute__((always_inline))

/* See sinter_probe. It has the loops' target, because only there can a compiler fuse. */
SINTER_INLINE SINTER_TARGET_AVX2 void sinter_probe_arithmetic(const double *in, double *out) {
    out[0] = in[0] * in[1] + in[2];
    out[1] = (in[3] + in[4]) - in[3];
    out[2] = in[5] != in[5];
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* The loop for one element type. The signature and the hook are constants where it inlines. */
#define SINTER_CHUNK_LOOP(T, unused)                                                             \
    typedef void (*T##_hook)(sinter_hook, const T *, T *, void *, sinter_term *);                \
                                                                                                 \
    SINTER_ALWAYS_INLINE void T##_run_element(sinter_signature signature, T##_hook hook,         \
                                              const T *scalars, void *const *vectors, int64_t i, \
                                              void *state, sinter_term *terms) {                 \
        const int64_t re = T##_is_complex ? 2 * i : i, im = re + T##_is_complex;                 \
        T values[SINTER_MAX_VECTORS];                                                            \
        SINTER_UNROLL for (int v = 0; v < signature.vectors; ++v) {                              \
            const T##_real *parts = (const T##_real *)vectors[v];                                \
            values[v] = (signature.read_mask >> v & 1) ? T##_make(parts[re], parts[im])          \
                                                       : T##_make(0, 0);                         \
        }                                                                                        \
        hook(SINTER_HOOK_OP, scalars, values, state, terms);                                     \
        SINTER_UNROLL for (int v = 0; v < signature.vectors; ++v) {                              \
            T##_real *parts = (T##_real *)vectors[v];                                            \
            if (signature.write_mask >> v & 1)                                                   \
                parts[re] = T##_re(values[v]);                                                   \
            if ((signature.write_mask >> v & 1) && T##_is_complex)                               \
                parts[im] = T##_im(values[v]);                                                   \
        }                                                                                        \
    }                                                                                            \
                                                                                                 \
    SINTER_ALWAYS_INLINE void T##_run_chunk(sinter_signature signature, T##_hook hook,           \
                                            void *state, sinter_chunk *chunk) {                  \
        T scalars[SINTER_MAX_SCALARS];                                                           \
        SINTER_UNROLL for (int s = 0; s < signature.scalars; ++s)                                \
            scalars[s] = ((const T *)chunk->scalars)[s];                                         \
        sinter_term terms[SINTER_MAX_RESULTS];                                                   \
        uint64_t used = 0;                                                                       \
        const int64_t sites = chunk->sites;                                                      \
        if (!signature.has_sites || chunk->site_length == 1) {                                   \
            SINTER_INDEPENDENT for (int64_t site = 0; site < sites; ++site) {                    \
                sinter_start_terms(signature, terms);                                            \
                hook(SINTER_HOOK_PRE, scalars, (T *)0, state, terms);                            \
                T##_run_element(signature, hook, scalars, chunk->vectors, site, state, terms);   \
                hook(SINTER_HOOK_POST, scalars, (T *)0, state, terms);                           \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        } else {                                                                                 \
            for (int64_t site = 0, i = 0; site < sites; ++site) {                                \
                sinter_start_terms(signature, terms);                                            \
                hook(SINTER_HOOK_PRE, scalars, (T *)0, state, terms);                            \
                for (int64_t k = 0; k < chunk->site_length; ++k, ++i) {                          \
                    if (i == chunk->window) {                                                    \
                        chunk->advance(chunk);                                                   \
                        i = 0;                                                                   \
                    }                                                                            \
                    T##_run_element(signature, hook, scalars, chunk->vectors, i, state, terms);  \
                }                                                                                \
                hook(SINTER_HOOK_POST, scalars, (T *)0, state, terms);                           \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        }                                                                                        \
        chunk->used_mask = (unsigned)used;                                                       \
    }

SINTER_ALWAYS_INLINE uint64_t sinter_hand_over(sinter_signature signature, const sinter_term *terms,
                                               const sinter_chunk *chunk, int64_t site) {
    uint64_t used = 0;
    SINTER_UNROLL
    for (int r = 0; r < signature.accumulators; ++r) {
        chunk->hi[r][site] = terms[r].value.hi;
        chunk->lo[r][site] = terms[r].value.lo;
        used |= (uint64_t)terms[r].used << r;
    }
    return used;
}

SINTER_EACH_ELEMENT(SINTER_CHUNK_LOOP, ~)

#define SINTER_LOOP_AT_LEVEL(T, f, level, target)                                                \
    static SINTER_STRICT __attribute__((flatten)) target void T##_##f##_##level(                 \
        sinter_chunk *chunk) {                                                                   \
        const sinter_signature signature = SINTER_SIGNATURE(f);                                  \
        T##_##f##_state state;                                                                   \
        T##_run_chunk(signature, T##_##f##_hook, &state, chunk);                                 \
    }
#define SINTER_TYPED_LOOPS(T, f, ...) \
    SINTER_LOOP_AT_LEVEL(T, f, baseline, ) SINTER_LOOP_AT_LEVEL(T, f, avx2, SINTER_TARGET_AVX2) \
    SINTER_LOOP_AT_LEVEL(T, f, avx512, SINTER_TARGET_AVX512)
#define SINTER_FUNCTOR_LOOPS(f, ...) \
    SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_TYPED_LOOPS, SINTER_DROP, f, __VA_ARGS__)

/* An initializer for sinter_functor, whose fields from `probe` on are given in parentheses. */
#define SINTER_QUOTED(f, trait, name) #name,
#define SINTER_LOOP_ROW(T, f, ...) {T##_##f##_baseline, T##_##f##_avx2, T##_##f##_avx512},
#define SINTER_EMPTY_ROW(...) {NULL, NULL, NULL},
#define SINTER_DESCRIPTOR(f, rest, ...)                                                          \
    {SINTER_FUNCTOR_VERSION, #f, SINTER_SIGNATURE(f),                                            \
     {SINTER_NAMES(0SCALAR, SINTER_QUOTED, f, __VA_ARGS__) NULL},                                 \
     {SINTER_NAMES(0VECTOR, SINTER_QUOTED, f, __VA_ARGS__) NULL},                                 \
     {SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_LOOP_ROW, SINTER_EMPTY_ROW, f, __VA_ARGS__)},  \
     sinter_##f##_finish, SINTER_OPEN rest}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
