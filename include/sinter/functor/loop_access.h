/* How a functor's CPU loops reach the arrays of a chunk. */
#ifndef SINTER_FUNCTOR_LOOP_ACCESS_H
#define SINTER_FUNCTOR_LOOP_ACCESS_H

#include <sinter/functor/descriptor.h>
#include <sinter/functor/hooks.h>

/* Iterations share no element, even when one view is both an input and the output. */
#if defined(__CUDACC__)
#define SINTER_INDEPENDENT
#elif defined(__clang__)
#define SINTER_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SINTER_INDEPENDENT _Pragma("GCC ivdep")
#endif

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

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
