/* Puts a functor's own names in scope, as variables, for its statements. */
#ifndef SINTER_FUNCTOR_BINDINGS_H
#define SINTER_FUNCTOR_BINDINGS_H

#include <sinter/functor/scalar_math.h>
#include <sinter/functor/signature.h>
#include <sinter/functor/vocabulary.h>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* A variable whose value reaches `place` however its block is left, by `return` too. */
#ifdef __cplusplus
#define SINTER_STAND_IN(T, name, place) SINTER_UNUSED T &name = place;
#define SINTER_BLANK(type) type()
#else
#define SINTER_WRITE_BACK(T, unused)                                                           \
    typedef struct { const T *from; T *to; } T##_write_back;                                   \
    SINTER_INLINE void T##_do_write_back(const T##_write_back *link) { *link->to = *link->from; }
SINTER_EACH_ELEMENT(SINTER_WRITE_BACK, ~)
SINTER_EACH_INTEGER(SINTER_WRITE_BACK, ~)
#define SINTER_STAND_IN(T, name, place)                                                        \
    T name = place;                                                                            \
    SINTER_UNUSED __attribute__((cleanup(T##_do_write_back))) const T##_write_back name##_link_ = \
        {&name, &place};
#define SINTER_BLANK(type) (type){0}
#endif

/* T_f_values holds the variables of one element, and of its row. */
#define SINTER_VALUE_FIELD(T, f, trait, type, name) SINTER_VALUE_##type(T) name;
#define SINTER_VALUES_TYPE(T, f, ...) \
    typedef struct { char first_; SINTER_VARIABLES(SINTER_VALUE_FIELD, T, f, __VA_ARGS__) } T##_##f##_values;

#define SINTER_BIND_SCALAR(f, trait, name) SINTER_UNUSED const element name = scalars_[SINTER_AT(f, name)];
#define SINTER_BIND_INDEX(f, trait, name) SINTER_UNUSED const int64_t name = index_;

#define SINTER_BIND_CONSTANT(T, f, trait, type, name) \
    SINTER_UNUSED const SINTER_VALUE_##type(T) name = values_->name;
#define SINTER_BIND_VARIABLE(T, f, trait, type, name) SINTER_BIND_AS(SINTER_VALUE_##type(T), name)
#define SINTER_BIND_AS(T, name) SINTER_STAND_IN(T, name, values_->name)

/* An op may assign what its element writes. A row_op may assign what its row writes, and sees no
   element. */
#define SINTER_BINDER(trait) SINTER_IF_WRITTEN_##trait(SINTER_BIND_VARIABLE, SINTER_BIND_CONSTANT)
#define SINTER_BIND_FOR_OP(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_BIND_CONSTANT, SINTER_BINDER(trait))(T, f, trait, __VA_ARGS__)
#define SINTER_BIND_FOR_ROW_OP(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_BINDER(trait), SINTER_DROP)(T, f, trait, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
