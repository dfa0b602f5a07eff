/* A functor's clauses, as the preprocessor sees them. sinter/functor.h says what they mean. */
#ifndef SINTER_FUNCTOR_CLAUSES_H
#define SINTER_FUNCTOR_CLAUSES_H

#include <sinter/functor/walk.h>

// clang-format off

/* Each clause becomes: group, trait, arguments. The first two begin with a digit, so that no macro of
   the program's, such as READ, can replace them. */
#define SINTER_CLAUSE_types(...)        0TYPE,   ~,            __VA_ARGS__
#define SINTER_CLAUSE_sites(...)        0SITE,   ~,            __VA_ARGS__
#define SINTER_CLAUSE_index(...)        0INDEX,  ~,            __VA_ARGS__
#define SINTER_CLAUSE_scalars(...)      0SCALAR, ~,            __VA_ARGS__
#define SINTER_CLAUSE_reads(...)        0VECTOR, 0READ,        __VA_ARGS__
#define SINTER_CLAUSE_updates(...)      0VECTOR, 0UPDATE,      __VA_ARGS__
#define SINTER_CLAUSE_writes(...)       0VECTOR, 0WRITE,       __VA_ARGS__
#define SINTER_CLAUSE_column_reads(...) 0VECTOR, 0COLUMN_READ, __VA_ARGS__
#define SINTER_CLAUSE_row_reads(...)    0VECTOR, 0ROW_READ,    __VA_ARGS__
#define SINTER_CLAUSE_row_writes(...)   0VECTOR, 0ROW_WRITE,   __VA_ARGS__
#define SINTER_CLAUSE_keeps(...)        0KEEP,   0WRITE,       __VA_ARGS__
#define SINTER_CLAUSE_row_keeps(...)    0KEEP,   0ROW_WRITE,   __VA_ARGS__
#define SINTER_CLAUSE_sums(...)         0RESULT, 0SUM,         __VA_ARGS__
#define SINTER_CLAUSE_complex_sums(...) 0RESULT, 0COMPLEX,     __VA_ARGS__
#define SINTER_CLAUSE_minima(...)       0RESULT, 0MINIMUM,     __VA_ARGS__
#define SINTER_CLAUSE_maxima(...)       0RESULT, 0MAXIMUM,     __VA_ARGS__
#define SINTER_CLAUSE_hidden_sums(...)  0HIDDEN, 0SUM,         __VA_ARGS__
#define SINTER_CLAUSE_state(...)        0STATE,  ~,            __VA_ARGS__
#define SINTER_CLAUSE_pre(...)          0PRE,    ~,            __VA_ARGS__
#define SINTER_CLAUSE_op(...)           0STEP,   0OP,          __VA_ARGS__
#define SINTER_CLAUSE_row_op(...)       0STEP,   0ROW_OP,      __VA_ARGS__
#define SINTER_CLAUSE_row_sum(...)      0STEP,   0SUM,         __VA_ARGS__
#define SINTER_CLAUSE_row_min(...)      0STEP,   0MINIMUM,     __VA_ARGS__
#define SINTER_CLAUSE_row_max(...)      0STEP,   0MAXIMUM,     __VA_ARGS__
#define SINTER_CLAUSE_post(...)         0POST,   ~,            __VA_ARGS__
#define SINTER_CLAUSE_finish(...)       0FINISH, ~,            __VA_ARGS__

/* A matching pair of groups expands to two arguments, which moves SINTER_APPLY into second place. */
#define SINTER_SAME_0TYPE_0TYPE     ~, SINTER_APPLY
#define SINTER_SAME_0SITE_0SITE     ~, SINTER_APPLY
#define SINTER_SAME_0INDEX_0INDEX   ~, SINTER_APPLY
#define SINTER_SAME_0SCALAR_0SCALAR ~, SINTER_APPLY
#define SINTER_SAME_0VECTOR_0VECTOR ~, SINTER_APPLY
#define SINTER_SAME_0KEEP_0KEEP     ~, SINTER_APPLY
#define SINTER_SAME_0RESULT_0RESULT ~, SINTER_APPLY
#define SINTER_SAME_0HIDDEN_0HIDDEN ~, SINTER_APPLY
#define SINTER_SAME_0STATE_0STATE   ~, SINTER_APPLY
#define SINTER_SAME_0PRE_0PRE       ~, SINTER_APPLY
#define SINTER_SAME_0STEP_0STEP     ~, SINTER_APPLY
#define SINTER_SAME_0POST_0POST     ~, SINTER_APPLY
#define SINTER_SAME_0FINISH_0FINISH ~, SINTER_APPLY

