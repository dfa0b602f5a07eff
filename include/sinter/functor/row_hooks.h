/* Turns a row functor's steps into one inline function, which runs the step of a given number.

   It has a block for each kind of step, with the names that this kind may use. Each block declares
   a total where its step stands, so only later steps can name it. */
#ifndef SINTER_FUNCTOR_ROW_HOOKS_H
#define SINTER_FUNCTOR_ROW_HOOKS_H

#include <sinter/functor/bindings.h>
#include <sinter/functor/row_signature.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

#define SINTER_BIND_ROW_TOTAL(f, place, name, value) SINTER_UNUSED const real_ name = totals_[SINTER_AT(f, name)];
#define SINTER_BIND_ROW_TOTALS(f, trait, ...) SINTER_EACH_TOTAL(SINTER_BIND_ROW_TOTAL, f, trait, __VA_ARGS__)
#define SINTER_GIVE_TERM(f, place, name, value) terms_[place] = (real_)(value);
#define SINTER_STATEMENTS(number, ...) if (step_ == number) { __VA_ARGS__; }
#define SINTER_GIVE_TERMS(number, ...) if (step_ == number) { SINTER_PAIRS(SINTER_GIVE_TERM, ~, __VA_ARGS__) }
#define SINTER_IS_OP_0OP SINTER_SAY_YES()
#define SINTER_IS_ROW_OP_0ROW_OP SINTER_SAY_YES()

#define SINTER_AMONG_OPS(f, trait, number, ...)                                                \
    SINTER_IF_ANY(SINTER_IS_OP_##trait)(SINTER_STATEMENTS, SINTER_DROP)(number, __VA_ARGS__)   \
    SINTER_BIND_ROW_TOTALS(f, trait, __VA_ARGS__)
#define SINTER_AMONG_TERMS(f, trait, number, ...)                                              \
    SINTER_IF_TOTALS_##trait(SINTER_GIVE_TERMS, SINTER_DROP)(number, __VA_ARGS__)              \
    SINTER_BIND_ROW_TOTALS(f, trait, __VA_ARGS__)
#define SINTER_AMONG_ROW_OPS(f, trait, number, ...)                                            \
    SINTER_IF_ANY(SINTER_IS_ROW_OP_##trait)(SINTER_STATEMENTS, SINTER_DROP)(number, __VA_ARGS__) \
    SINTER_BIND_ROW_TOTALS(f, trait, __VA_ARGS__)

/* The three blocks' statements. */
#define SINTER_OPS(f, ...) SINTER_CLAUSES_OF(0STEP, SINTER_AMONG_OPS, f, __VA_ARGS__)
#define SINTER_TERMS(f, ...) SINTER_CLAUSES_OF(0STEP, SINTER_AMONG_TERMS, f, __VA_ARGS__)
#define SINTER_ROW_OPS(f, ...) SINTER_CLAUSES_OF(0STEP, SINTER_AMONG_ROW_OPS, f, __VA_ARGS__)

/* T_f_values and T_f_hook, for one element type T. */
#define SINTER_BEGIN_OPS(T, f, ...)                                                            \
    SINTER_VALUES_TYPE(T, f, __VA_ARGS__)                                                      \
    SINTER_INLINE void T##_##f##_hook(                                                         \
        SINTER_UNUSED int step_, SINTER_UNUSED const T *scalars_,                              \
        SINTER_UNUSED const T##_real *totals_, T##_##f##_values *values_,                      \
        SINTER_UNUSED T##_real *terms_, int64_t row, int64_t column, int64_t columns) {        \
        SINTER_VOCABULARY(T)                                                                   \
        typedef T##_real real_ SINTER_UNUSED;                                                  \
        SINTER_UNUSED const int64_t index_ = row * columns + column;                           \
        { SINTER_SCALAR_MATH {                                                                 \
            SINTER_NAMES(0SCALAR, SINTER_BIND_SCALAR, f, __VA_ARGS__)                           \
            {   SINTER_NAMES(0INDEX, SINTER_BIND_INDEX, f, __VA_ARGS__)                         \
                SINTER_VARIABLES(SINTER_BIND_FOR_OP, T, f, __VA_ARGS__)
#define SINTER_BEGIN_TERMS(T, f, ...)                                                          \
            } { SINTER_NAMES(0INDEX, SINTER_BIND_INDEX, f, __VA_ARGS__)                         \
                SINTER_VARIABLES(SINTER_BIND_CONSTANT, T, f, __VA_ARGS__)
#define SINTER_BEGIN_ROW_OPS(T, f, ...)                                                        \
            } { SINTER_VARIABLES(SINTER_BIND_FOR_ROW_OP, T, f, __VA_ARGS__)
#define SINTER_END_ROW_HOOK } } } }

#define SINTER_ROW_HOOK(T, f, ...)                                                             \
    SINTER_BEGIN_OPS(T, f, __VA_ARGS__) SINTER_OPS(f, __VA_ARGS__)                             \
    SINTER_BEGIN_TERMS(T, f, __VA_ARGS__) SINTER_TERMS(f, __VA_ARGS__)                         \
    SINTER_BEGIN_ROW_OPS(T, f, __VA_ARGS__) SINTER_ROW_OPS(f, __VA_ARGS__) SINTER_END_ROW_HOOK

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
