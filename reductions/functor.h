/* The functor contract. A functor is a name and a list of clauses:

     SINTER_FUNCTOR(axpy_sqnorm, scalars(a), reads(x), updates(y), sums(yy),
                    op(y = mad(a, x, y); add_dot(yy, y, y);))

   sites(n)                    its call takes a site length
   scalars(...)                up to 8, as constants of type `element`
   reads, updates, writes      up to 12 vectors, in the order of their arguments; only these
                               accesses reach memory
   sums, minima, maxima        up to 8 results, in order; complex_sums take two each
   hidden_sums(...)            sums that only `finish` sees; they count toward the 8
   state(type name, ...)       a site's own variables or arrays, reached as site->name; a type is
                               element, real, double, int or sum
   pre, op, post(statements)   run before a site, on each of its elements in order, and after it
   finish(statements)          runs once on the totals, which are doubles under the results' names.
                               It also sees `sites`, their count, and the plan's `control` pointer.

   SINTER_FUNCTOR_HOOKS turns the clauses into plain inline functions, from which cpu/loop.h makes
   CPU loops and gpu/instantiate.cuh makes kernels. */
#ifndef SINTER_REDUCTIONS_FUNCTOR_H
#define SINTER_REDUCTIONS_FUNCTOR_H

#include "reductions/accumulator.h"
#include "reductions/clauses.h"

enum { SINTER_MAX_VECTORS = 12, SINTER_MAX_SCALARS = 8, SINTER_MAX_RESULTS = 8 };

typedef enum sinter_hook { SINTER_HOOK_PRE, SINTER_HOOK_OP, SINTER_HOOK_POST } sinter_hook;

/* What the engine must know of a functor. In a mask, bit i speaks of vector or accumulator i. */
typedef struct sinter_signature {
    int scalars, vectors;
    int results, accumulators; /* the accumulators are the results, then the hidden sums */
    unsigned read_mask, write_mask, minimum_mask, maximum_mask;
} sinter_signature;

SINTER_INLINE sinter_combine sinter_kind_of(sinter_signature signature, int accumulator) {
    return (signature.minimum_mask >> accumulator & 1)   ? SINTER_MINIMUM
           : (signature.maximum_mask >> accumulator & 1) ? SINTER_MAXIMUM
                                                         : SINTER_SUM;
}

