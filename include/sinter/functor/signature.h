/* What follows from a functor's declaring clauses: its constants, and its call's parameters. */
#ifndef SINTER_FUNCTOR_SIGNATURE_H
#define SINTER_FUNCTOR_SIGNATURE_H

#include <sinter/functor/accumulator.h>
#include <sinter/functor/clauses.h>
#include <sinter/functor/formats.h>

enum { SINTER_MAX_VECTORS = 12, SINTER_MAX_SCALARS = 8, SINTER_MAX_RESULTS = 8 };

/* What the engine must know of a functor. In a mask, bit i speaks of vector or accumulator i. */
typedef struct sinter_signature {
    int has_sites, scalars, vectors;
    int results, accumulators; /* the accumulators are the results, then the hidden sums */
    unsigned read_mask, write_mask, minimum_mask, maximum_mask;
    unsigned type_mask; /* a bit for each SINTER_TYPE_ that a call may have */
    uint64_t formats;   /* four bits for each vector, which hold its sinter_format */
} sinter_signature;

SINTER_INLINE sinter_combine sinter_kind_of(sinter_signature signature, int accumulator) {
    return (signature.minimum_mask >> accumulator & 1)   ? SINTER_MINIMUM
           : (signature.maximum_mask >> accumulator & 1) ? SINTER_MAXIMUM
                                                         : SINTER_SUM;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* Each name's position among the scalars, the variables or the accumulators. */
#define SINTER_AT(f, name) sinter_##f##_at_##name
#define SINTER_POSITION(f, trait, name) SINTER_AT(f, name),
#define SINTER_RESULT_POSITION(f, trait, name) SINTER_AT(f, name), SINTER_IF_COMPLEX_##trait(SINTER_AT(f, name##_im),)
#define SINTER_IF_COMPLEX_0COMPLEX(...) __VA_ARGS__
#define SINTER_IF_COMPLEX_0SUM(...)
#define SINTER_IF_COMPLEX_0MINIMUM(...)
#define SINTER_IF_COMPLEX_0MAXIMUM(...)

#define SINTER_VARIABLE_POSITION(T, f, trait, type, name) SINTER_AT(f, name),

/* Terms of the masks. An enumerator holds the formats of only six vectors. */
#define SINTER_BIT_IF(condition, f, name) | condition(1, 0) << SINTER_AT(f, name)
#define SINTER_READ_BIT(T, f, trait, type, name) SINTER_BIT_IF(SINTER_IF_READ_##trait, f, name)
#define SINTER_WRITE_BIT(T, f, trait, type, name) SINTER_BIT_IF(SINTER_IF_WRITTEN_##trait, f, name)
#define SINTER_FORMAT_BITS(half, f, trait, type, name) \
    | (SINTER_AT(f, name) / 6 == half) * SINTER_FORMAT_##type << SINTER_AT(f, name) % 6 * 4
enum { SINTER_IS_0SUM = 0, SINTER_IS_0COMPLEX = 0, SINTER_IS_0MINIMUM = 1, SINTER_IS_0MAXIMUM = 2 };
#define SINTER_MINIMUM_BIT(f, trait, name) | (SINTER_IS_##trait & 1U) << SINTER_AT(f, name)
#define SINTER_MAXIMUM_BIT(f, trait, name) | (SINTER_IS_##trait / 2U) << SINTER_AT(f, name)
#define SINTER_TYPE_BIT(f, trait, name) | 1 << SINTER_TYPE_##name
#define SINTER_PLUS_ONE(...) + 1

/* A compile error that prints `rule`, unless it holds. */
#define SINTER_DEMAND(f, rule, holds) typedef char sinter_##f##_##rule[(holds) ? 1 : -1] SINTER_UNUSED;

/* An initializer for sinter_signature. */
#define SINTER_SIGNATURE(f)                                                                    \
    {sinter_##f##_has_sites, sinter_##f##_scalars, sinter_##f##_vectors, sinter_##f##_results, \
     sinter_##f##_accumulators, sinter_##f##_read_mask, sinter_##f##_write_mask,               \
     sinter_##f##_minimum_mask, sinter_##f##_maximum_mask, sinter_##f##_type_mask,             \
     (uint64_t)sinter_##f##_last_formats << 24 | sinter_##f##_first_formats}

#define SINTER_FUNCTOR_CONSTANTS(f, ...)                                                       \
    enum { SINTER_NAMES(0SCALAR, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_scalars };       \
    enum { SINTER_VARIABLES(SINTER_VARIABLE_POSITION, ~, f, __VA_ARGS__) sinter_##f##_variables }; \
    enum {                                                                                     \
        SINTER_NAMES(0RESULT, SINTER_RESULT_POSITION, f, __VA_ARGS__)                           \
        SINTER_NAMES(0HIDDEN, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_accumulators        \
    };                                                                                         \
    enum {                                                                                     \
        sinter_##f##_vectors = 0 SINTER_NAMES(0VECTOR, SINTER_PLUS_ONE, f, __VA_ARGS__),        \
        sinter_##f##_results =                                                                 \
            sinter_##f##_accumulators - (0 SINTER_NAMES(0HIDDEN, SINTER_PLUS_ONE, f, __VA_ARGS__)), \
        sinter_##f##_has_sites = 0 SINTER_NAMES(0SITE, SINTER_PLUS_ONE, f, __VA_ARGS__),        \
        sinter_##f##_type_mask = 0 SINTER_TYPES(SINTER_TYPE_BIT, f, __VA_ARGS__),               \
        sinter_##f##_read_mask = 0 SINTER_VARIABLES(SINTER_READ_BIT, ~, f, __VA_ARGS__),        \
        sinter_##f##_write_mask = 0 SINTER_VECTORS(SINTER_WRITE_BIT, ~, f, __VA_ARGS__),        \
        sinter_##f##_first_formats = 0 SINTER_VECTORS(SINTER_FORMAT_BITS, 0, f, __VA_ARGS__),   \
        sinter_##f##_last_formats = 0 SINTER_VECTORS(SINTER_FORMAT_BITS, 1, f, __VA_ARGS__),    \
        sinter_##f##_minimum_mask = 0 SINTER_NAMES(0RESULT, SINTER_MINIMUM_BIT, f, __VA_ARGS__), \
        sinter_##f##_maximum_mask = 0 SINTER_NAMES(0RESULT, SINTER_MAXIMUM_BIT, f, __VA_ARGS__) \
    };                                                                                         \
    SINTER_DEMAND(f, needs_1_to_12_vectors_and_at_most_8_scalars_and_8_results,                \
                  sinter_##f##_vectors > 0 && +sinter_##f##_vectors <= +SINTER_MAX_VECTORS &&  \
                  +sinter_##f##_scalars <= +SINTER_MAX_SCALARS &&                              \
                  +sinter_##f##_accumulators <= +SINTER_MAX_RESULTS)

/* The parameters of a functor's call, and the statements that gather them as site_, scalars_ and
   vectors_. */
#define SINTER_SITE_PARAMETER(f, trait, name) , int64_t name
#define SINTER_SCALAR_PARAMETER(f, trait, name) , sinter_scalar name
#define SINTER_VECTOR_PARAMETER(T, f, trait, type, name) \
    , SINTER_IF_WRITTEN_##trait(sinter_tensor, const sinter_tensor) *name
#define SINTER_RESULT_PARAMETER(f) , double result_[sinter_##f##_results]
#define SINTER_PARAMETERS(f, ...)                                                              \
    sinter_context *ctx_ SINTER_NAMES(0SITE, SINTER_SITE_PARAMETER, f, __VA_ARGS__)             \
    SINTER_NAMES(0SCALAR, SINTER_SCALAR_PARAMETER, f, __VA_ARGS__)                              \
    SINTER_VECTORS(SINTER_VECTOR_PARAMETER, ~, f, __VA_ARGS__)                                  \
    SINTER_IF_HAS(0RESULT, __VA_ARGS__)(SINTER_RESULT_PARAMETER, SINTER_DROP)(f)

#define SINTER_ARGUMENT(f, trait, name) name,
#define SINTER_VECTOR_ARGUMENT(T, f, trait, type, name) name,
#define SINTER_SITE_ARGUMENT(f, trait, name) * name
#define SINTER_GATHER_ARGUMENTS(f, ...)                                                        \
    const int64_t site_ = 1 SINTER_NAMES(0SITE, SINTER_SITE_ARGUMENT, f, __VA_ARGS__);          \
    const sinter_scalar scalars_[] = {SINTER_NAMES(0SCALAR, SINTER_ARGUMENT, f, __VA_ARGS__) {{0}}}; \
    const sinter_tensor *const vectors_[] = {SINTER_VECTORS(SINTER_VECTOR_ARGUMENT, ~, f, __VA_ARGS__)};
#define SINTER_RESULT_ARGUMENT(...) SINTER_IF_HAS(0RESULT, __VA_ARGS__)(result_, NULL)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
