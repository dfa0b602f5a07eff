/* A functor's CPU loops. One call runs the inlined hooks over a chunk of sites or of a row, and
   hands back the terms. The engine sums them and converts the formats, so no loop knows either. */
#ifndef SINTER_FUNCTOR_LOOP_H
#define SINTER_FUNCTOR_LOOP_H

#include <sinter/functor/descriptor.h>
#include <sinter/functor/hooks.h>

#ifdef __x86_64__
#define SINTER_TARGET_AVX2 __attribute__((target("avx2,fma")))
#define SINTER_TARGET_AVX512 __attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vl")))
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

/* See sinter_probe. It has the loops' target, because only there can a compiler fuse. */
SINTER_INLINE SINTER_TARGET_AVX2 void sinter_probe_arithmetic(const double *in, double *out) {
    out[0] = in[0] * in[1] + in[2];
    out[1] = (in[3] + in[4]) - in[3];
    out[2] = in[5] != in[5];
}

SINTER_INLINE uint64_t sinter_hand_over(sinter_signature signature, const sinter_term *terms,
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

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* A complex value moves part by part, which vectorizes. */
#define SINTER_ELEMENT_ACCESS(T, unused)                                                         \
    SINTER_INLINE T T##_load(const void *values, int64_t i) {                             \
        const T##_real *parts = (const T##_real *)values + (T##_is_complex ? 2 * i : i);         \
        return T##_make(parts[0], parts[T##_is_complex]);                                        \
    }                                                                                            \
    SINTER_INLINE void T##_store(void *values, int64_t i, T value) {                      \
        T##_real *parts = (T##_real *)values + (T##_is_complex ? 2 * i : i);                     \
        parts[0] = T##_re(value);                                                                \
        if (T##_is_complex)                                                                      \
            parts[1] = T##_im(value);                                                            \
    }
#define SINTER_INTEGER_ACCESS(T, unused)                                                         \
    SINTER_INLINE T T##_load(const void *values, int64_t i) { return ((const T *)values)[i]; } \
    SINTER_INLINE void T##_store(void *values, int64_t i, T value) { ((T *)values)[i] = value; }
SINTER_EACH_ELEMENT(SINTER_ELEMENT_ACCESS, ~)
SINTER_EACH_INTEGER(SINTER_INTEGER_ACCESS, ~)

