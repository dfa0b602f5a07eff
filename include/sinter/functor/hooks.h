/* Turns a functor's statements into plain inline functions, from which come both its CPU loops and
   its kernels. Each function has an opening and a closing macro, so that the text for NVRTC can
   have the statements on lines of their own, where the compiler's messages can point at them.
   row_hooks.h has a row functor's. */
#ifndef SINTER_FUNCTOR_HOOKS_H
#define SINTER_FUNCTOR_HOOKS_H

#include <sinter/functor/row_hooks.h>

typedef enum sinter_hook { SINTER_HOOK_PRE, SINTER_HOOK_OP, SINTER_HOOK_POST } sinter_hook;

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

#define SINTER_BIND_TERM(f, trait, name) SINTER_UNUSED sinter_term *const name = terms_ + SINTER_AT(f, name);
#define SINTER_BIND_TOTAL(f, trait, name)                                                      \
    SINTER_STAND_IN(sinter_f64, name, totals_[SINTER_AT(f, name)])                             \
    SINTER_IF_COMPLEX_##trait(SINTER_STAND_IN(sinter_f64, name##_im, totals_[SINTER_AT(f, name##_im)]))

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

/* T_f_values, T_f_state and T_f_hook, for one element type T. The functor's names are in an inner
   block, so they may hide the vocabulary's and math.h's. */
#define SINTER_BEGIN_PRE(T, f, ...)                                                            \
    SINTER_VALUES_TYPE(T, f, __VA_ARGS__)                                                      \
    typedef struct {                                                                           \
        char first_; SINTER_NAMES(0STATE, SINTER_STATE_FIELD, T, __VA_ARGS__)                   \
    } T##_##f##_state;                                                                         \
    SINTER_INLINE void T##_##f##_hook(sinter_hook hook_, SINTER_UNUSED const T *scalars_,      \
                                      T##_##f##_values *values_, SINTER_UNUSED int64_t index_, \
                                      T##_##f##_state *state_, SINTER_UNUSED sinter_term *terms_) { \
        SINTER_VOCABULARY(T)                                                                   \
        T##_##f##_state *const site = state_;                                                  \
        if (hook_ == SINTER_HOOK_PRE)                                                          \
            *site = SINTER_BLANK(T##_##f##_state);                                             \
        { SINTER_SCALAR_MATH {                                                                 \
            SINTER_NAMES(0SCALAR, SINTER_BIND_SCALAR, f, __VA_ARGS__)                           \
            SINTER_NAMES(0RESULT, SINTER_BIND_TERM, f, __VA_ARGS__)                             \
            SINTER_NAMES(0HIDDEN, SINTER_BIND_TERM, f, __VA_ARGS__)                             \
            if (hook_ == SINTER_HOOK_PRE) {
#define SINTER_BEGIN_OP(T, f, ...)                                                             \
            ; } if (hook_ == SINTER_HOOK_OP) {                                                 \
                SINTER_NAMES(0INDEX, SINTER_BIND_INDEX, f, __VA_ARGS__)                         \
                SINTER_VECTORS(SINTER_BIND_FOR_OP, T, f, __VA_ARGS__)
#define SINTER_BEGIN_POST(T, f, ...) ; } if (hook_ == SINTER_HOOK_POST) {
#define SINTER_END_HOOKS ; } } } }

/* `control` is for Sinter's own solvers. */
#define SINTER_BEGIN_FINISH(T, f, ...)                                                         \
    SINTER_INLINE void sinter_##f##_finish(SINTER_UNUSED double *totals_,                      \
                                           SINTER_UNUSED double sites,                         \
                                           SINTER_UNUSED void *control) {                      \
        SINTER_C_MATH                                                                          \
        { SINTER_SCALAR_MATH {                                                                 \
            SINTER_NAMES(0RESULT, SINTER_BIND_TOTAL, f, __VA_ARGS__)                            \
            SINTER_NAMES(0HIDDEN, SINTER_BIND_TOTAL, f, __VA_ARGS__)
#define SINTER_END_FINISH ; } } }

#define SINTER_SITE_HOOKS(T, f, ...)                                                           \
    SINTER_BEGIN_PRE(T, f, __VA_ARGS__) SINTER_TEXT(0PRE, __VA_ARGS__)                          \
    SINTER_BEGIN_OP(T, f, __VA_ARGS__) SINTER_TEXT(0STEP, __VA_ARGS__)                          \
    SINTER_BEGIN_POST(T, f, ~) SINTER_TEXT(0POST, __VA_ARGS__) SINTER_END_HOOKS

/* All but the finish hook. */
#define SINTER_ELEMENT_HOOKS(f, ...)                                                           \
    SINTER_FUNCTOR_CONSTANTS(f, __VA_ARGS__) SINTER_ROW_CONSTANTS(f, __VA_ARGS__)              \
    SINTER_EACH_ELEMENT(SINTER_FOR_TYPE, SINTER_IF_ROWS(__VA_ARGS__)(SINTER_ROW_HOOK, SINTER_SITE_HOOKS), \
                        SINTER_DROP, f, __VA_ARGS__)

#define SINTER_FUNCTOR_HOOKS(f, ...)                                                           \
    SINTER_ELEMENT_HOOKS(f, __VA_ARGS__)                                                       \
    SINTER_BEGIN_FINISH(~, f, __VA_ARGS__) SINTER_TEXT(0FINISH, __VA_ARGS__) SINTER_END_FINISH

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