/* The empty terms that a site starts with. */
SINTER_INLINE void sinter_start_terms(sinter_signature signature, sinter_term *terms) {
    SINTER_UNROLL
    for (int r = 0; r < signature.accumulators; ++r) {
        terms[r].value = sinter_identity(sinter_kind_of(signature, r));
        terms[r].used = false;
    }
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* What hooks compute with. The pointers are constant, so every call is direct and inlines. */
#define SINTER_VOCABULARY(T)                                                                   \
    typedef T element SINTER_UNUSED;                                                           \
    typedef T##_real real SINTER_UNUSED;                                                       \
    SINTER_UNUSED const bool is_complex = T##_is_complex;                                      \
    SINTER_UNUSED T (*const make)(real, real) = T##_make;                                      \
    SINTER_UNUSED real (*const re)(T) = T##_re, (*const im)(T) SINTER_UNUSED = T##_im;         \
    SINTER_UNUSED T (*const neg)(T) = T##_neg;                                                 \
    SINTER_UNUSED T (*const conjugate)(T) = T##_conjugate;                                     \
    SINTER_UNUSED T (*const add)(T, T) = T##_add;                                              \
    SINTER_UNUSED T (*const sub)(T, T) = T##_sub;                                              \
    SINTER_UNUSED T (*const mul)(T, T) = T##_mul;                                              \
    SINTER_UNUSED T (*const divide)(T, T) = T##_divide;                                        \
    SINTER_UNUSED T (*const mad)(T, T, T) = T##_mad;                                           \
    SINTER_UNUSED double (*const modulus)(T) = T##_modulus;                                    \
    SINTER_UNUSED void (*const add_dot)(sinter_term *, T, T) = T##_add_dot;                    \
    SINTER_UNUSED void (*const add_cdot)(sinter_term *, T, T) = T##_add_cdot;                  \
    SINTER_UNUSED void (*const add_value)(sinter_term *, double) = sinter_add_value;           \
    SINTER_UNUSED void (*const add_product)(sinter_term *, double, double) = sinter_add_product; \
    SINTER_UNUSED void (*const add_sum)(sinter_term *, sinter_term) = sinter_add_sum;          \
    SINTER_UNUSED void (*const keep_min)(sinter_term *, double) = sinter_keep_min;             \
    SINTER_UNUSED void (*const keep_max)(sinter_term *, double) = sinter_keep_max;             \
    SINTER_UNUSED void (*const clear)(sinter_term *) = sinter_clear;                           \
    SINTER_UNUSED double (*const total)(sinter_term) = sinter_total;

/* Each name's position among the scalars, the vectors or the accumulators. */
#define SINTER_AT(f, name) sinter_##f##_at_##name
#define SINTER_POSITION(f, trait, name) SINTER_AT(f, name),
#define SINTER_RESULT_POSITION(f, trait, name) SINTER_AT(f, name), SINTER_IF_COMPLEX_##trait(SINTER_AT(f, name##_im),)
#define SINTER_IF_COMPLEX_COMPLEX(...) __VA_ARGS__
#define SINTER_IF_COMPLEX_SUM(...)
#define SINTER_IF_COMPLEX_MINIMUM(...)
#define SINTER_IF_COMPLEX_MAXIMUM(...)

enum { SINTER_IS_READ = 1, SINTER_IS_WRITE = 2, SINTER_IS_UPDATE = 3 };
enum { SINTER_IS_SUM = 0, SINTER_IS_COMPLEX = 0, SINTER_IS_MINIMUM = 1, SINTER_IS_MAXIMUM = 2 };
#define SINTER_LOW_BIT(f, trait, name) | (SINTER_IS_##trait & 1U) << SINTER_AT(f, name)
#define SINTER_HIGH_BIT(f, trait, name) | (SINTER_IS_##trait / 2U) << SINTER_AT(f, name)
#define SINTER_PLUS_ONE(f, trait, name) + 1

/* An initializer for sinter_signature. */
#define SINTER_SIGNATURE(f)                                                                    \
    {sinter_##f##_scalars, sinter_##f##_vectors, sinter_##f##_results, sinter_##f##_accumulators, \
     sinter_##f##_read_mask, sinter_##f##_write_mask, sinter_##f##_minimum_mask,               \
     sinter_##f##_maximum_mask}

#define SINTER_FUNCTOR_CONSTANTS(f, ...)                                                       \
    enum { SINTER_NAMES(SCALAR, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_scalars };       \
    enum { SINTER_NAMES(VECTOR, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_vectors };       \
    enum {                                                                                     \
        SINTER_NAMES(RESULT, SINTER_RESULT_POSITION, f, __VA_ARGS__)                           \
        SINTER_NAMES(HIDDEN, SINTER_POSITION, f, __VA_ARGS__) sinter_##f##_accumulators        \
    };                                                                                         \
    enum {                                                                                     \
        sinter_##f##_results =                                                                 \
            sinter_##f##_accumulators - (0 SINTER_NAMES(HIDDEN, SINTER_PLUS_ONE, f, __VA_ARGS__)), \
        sinter_##f##_has_sites = 0 SINTER_NAMES(SITE, SINTER_PLUS_ONE, f, __VA_ARGS__),        \
        sinter_##f##_read_mask = 0 SINTER_NAMES(VECTOR, SINTER_LOW_BIT, f, __VA_ARGS__),       \
        sinter_##f##_write_mask = 0 SINTER_NAMES(VECTOR, SINTER_HIGH_BIT, f, __VA_ARGS__),     \
        sinter_##f##_minimum_mask = 0 SINTER_NAMES(RESULT, SINTER_LOW_BIT, f, __VA_ARGS__),    \
        sinter_##f##_maximum_mask = 0 SINTER_NAMES(RESULT, SINTER_HIGH_BIT, f, __VA_ARGS__)    \
    };                                                                                         \
    typedef char sinter_##f##_needs_1_to_12_vectors_and_at_most_8_scalars_and_8_results        \
        [sinter_##f##_vectors > 0 && +sinter_##f##_vectors <= +SINTER_MAX_VECTORS &&           \
         +sinter_##f##_scalars <= +SINTER_MAX_SCALARS &&                                       \
         +sinter_##f##_accumulators <= +SINTER_MAX_RESULTS ? 1 : -1] SINTER_UNUSED;

/* These put the functor's own names in scope around its statements. */
#define SINTER_BIND_SCALAR(f, trait, name) SINTER_UNUSED const element name = scalars_[SINTER_AT(f, name)];
#define SINTER_BIND_TERM(f, trait, name) SINTER_UNUSED sinter_term *const name = terms_ + SINTER_AT(f, name);
#define SINTER_BIND_VECTOR(f, trait, name) SINTER_BIND_##trait(name, values_[SINTER_AT(f, name)])
#define SINTER_BIND_READ(name, value) SINTER_UNUSED const element name = value;
#define SINTER_BIND_UPDATE(name, value) element name = value;
#define SINTER_BIND_WRITE(name, value) element name = make(0, 0);
#define SINTER_KEEP_VECTOR(f, trait, name) values_[SINTER_AT(f, name)] = name;
#define SINTER_BIND_TOTAL(f, trait, name)                                                      \
    double name = totals_[SINTER_AT(f, name)];                                                 \
    SINTER_IF_COMPLEX_##trait(double name##_im = totals_[SINTER_AT(f, name##_im)];)
#define SINTER_KEEP_TOTAL(f, trait, name)                                                      \
    totals_[SINTER_AT(f, name)] = name;                                                        \
    SINTER_IF_COMPLEX_##trait(totals_[SINTER_AT(f, name##_im)] = name##_im;)

/* C has no typedef inside a struct, so a field's leading `element`, `real` or `sum` is pasted. */
#define SINTER_STATE_FIELD(T, trait, declaration) SINTER_STATE_FIELD_(T, SINTER_FIELD_##declaration)
#define SINTER_STATE_FIELD_(T, ...) SINTER_STATE_FIELD_AS(T, __VA_ARGS__)
#define SINTER_STATE_FIELD_AS(T, type, declarator) type(T) declarator;
#define SINTER_FIELD_element SINTER_AS_ELEMENT,
#define SINTER_FIELD_real SINTER_AS_REAL,
#define SINTER_FIELD_double SINTER_AS_DOUBLE,
#define SINTER_FIELD_int SINTER_AS_INT,
#define SINTER_FIELD_sum SINTER_AS_SUM,
#define SINTER_AS_ELEMENT(T) T
#define SINTER_AS_REAL(T) T##_real
#define SINTER_AS_DOUBLE(T) double
#define SINTER_AS_INT(T) int
#define SINTER_AS_SUM(T) sinter_term

/* T_f_state and T_f_hook, for one element type T. */
#define SINTER_TYPED_HOOKS(T, f, ...)                                                          \
    typedef struct {                                                                           \
        SINTER_NAMES(STATE, SINTER_STATE_FIELD, T, __VA_ARGS__) char unused_;                  \
    } T##_##f##_state;                                                                         \
    SINTER_INLINE void T##_##f##_hook(sinter_hook hook_, SINTER_UNUSED const T *scalars_,      \
                                      T *values_, void *state_,                                \
                                      SINTER_UNUSED sinter_term *terms_) {                     \
        SINTER_VOCABULARY(T)                                                                   \
        SINTER_UNUSED T##_##f##_state *const site = (T##_##f##_state *)state_;                 \
        SINTER_NAMES(SCALAR, SINTER_BIND_SCALAR, f, __VA_ARGS__)                               \
        SINTER_NAMES(RESULT, SINTER_BIND_TERM, f, __VA_ARGS__)                                 \
        SINTER_NAMES(HIDDEN, SINTER_BIND_TERM, f, __VA_ARGS__)                                 \
        if (hook_ == SINTER_HOOK_PRE) { SINTER_TEXT(PRE, __VA_ARGS__) }                        \
        if (hook_ == SINTER_HOOK_OP) {                                                         \
            SINTER_NAMES(VECTOR, SINTER_BIND_VECTOR, f, __VA_ARGS__)                           \
            { SINTER_TEXT(OP, __VA_ARGS__) }                                                   \
            SINTER_NAMES(VECTOR, SINTER_KEEP_VECTOR, f, __VA_ARGS__)                           \
        }                                                                                      \
        if (hook_ == SINTER_HOOK_POST) { SINTER_TEXT(POST, __VA_ARGS__) }                      \
    }

#define SINTER_FUNCTOR_HOOKS(f, ...)                                                           \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__)                                                   \
    SINTER_EACH_ELEMENT(SINTER_TYPED_HOOKS, f, __VA_ARGS__)                                    \
    SINTER_INLINE void sinter_##f##_finish(SINTER_UNUSED double *totals_,                      \
                                           SINTER_UNUSED double sites,                         \
                                           SINTER_UNUSED void *control) {                      \
        SINTER_NAMES(RESULT, SINTER_BIND_TOTAL, f, __VA_ARGS__)                                \
        SINTER_NAMES(HIDDEN, SINTER_BIND_TOTAL, f, __VA_ARGS__)                                \
        { SINTER_TEXT(FINISH, __VA_ARGS__) }                                                   \
        SINTER_NAMES(RESULT, SINTER_KEEP_TOTAL, f, __VA_ARGS__)                                \
    }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
