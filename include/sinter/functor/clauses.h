/* Preprocessor machinery that walks a functor's clauses. sinter/functor.h says what they mean. */
#ifndef SINTER_FUNCTOR_CLAUSES_H
#define SINTER_FUNCTOR_CLAUSES_H

// clang-format off

/* Each clause becomes: group, trait, arguments. The first two begin with a digit, so that no macro of
   the program's, such as READ, can replace them. */
#define SINTER_CLAUSE_types(...)        0TYPE,   ~,        __VA_ARGS__
#define SINTER_CLAUSE_sites(...)        0SITE,   ~,        __VA_ARGS__
#define SINTER_CLAUSE_scalars(...)      0SCALAR, ~,        __VA_ARGS__
#define SINTER_CLAUSE_reads(...)        0VECTOR, 0READ,    __VA_ARGS__
#define SINTER_CLAUSE_updates(...)      0VECTOR, 0UPDATE,  __VA_ARGS__
#define SINTER_CLAUSE_writes(...)       0VECTOR, 0WRITE,   __VA_ARGS__
#define SINTER_CLAUSE_sums(...)         0RESULT, 0SUM,     __VA_ARGS__
#define SINTER_CLAUSE_complex_sums(...) 0RESULT, 0COMPLEX, __VA_ARGS__
#define SINTER_CLAUSE_minima(...)       0RESULT, 0MINIMUM, __VA_ARGS__
#define SINTER_CLAUSE_maxima(...)       0RESULT, 0MAXIMUM, __VA_ARGS__
#define SINTER_CLAUSE_hidden_sums(...)  0HIDDEN, 0SUM,     __VA_ARGS__
#define SINTER_CLAUSE_state(...)        0STATE,  ~,        __VA_ARGS__
#define SINTER_CLAUSE_pre(...)          0PRE,    ~,        __VA_ARGS__
#define SINTER_CLAUSE_op(...)           0OP,     ~,        __VA_ARGS__
#define SINTER_CLAUSE_post(...)         0POST,   ~,        __VA_ARGS__
#define SINTER_CLAUSE_finish(...)       0FINISH, ~,        __VA_ARGS__

/* A matching pair of groups expands to two arguments, which moves SINTER_APPLY into second place. */
#define SINTER_SAME_0TYPE_0TYPE     ~, SINTER_APPLY
#define SINTER_SAME_0SITE_0SITE     ~, SINTER_APPLY
#define SINTER_SAME_0SCALAR_0SCALAR ~, SINTER_APPLY
#define SINTER_SAME_0VECTOR_0VECTOR ~, SINTER_APPLY
#define SINTER_SAME_0RESULT_0RESULT ~, SINTER_APPLY
#define SINTER_SAME_0HIDDEN_0HIDDEN ~, SINTER_APPLY
#define SINTER_SAME_0STATE_0STATE   ~, SINTER_APPLY
#define SINTER_SAME_0PRE_0PRE       ~, SINTER_APPLY
#define SINTER_SAME_0OP_0OP         ~, SINTER_APPLY
#define SINTER_SAME_0POST_0POST     ~, SINTER_APPLY
#define SINTER_SAME_0FINISH_0FINISH ~, SINTER_APPLY

#define SINTER_APPLY(each, ...) each(__VA_ARGS__)
#define SINTER_DROP(...)
#define SINTER_SECOND(...) SINTER_SECOND_(__VA_ARGS__)
#define SINTER_SECOND_(first, second, ...) second
#define SINTER_JOIN(a, b) SINTER_JOIN_(a, b)
#define SINTER_JOIN_(a, b) a##b
#define SINTER_COUNT(...) \
    SINTER_COUNT_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define SINTER_COUNT_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count

/* M(functor, trait, name) for each name in the clauses of `group`, in order. */
#define SINTER_NAMES(group, M, functor, ...) \
    SINTER_JOIN(SINTER_WALK_, SINTER_COUNT(__VA_ARGS__))((group, SINTER_LIST, M, functor), __VA_ARGS__)

/* The text of the clauses of `group`. */
#define SINTER_TEXT(group, ...) \
    SINTER_JOIN(SINTER_WALK_, SINTER_COUNT(__VA_ARGS__))((group, SINTER_WHOLE, ~, ~), __VA_ARGS__)

/* These give SINTER_YES or SINTER_NO, whichever a clause first puts in second place. */
#define SINTER_YES(then, otherwise) then
#define SINTER_NO(then, otherwise) otherwise
#define SINTER_SAY_YES(f, trait, name) ~, SINTER_YES,
#define SINTER_SAY_NO(f, trait, name) ~, SINTER_NO,
#define SINTER_SAY_IF_NAMED(T, trait, name) SINTER_NAMED_##T##_##name
#define SINTER_NAMED_sinter_f32_F32   ~, SINTER_YES,
#define SINTER_NAMED_sinter_f64_F64   ~, SINTER_YES,
#define SINTER_NAMED_sinter_c64_C64   ~, SINTER_YES,
#define SINTER_NAMED_sinter_c128_C128 ~, SINTER_YES,
#define SINTER_IF_RESULTS(...) \
    SINTER_SECOND(SINTER_NAMES(0RESULT, SINTER_SAY_YES, ~, __VA_ARGS__) ~, SINTER_NO, ~)