/* Between `values` and element i of the arrays `from` or `to`. */
#define SINTER_LOAD(T, f, trait, type, name) \
    values.name = SINTER_JOIN(SINTER_VALUE_##type(T), _load)(from[SINTER_AT(f, name)], i);
#define SINTER_STORE(T, f, trait, type, name) \
    SINTER_JOIN(SINTER_VALUE_##type(T), _store)(to[SINTER_AT(f, name)], i, values.name);
#define SINTER_LOAD_IF_READ(T, f, trait, ...) \
    SINTER_IF_READ_##trait(SINTER_LOAD, SINTER_DROP)(T, f, trait, __VA_ARGS__)
#define SINTER_STORE_IF_WRITTEN(T, f, trait, ...) \
    SINTER_IF_WRITTEN_##trait(SINTER_STORE, SINTER_DROP)(T, f, trait, __VA_ARGS__)

/* A loop's own copy, which no store can change. */
#define SINTER_COPY(type, name, count, from)                                                     \
    type name[count + 1];                                                                        \
    SINTER_UNROLL for (int k = 0; k < count; ++k) name[k] = ((type const *)from)[k];

/* ---- Without rows ---- */

#define SINTER_SITES_LOOP(T, f, ...)                                                             \
    SINTER_INLINE void T##_##f##_element(const T *scalars, void *const *vectors, int64_t i, \
                                                int64_t first, T##_##f##_state *state,           \
                                                sinter_term *terms) {                            \
        SINTER_UNUSED void *const *const from = vectors, *const *const to SINTER_UNUSED = vectors; \
        T##_##f##_values values = SINTER_BLANK(T##_##f##_values);                                \
        SINTER_VECTORS(SINTER_LOAD_IF_READ, T, f, __VA_ARGS__)                                    \
        T##_##f##_hook(SINTER_HOOK_OP, scalars, &values, first + i, state, terms);               \
        SINTER_VECTORS(SINTER_STORE_IF_WRITTEN, T, f, __VA_ARGS__)                                \
    }                                                                                            \
                                                                                                 \
    SINTER_INLINE void T##_##f##_loop(void *argument) {                                   \
        const sinter_signature signature = SINTER_SIGNATURE(f);                                  \
        sinter_chunk *const chunk = (sinter_chunk *)argument;                                    \
        SINTER_COPY(T, scalars, sinter_##f##_scalars, chunk->scalars)                            \
        T##_##f##_state state;                                                                   \
        sinter_term terms[SINTER_MAX_RESULTS];                                                   \
        uint64_t used = 0;                                                                       \
        const int64_t sites = chunk->sites, first = chunk->first;                                \
        if (!signature.has_sites || chunk->site_length == 1) {                                   \
            SINTER_INDEPENDENT for (int64_t site = 0; site < sites; ++site) {                    \
                sinter_start_terms(signature, terms);                                            \
                T##_##f##_hook(SINTER_HOOK_PRE, scalars, NULL, 0, &state, terms);                \
                T##_##f##_element(scalars, chunk->vectors, site, first, &state, terms);          \
                T##_##f##_hook(SINTER_HOOK_POST, scalars, NULL, 0, &state, terms);               \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        } else {                                                                                 \
            for (int64_t site = 0, i = 0; site < sites; ++site) {                                \
                sinter_start_terms(signature, terms);                                            \
                T##_##f##_hook(SINTER_HOOK_PRE, scalars, NULL, 0, &state, terms);                \
                for (int64_t k = 0; k < chunk->site_length; ++k, ++i) {                          \
                    if (i == chunk->window) {                                                    \
                        chunk->advance(chunk);                                                   \
                        i = 0;                                                                   \
                    }                                                                            \
                    T##_##f##_element(scalars, chunk->vectors, i, chunk->first, &state, terms);  \
                }                                                                                \
                T##_##f##_hook(SINTER_HOOK_POST, scalars, NULL, 0, &state, terms);               \
                used |= sinter_hand_over(signature, terms, chunk, site);                         \
            }                                                                                    \
        }                                                                                        \
        chunk->used_mask = (unsigned)used;                                                       \
    }

/* ---- With rows ---- */

#define SINTER_LOAD_IF_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_LOAD, SINTER_DROP)(T, f, trait, __VA_ARGS__)
#define SINTER_LOAD_UNLESS_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_DROP, SINTER_LOAD)(T, f, trait, __VA_ARGS__)
#define SINTER_STORE_IF_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_STORE_IF_WRITTEN, SINTER_DROP)(T, f, trait, __VA_ARGS__)
#define SINTER_STORE_UNLESS_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_DROP, SINTER_STORE_IF_WRITTEN)(T, f, trait, __VA_ARGS__)

#define SINTER_STEP_CASE(T_f_step, trait, number, ...)                                           \
    case number:                                                                                 \
        T_f_step(chunk, number, SINTER_STEP_##trait, SINTER_TOTALS_OF(trait, __VA_ARGS__));      \
        break;

/* All of T_f_step's parameters but the first are constants where it inlines. */
#define SINTER_ROWS_LOOP(T, f, ...)                                                              \
    SINTER_INLINE void T##_##f##_step(const sinter_row_chunk *chunk, int step,            \
                                             sinter_step_kind kind, int term_count) {            \
        SINTER_COPY(T, scalars, sinter_##f##_scalars, chunk->scalars)                            \
        SINTER_COPY(T##_real, totals, sinter_##f##_totals, chunk->totals)                        \
        SINTER_COPY(const void *, from, sinter_##f##_variables, chunk->from)                     \
        SINTER_COPY(void *, to, sinter_##f##_variables, chunk->to)                               \
        SINTER_COPY(void *, all_terms, SINTER_MAX_STEP_TOTALS, chunk->terms)                     \
        const int64_t row = chunk->row, first = chunk->first_column, columns = chunk->columns;   \
        const int64_t count = chunk->count;                                                      \
        T##_real terms[SINTER_MAX_STEP_TOTALS] = {0, 0, 0, 0};                                   \
        T##_##f##_values values = SINTER_BLANK(T##_##f##_values);                                \
        int64_t i = 0;                                                                           \
        SINTER_VARIABLES(SINTER_LOAD_IF_PER_ROW, T, f, __VA_ARGS__)                               \
        if (kind == SINTER_STEP_0ROW_OP) {                                                       \
            T##_##f##_hook(step, scalars, totals, &values, terms, row, 0, columns);              \
            SINTER_VARIABLES(SINTER_STORE_IF_PER_ROW, T, f, __VA_ARGS__)                          \
            return;                                                                              \
        }                                                                                        \
        SINTER_INDEPENDENT for (i = 0; i < count; ++i) {                                         \
            SINTER_VARIABLES(SINTER_LOAD_UNLESS_PER_ROW, T, f, __VA_ARGS__)                       \
            T##_##f##_hook(step, scalars, totals, &values, terms, row, first + i, columns);      \
            if (kind == SINTER_STEP_0OP) {                                                       \
                SINTER_VARIABLES(SINTER_STORE_UNLESS_PER_ROW, T, f, __VA_ARGS__)                  \
            }                                                                                    \
            SINTER_UNROLL for (int t = 0; t < term_count; ++t)                                   \
                ((T##_real *)all_terms[t])[i] = terms[t];                                        \
        }                                                                                        \
    }                                                                                            \
                                                                                                 \
    SINTER_INLINE void T##_##f##_loop(void *argument) {                                   \
        const sinter_row_chunk *const chunk = (const sinter_row_chunk *)argument;                \
        switch (chunk->step) {                                                                   \
            SINTER_CLAUSES_OF(0STEP, SINTER_STEP_CASE, T##_##f##_step, __VA_ARGS__)               \
        default:                                                                                 \
            break;                                                                               \
        }                                                                                        \
    }

/* ---- Both ---- */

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