#define SINTER_VISIT(job, number, clause) SINTER_VISIT_(SINTER_OPEN job, number, SINTER_CLAUSE_##clause)
#define SINTER_VISIT_(...) SINTER_CLAUSE_MUST_BE_KNOWN(__VA_ARGS__)
/* A misspelt clause leaves this too few arguments, and the compiler then prints its name. */
#define SINTER_CLAUSE_MUST_BE_KNOWN(wanted, each, M, f, number, group, trait, ...) \
    SINTER_SECOND(SINTER_SAME_##wanted##_##group, SINTER_DROP, ~)(each, M, f, trait, number, __VA_ARGS__)

/* M(f, trait, name) for each name in the clauses of `group`, in order. */
#define SINTER_NAMES(group, M, f, ...) SINTER_WALK((group, SINTER_LIST, M, f), __VA_ARGS__)

/* M(f, trait, number, arguments) for each clause of `group`. */
#define SINTER_CLAUSES_OF(group, M, f, ...) SINTER_WALK((group, SINTER_ONE_CLAUSE, M, f), __VA_ARGS__)
#define SINTER_ONE_CLAUSE(M, ...) M(__VA_ARGS__)

/* The text of the clauses of `group`. */
#define SINTER_TEXT(group, ...) SINTER_CLAUSES_OF(group, SINTER_ARGUMENTS_OF, ~, __VA_ARGS__)
#define SINTER_ARGUMENTS_OF(f, trait, number, ...) __VA_ARGS__

/* M(T, f, trait, type, name) for each vector. The type of `(I8) q` is 0I8, and that of `x` 0SAME. */
#define SINTER_VECTORS(M, T, f, ...) SINTER_NAMES(0VECTOR, SINTER_ONE_VECTOR, (M, T, f), __VA_ARGS__)
#define SINTER_ONE_VECTOR(MTf, trait, vector) \
    SINTER_ONE_VECTOR_(SINTER_OPEN MTf, trait, SINTER_SECOND(SINTER_PEEK vector, SINTER_UNTYPED, ~)(vector))
#define SINTER_ONE_VECTOR_(...) SINTER_WITH_VECTOR(__VA_ARGS__)
#define SINTER_WITH_VECTOR(M, T, f, trait, type, name) M(T, f, trait, type, name)
#define SINTER_PEEK(type) ~, SINTER_TYPED,
#define SINTER_UNTYPED(name) 0SAME, name
#define SINTER_TYPED(vector) SINTER_UNCAST vector
#define SINTER_UNCAST(type) 0##type,

/* The same for the vectors and then the kept names, which together are the functor's variables. */
#define SINTER_VARIABLES(M, T, f, ...) \
    SINTER_VECTORS(M, T, f, __VA_ARGS__) SINTER_NAMES(0KEEP, SINTER_ONE_VECTOR, (M, T, f), __VA_ARGS__)

/* What a variable's trait says of it. */
#define SINTER_IF_READ_0READ              SINTER_YES
#define SINTER_IF_READ_0UPDATE            SINTER_YES
#define SINTER_IF_READ_0WRITE             SINTER_NO
#define SINTER_IF_READ_0COLUMN_READ       SINTER_YES
#define SINTER_IF_READ_0ROW_READ          SINTER_YES
#define SINTER_IF_READ_0ROW_WRITE         SINTER_NO
#define SINTER_IF_WRITTEN_0READ           SINTER_NO
#define SINTER_IF_WRITTEN_0UPDATE         SINTER_YES
#define SINTER_IF_WRITTEN_0WRITE          SINTER_YES
#define SINTER_IF_WRITTEN_0COLUMN_READ    SINTER_NO
#define SINTER_IF_WRITTEN_0ROW_READ       SINTER_NO
#define SINTER_IF_WRITTEN_0ROW_WRITE      SINTER_YES
#define SINTER_IF_PER_ROW_0READ           SINTER_NO
#define SINTER_IF_PER_ROW_0UPDATE         SINTER_NO
#define SINTER_IF_PER_ROW_0WRITE          SINTER_NO
#define SINTER_IF_PER_ROW_0COLUMN_READ    SINTER_NO
#define SINTER_IF_PER_ROW_0ROW_READ       SINTER_YES
#define SINTER_IF_PER_ROW_0ROW_WRITE      SINTER_YES
#define SINTER_IF_PER_COLUMN(trait) SINTER_IF_ANY(SINTER_PER_COLUMN_##trait)
#define SINTER_PER_COLUMN_0COLUMN_READ SINTER_SAY_YES()

#define SINTER_IF_HAS(group, ...) SINTER_IF_ANY(SINTER_CLAUSES_OF(group, SINTER_SAY_YES, ~, __VA_ARGS__))

/* Whether it is a row functor. */
#define SINTER_IF_ROWS(...)                                                   \
    SINTER_IF_ANY(SINTER_CLAUSES_OF(0STEP, SINTER_SAY_IF_ROWS, ~, __VA_ARGS__) \
                  SINTER_CLAUSES_OF(0VECTOR, SINTER_SAY_IF_ROWS, ~, __VA_ARGS__) \
                  SINTER_CLAUSES_OF(0KEEP, SINTER_SAY_YES, ~, __VA_ARGS__))
#define SINTER_SAY_IF_ROWS(f, trait, ...) SINTER_OF_ROWS_##trait
#define SINTER_OF_ROWS_0COLUMN_READ SINTER_SAY_YES()
#define SINTER_OF_ROWS_0ROW_READ    SINTER_SAY_YES()
#define SINTER_OF_ROWS_0ROW_WRITE   SINTER_SAY_YES()
#define SINTER_OF_ROWS_0ROW_OP      SINTER_SAY_YES()
#define SINTER_OF_ROWS_0SUM         SINTER_SAY_YES()
#define SINTER_OF_ROWS_0MINIMUM     SINTER_SAY_YES()
#define SINTER_OF_ROWS_0MAXIMUM     SINTER_SAY_YES()

/* M(f, ~, name) for each type that the functor takes, whether it names them or not. */
#define SINTER_TYPES(M, f, ...) \
    SINTER_IF_HAS(0TYPE, __VA_ARGS__)(SINTER_NAMED_TYPES, SINTER_DEFAULT_TYPES)(M, f, __VA_ARGS__)
#define SINTER_NAMED_TYPES(M, f, ...) SINTER_NAMES(0TYPE, M, f, __VA_ARGS__)
#define SINTER_DEFAULT_TYPES(M, f, ...)                                                       \
    M(f, ~, F32) SINTER_IF_ANY(SINTER_VECTORS(SINTER_SAY_IF_UNTYPED, ~, ~, __VA_ARGS__))       \
                     (SINTER_IF_ROWS(__VA_ARGS__)(SINTER_OTHER_REALS, SINTER_OTHER_TYPES), SINTER_DROP)(M, f)
#define SINTER_OTHER_REALS(M, f) M(f, ~, F16) M(f, ~, BF16) M(f, ~, F64)
#define SINTER_OTHER_TYPES(M, f) SINTER_OTHER_REALS(M, f) M(f, ~, C64) M(f, ~, C128)
#define SINTER_SAY_IF_UNTYPED(T, f, trait, type, name) SINTER_UNTYPED_##type
#define SINTER_UNTYPED_0SAME SINTER_SAY_YES()

/* then(T, f, clauses) if the functor computes in the element type T, else otherwise(T, f, clauses). */
#define SINTER_FOR_TYPE(T, then, otherwise, f, ...) \
    SINTER_IF_COMPUTES_IN(T, __VA_ARGS__)(then, otherwise)(T, f, __VA_ARGS__)
#define SINTER_IF_COMPUTES_IN(T, ...) SINTER_IF_ANY(SINTER_TYPES(SINTER_SAY_IF_COMPUTED_IN, T, __VA_ARGS__))
#define SINTER_SAY_IF_COMPUTED_IN(T, trait, name) SINTER_COMPUTES_##T##_##name
#define SINTER_COMPUTES_sinter_f32_F16   SINTER_SAY_YES()
#define SINTER_COMPUTES_sinter_f32_BF16  SINTER_SAY_YES()
#define SINTER_COMPUTES_sinter_f32_F32   SINTER_SAY_YES()
#define SINTER_COMPUTES_sinter_f64_F64   SINTER_SAY_YES()
#define SINTER_COMPUTES_sinter_c64_C64   SINTER_SAY_YES()
#define SINTER_COMPUTES_sinter_c128_C128 SINTER_SAY_YES()

// clang-format on

#endif