#define SINTER_IF_TYPE(T, ...)                                            \
    SINTER_SECOND(SINTER_NAMES(0TYPE, SINTER_SAY_IF_NAMED, T, __VA_ARGS__) \
                  SINTER_NAMES(0TYPE, SINTER_SAY_NO, ~, __VA_ARGS__) ~, SINTER_YES, ~)

/* then(T, f, clauses) if the functor has element type T, else otherwise(T, f, clauses). */
#define SINTER_FOR_TYPE(T, then, otherwise, f, ...) \
    SINTER_IF_TYPE(T, __VA_ARGS__)(then, otherwise)(T, f, __VA_ARGS__)

#define SINTER_OPEN(...) __VA_ARGS__
#define SINTER_VISIT(job, clause) SINTER_VISIT_(SINTER_OPEN job, SINTER_CLAUSE_##clause)
#define SINTER_VISIT_(...) SINTER_CLAUSE_MUST_BE_KNOWN(__VA_ARGS__)
/* A misspelt clause leaves this too few arguments, and the compiler then prints its name. */
#define SINTER_CLAUSE_MUST_BE_KNOWN(wanted, each, M, functor, group, trait, ...) \
    SINTER_SECOND(SINTER_SAME_##wanted##_##group, SINTER_DROP, ~)(each, M, functor, trait, __VA_ARGS__)
#define SINTER_WHOLE(M, functor, trait, ...) __VA_ARGS__
#define SINTER_LIST(M, functor, trait, ...) \
    SINTER_JOIN(SINTER_LIST_, SINTER_COUNT(__VA_ARGS__))(M, functor, trait, __VA_ARGS__)

#define SINTER_WALK_1(job, c) SINTER_VISIT(job, c)
#define SINTER_WALK_2(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_1(job, __VA_ARGS__)
#define SINTER_WALK_3(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_2(job, __VA_ARGS__)
#define SINTER_WALK_4(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_3(job, __VA_ARGS__)
#define SINTER_WALK_5(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_4(job, __VA_ARGS__)
#define SINTER_WALK_6(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_5(job, __VA_ARGS__)
#define SINTER_WALK_7(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_6(job, __VA_ARGS__)
#define SINTER_WALK_8(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_7(job, __VA_ARGS__)
#define SINTER_WALK_9(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_8(job, __VA_ARGS__)
#define SINTER_WALK_10(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_9(job, __VA_ARGS__)
#define SINTER_WALK_11(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_10(job, __VA_ARGS__)
#define SINTER_WALK_12(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_11(job, __VA_ARGS__)
#define SINTER_WALK_13(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_12(job, __VA_ARGS__)
#define SINTER_WALK_14(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_13(job, __VA_ARGS__)
#define SINTER_WALK_15(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_14(job, __VA_ARGS__)
#define SINTER_WALK_16(job, c, ...) SINTER_VISIT(job, c) SINTER_WALK_15(job, __VA_ARGS__)

#define SINTER_LIST_1(M, f, t, name) M(f, t, name)
#define SINTER_LIST_2(M, f, t, name, ...) M(f, t, name) SINTER_LIST_1(M, f, t, __VA_ARGS__)
#define SINTER_LIST_3(M, f, t, name, ...) M(f, t, name) SINTER_LIST_2(M, f, t, __VA_ARGS__)
#define SINTER_LIST_4(M, f, t, name, ...) M(f, t, name) SINTER_LIST_3(M, f, t, __VA_ARGS__)
#define SINTER_LIST_5(M, f, t, name, ...) M(f, t, name) SINTER_LIST_4(M, f, t, __VA_ARGS__)
#define SINTER_LIST_6(M, f, t, name, ...) M(f, t, name) SINTER_LIST_5(M, f, t, __VA_ARGS__)
#define SINTER_LIST_7(M, f, t, name, ...) M(f, t, name) SINTER_LIST_6(M, f, t, __VA_ARGS__)
#define SINTER_LIST_8(M, f, t, name, ...) M(f, t, name) SINTER_LIST_7(M, f, t, __VA_ARGS__)
#define SINTER_LIST_9(M, f, t, name, ...) M(f, t, name) SINTER_LIST_8(M, f, t, __VA_ARGS__)
#define SINTER_LIST_10(M, f, t, name, ...) M(f, t, name) SINTER_LIST_9(M, f, t, __VA_ARGS__)
#define SINTER_LIST_11(M, f, t, name, ...) M(f, t, name) SINTER_LIST_10(M, f, t, __VA_ARGS__)
#define SINTER_LIST_12(M, f, t, name, ...) M(f, t, name) SINTER_LIST_11(M, f, t, __VA_ARGS__)

// clang-format on

#endif
