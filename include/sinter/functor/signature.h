/* What follows from a functor's declaring clauses: its constants, and its call's parameters. */
#ifndef SINTER_FUNCTOR_SIGNATURE_H
#define SINTER_FUNCTOR_SIGNATURE_H

#include <sinter/functor/accumulator.h>
#include <sinter/functor/clauses.h>

enum { SINTER_MAX_VECTORS = 12, SINTER_MAX_SCALARS = 8, SINTER_MAX_RESULTS = 8 };

/* What the engine must know of a functor. In a mask, bit i speaks of vector or accumulator i. */
typedef struct sinter_signature {
    int has_sites, scalars, vectors;
    int results, accumulators; /* the accumulators are the results, then the hidden sums */
    unsigned read_mask, write_mask, minimum_mask, maximum_mask;
} sinter_signature;

SINTER_INLINE sinter_combine sinter_kind_of(sinter_signature signature, int accumulator) {
    return (signature.minimum_mask >> accumulator & 1)   ? SINTER_MINIMUM
           : (signature.maximum_mask >> accumulator & 1) ? SINTER_MAXIMUM
                                                         : SINTER_SUM;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* Each name's position among the scalars, the vectors or the accumulators. */
#define SINTER_AT(f, name) sinter_##f##_at_##name
#define SINTER_POSITION(f, trait, name) SINTER_AT(f, name),
#define SINTER_RESULT_POSITION(f, trait, name) SINTER_AT(f, name), SINTER_IF_COMPLEX_##trait(SINTER_AT(f, name##_im),)
#define SINTER_IF_COMPLEX_0COMPLEX(...) __VA_ARGS__
#define SINTER_IF_COMPLEX_0SUM(...)
#define SINTER_IF_COMPLEX_0MINIMUM(...)
#define SINTER_IF_COMPLEX_0MAXIMUM(...)

enum { SINTER_IS_0READ = 1, SINTER_IS_0WRITE = 2, SINTER_IS_0UPDATE = 3 };
enum { SINTER_IS_0SUM = 0, SINTER_IS_0COMPLEX = 0, SINTER_IS_0MINIMUM = 1, SINTER_IS_0MAXIMUM = 2 };
#define SINTER_LOW_BIT(f, trait, name) | (SINTER_IS_##trait & 1U) << SINTER_AT(f, name)
#define SINTER_HIGH_BIT(f, trait, name) | (SINTER_IS_##trait / 2U) << SINTER_AT(f, name)
#define SINTER_TYPE_BIT(f, trait, name) | 1 << SINTER_TYPE_##name
#define SINTER_PLUS_ONE(f, trait, name) + 1

/* An initializer for sinter_signature. */
#define SINTER_SIGNATURE(f)                                                                    \
    {sinter_##f##_has_sites, sinter_##f##_scalars, sinter_##f##_vectors, sinter_##f##_results, \
     sinter_##f##_accumulators, sinter_##f##_read_mask, sinter_##f##_write_mask,               \
     sinter_##f##_minimum_mask, sinter_##f##_maximum_mask}

#define SINTER_FUNCTOR_CONSTANTS(f, ...)                                                       \
    enum { SINTER_NAMES(0SCALAR, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_scalars };       \
    enum { SINTER_NAMES(0VECTOR, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_vectors };       \
    enum {                                                                                     \
        SINTER_NAMES(0RESULT, SINTER_RESULT_POSITION, f, __VA_ARGS__)                           \
        SINTER_NAMES(0HIDDEN, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_accumulators        \
    };                                                                                         \
    enum {                                                                                     \
        sinter_##f##_results =                                                                 \
            sinter_##f##_accumulators - (0 SINTER_NAMES(0HIDDEN, SINTER_PLUS_ONE, f, __VA_ARGS__)), \
        sinter_##f##_has_sites = 0 SINTER_NAMES(0SITE, SINTER_PLUS_ONE, f, __VA_ARGS__),        \
        sinter_##f##_types_are_known = 0 SINTER_NAMES(0TYPE, SINTER_TYPE_BIT, f, __VA_ARGS__),  \
        sinter_##f##_read_mask = 0 SINTER_NAMES(0VECTOR, SINTER_LOW_BIT, f, __VA_ARGS__),       \
        sinter_##f##_write_mask = 0 SINTER_NAMES(0VECTOR, SINTER_HIGH_BIT, f, __VA_ARGS__),     \
        sinter_##f##_minimum_mask = 0 SINTER_NAMES(0RESULT, SINTER_LOW_BIT, f, __VA_ARGS__),    \
        sinter_##f##_maximum_mask = 0 SINTER_NAMES(0RESULT, SINTER_HIGH_BIT, f, __VA_ARGS__)    \
    };                                                                                         \
    typedef char sinter_##f##_needs_1_to_12_vectors_and_at_most_8_scalars_and_8_results        \
        [sinter_##f##_vectors > 0 && +sinter_##f##_vectors <= +SINTER_MAX_VECTORS &&           \
         +sinter_##f##_scalars <= +SINTER_MAX_SCALARS &&                                       \
         +sinter_##f##_accumulators <= +SINTER_MAX_RESULTS ? 1 : -1] SINTER_UNUSED;

/* The parameters of a functor's call, and the statements that gather them as site_, scalars_ and
   vectors_. */
#define SINTER_SITE_PARAMETER(f, trait, name) , int64_t name
#define SINTER_SCALAR_PARAMETER(f, trait, name) , sinter_scalar name
#define SINTER_VECTOR_PARAMETER(f, trait, name) , SINTER_QUALIFIER_##trait sinter_tensor *name
#define SINTER_QUALIFIER_0READ const
#define SINTER_QUALIFIER_0UPDATE
#define SINTER_QUALIFIER_0WRITE
#define SINTER_RESULT_PARAMETER(f) , double result_[sinter_##f##_results]
#define SINTER_PARAMETERS(f, ...)                                                              \
    sinter_context *ctx_ SINTER_NAMES(0SITE, SINTER_SITE_PARAMETER, f, __VA_ARGS__)             \
    SINTER_NAMES(0SCALAR, SINTER_SCALAR_PARAMETER, f, __VA_ARGS__)                              \
    SINTER_NAMES(0VECTOR, SINTER_VECTOR_PARAMETER, f, __VA_ARGS__)                              \
    SINTER_IF_RESULTS(__VA_ARGS__)(SINTER_RESULT_PARAMETER, SINTER_DROP)(f)

#define SINTER_ARGUMENT(f, trait, name) name,
#define SINTER_SITE_ARGUMENT(f, trait, name) * name
#define SINTER_GATHER_ARGUMENTS(f, ...)                                                        \
    const int64_t site_ = 1 SINTER_NAMES(0SITE, SINTER_SITE_ARGUMENT, f, __VA_ARGS__);          \
    const sinter_scalar scalars_[] = {SINTER_NAMES(0SCALAR, SINTER_ARGUMENT, f, __VA_ARGS__) {{0}}}; \
    const sinter_tensor *const vectors_[] = {SINTER_NAMES(0VECTOR, SINTER_ARGUMENT, f, __VA_ARGS__)};
#define SINTER_RESULT_ARGUMENT(...) SINTER_IF_RESULTS(__VA_ARGS__)(result_, NULL)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
