/* Preprocessor machinery that walks lists. It knows no clause: clauses.h has those. */
#ifndef SINTER_FUNCTOR_WALK_H
#define SINTER_FUNCTOR_WALK_H

// clang-format off

#define SINTER_APPLY(each, ...) each(__VA_ARGS__)
#define SINTER_DROP(...)
#define SINTER_OPEN(...) __VA_ARGS__
#define SINTER_SECOND(...) SINTER_SECOND_(__VA_ARGS__)
#define SINTER_SECOND_(first, second, ...) second
#define SINTER_JOIN(a, b) SINTER_JOIN_(a, b)
#define SINTER_JOIN_(a, b) a##b
#define SINTER_COUNT(...)                                                                         \
    SINTER_COUNT_(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, \
                  6, 5, 4, 3, 2, 1, ~)
#define SINTER_COUNT_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, \
                      count, ...) count

/* A condition is SINTER_YES or SINTER_NO. SINTER_IF_ANY gives the former if anything in its
   argument has said so, which puts that in second place. */
#define SINTER_YES(then, otherwise) then
#define SINTER_NO(then, otherwise) otherwise
#define SINTER_SAY_YES(...) ~, SINTER_YES,
#define SINTER_IF_ANY(...) SINTER_SECOND(__VA_ARGS__ ~, SINTER_NO, ~)

/* SINTER_VISIT(job, number, clause) for each clause. The numbers count down to 1. */
#define SINTER_WALK(job, ...) SINTER_JOIN(SINTER_WALK_, SINTER_COUNT(__VA_ARGS__))(job, __VA_ARGS__)
#define SINTER_WALK_1(job, c) SINTER_VISIT(job, 1, c)
#define SINTER_WALK_2(job, c, ...) SINTER_VISIT(job, 2, c) SINTER_WALK_1(job, __VA_ARGS__)
#define SINTER_WALK_3(job, c, ...) SINTER_VISIT(job, 3, c) SINTER_WALK_2(job, __VA_ARGS__)
#define SINTER_WALK_4(job, c, ...) SINTER_VISIT(job, 4, c) SINTER_WALK_3(job, __VA_ARGS__)
#define SINTER_WALK_5(job, c, ...) SINTER_VISIT(job, 5, c) SINTER_WALK_4(job, __VA_ARGS__)
#define SINTER_WALK_6(job, c, ...) SINTER_VISIT(job, 6, c) SINTER_WALK_5(job, __VA_ARGS__)
#define SINTER_WALK_7(job, c, ...) SINTER_VISIT(job, 7, c) SINTER_WALK_6(job, __VA_ARGS__)
#define SINTER_WALK_8(job, c, ...) SINTER_VISIT(job, 8, c) SINTER_WALK_7(job, __VA_ARGS__)
#define SINTER_WALK_9(job, c, ...) SINTER_VISIT(job, 9, c) SINTER_WALK_8(job, __VA_ARGS__)
#define SINTER_WALK_10(job, c, ...) SINTER_VISIT(job, 10, c) SINTER_WALK_9(job, __VA_ARGS__)
#define SINTER_WALK_11(job, c, ...) SINTER_VISIT(job, 11, c) SINTER_WALK_10(job, __VA_ARGS__)
#define SINTER_WALK_12(job, c, ...) SINTER_VISIT(job, 12, c) SINTER_WALK_11(job, __VA_ARGS__)
#define SINTER_WALK_13(job, c, ...) SINTER_VISIT(job, 13, c) SINTER_WALK_12(job, __VA_ARGS__)
#define SINTER_WALK_14(job, c, ...) SINTER_VISIT(job, 14, c) SINTER_WALK_13(job, __VA_ARGS__)
#define SINTER_WALK_15(job, c, ...) SINTER_VISIT(job, 15, c) SINTER_WALK_14(job, __VA_ARGS__)
#define SINTER_WALK_16(job, c, ...) SINTER_VISIT(job, 16, c) SINTER_WALK_15(job, __VA_ARGS__)
#define SINTER_WALK_17(job, c, ...) SINTER_VISIT(job, 17, c) SINTER_WALK_16(job, __VA_ARGS__)
#define SINTER_WALK_18(job, c, ...) SINTER_VISIT(job, 18, c) SINTER_WALK_17(job, __VA_ARGS__)
#define SINTER_WALK_19(job, c, ...) SINTER_VISIT(job, 19, c) SINTER_WALK_18(job, __VA_ARGS__)
#define SINTER_WALK_20(job, c, ...) SINTER_VISIT(job, 20, c) SINTER_WALK_19(job, __VA_ARGS__)
#define SINTER_WALK_21(job, c, ...) SINTER_VISIT(job, 21, c) SINTER_WALK_20(job, __VA_ARGS__)
#define SINTER_WALK_22(job, c, ...) SINTER_VISIT(job, 22, c) SINTER_WALK_21(job, __VA_ARGS__)
#define SINTER_WALK_23(job, c, ...) SINTER_VISIT(job, 23, c) SINTER_WALK_22(job, __VA_ARGS__)
#define SINTER_WALK_24(job, c, ...) SINTER_VISIT(job, 24, c) SINTER_WALK_23(job, __VA_ARGS__)

/* M(f, trait, name) for each name. */
#define SINTER_LIST(M, f, trait, number, ...) \
    SINTER_JOIN(SINTER_LIST_, SINTER_COUNT(__VA_ARGS__))(M, f, trait, __VA_ARGS__)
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

/* M(f, place, name, value) for each pair. Any other count leaves a name that the compiler prints. */
#define SINTER_PAIRS(M, f, ...) \
    SINTER_JOIN(SINTER_NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE_, SINTER_COUNT(__VA_ARGS__))(M, f, __VA_ARGS__)
#define SINTER_NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE_2(M, f, a, A) M(f, 0, a, A)
#define SINTER_NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE_4(M, f, a, A, b, B) M(f, 0, a, A) M(f, 1, b, B)
#define SINTER_NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE_6(M, f, a, A, b, B, c, C) \
    M(f, 0, a, A) M(f, 1, b, B) M(f, 2, c, C)
#define SINTER_NEEDS_1_TO_4_NAMES_EACH_WITH_A_VALUE_8(M, f, a, A, b, B, c, C, d, D) \
    M(f, 0, a, A) M(f, 1, b, B) M(f, 2, c, C) M(f, 3, d, D)

// clang-format on

#endif
