/* What follows from a row functor's clauses, beside its sinter_signature. */
#ifndef SINTER_FUNCTOR_ROW_SIGNATURE_H
#define SINTER_FUNCTOR_ROW_SIGNATURE_H

#include <sinter/functor/signature.h>

enum {
    SINTER_MAX_STEPS = 24,
    SINTER_MAX_VARIABLES = SINTER_MAX_VECTORS + 8, /* the vectors, and then the kept names */
    SINTER_MAX_TOTALS = 8,
    SINTER_MAX_STEP_TOTALS = 4
};

/* The first three find totals, and have the numbers of sinter_combine. */
typedef enum sinter_step_kind {
    SINTER_STEP_0SUM,
    SINTER_STEP_0MINIMUM,
    SINTER_STEP_0MAXIMUM,
    SINTER_STEP_0OP,
    SINTER_STEP_0ROW_OP
} sinter_step_kind;

/* The hook knows it by its number. Its totals follow those of the steps before it. */
typedef struct sinter_step {
    unsigned char number, kind, totals;
} sinter_step;

/* In a mask, bit i speaks of variable i. */
typedef struct sinter_row_signature {
    int is_row_functor, variables, totals, step_count;
    unsigned row_mask, column_mask;
    sinter_step steps[SINTER_MAX_STEPS + 1];
} sinter_row_signature;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

#define SINTER_IF_TOTALS_0SUM     SINTER_YES
#define SINTER_IF_TOTALS_0MINIMUM SINTER_YES
#define SINTER_IF_TOTALS_0MAXIMUM SINTER_YES
#define SINTER_IF_TOTALS_0OP      SINTER_NO
#define SINTER_IF_TOTALS_0ROW_OP  SINTER_NO

/* M(f, place, name, value) for each total of a step. */
#define SINTER_EACH_TOTAL(M, f, trait, ...) SINTER_IF_TOTALS_##trait(SINTER_PAIRS, SINTER_DROP)(M, f, __VA_ARGS__)
#define SINTER_TOTALS_OF(trait, ...) (0 SINTER_EACH_TOTAL(SINTER_PLUS_ONE, ~, trait, __VA_ARGS__))
#define SINTER_TOTAL_POSITION(f, place, name, value) SINTER_AT(f, name),
#define SINTER_TOTAL_POSITIONS(f, trait, number, ...) SINTER_EACH_TOTAL(SINTER_TOTAL_POSITION, f, trait, __VA_ARGS__)

#define SINTER_ROW_BIT(T, f, trait, type, name) SINTER_BIT_IF(SINTER_IF_PER_ROW_##trait, f, name)
#define SINTER_COLUMN_BIT(T, f, trait, type, name) SINTER_BIT_IF(SINTER_IF_PER_COLUMN(trait), f, name)
#define SINTER_LACKS(group, ...) SINTER_IF_HAS(group, __VA_ARGS__)(0, 1)

#define SINTER_ROW_CONSTANTS(f, ...)                                                           \
    enum { SINTER_CLAUSES_OF(0STEP, SINTER_TOTAL_POSITIONS, f, __VA_ARGS__) sinter_##f##_totals }; \
    enum {                                                                                     \
        sinter_##f##_is_row_functor = SINTER_IF_ROWS(__VA_ARGS__)(1, 0),                       \
        sinter_##f##_steps = 0 SINTER_CLAUSES_OF(0STEP, SINTER_PLUS_ONE, f, __VA_ARGS__),       \
        sinter_##f##_row_mask = 0 SINTER_VARIABLES(SINTER_ROW_BIT, ~, f, __VA_ARGS__),          \
        sinter_##f##_column_mask = 0 SINTER_VECTORS(SINTER_COLUMN_BIT, ~, f, __VA_ARGS__)       \
    };                                                                                         \
    SINTER_IF_ROWS(__VA_ARGS__)(SINTER_ROW_RULES, SINTER_DROP)(f, __VA_ARGS__)

#define SINTER_ROW_RULES(f, ...)                                                               \
    SINTER_DEMAND(f, is_a_row_functor_so_it_takes_row_sum_row_min_and_row_max_but_no_sums_minima_or_maxima, \
                  sinter_##f##_accumulators == 0)                                              \
    SINTER_DEMAND(f, is_a_row_functor_so_it_takes_keeps_and_row_op_but_no_sites_state_pre_post_or_finish, \
                  SINTER_LACKS(0SITE, __VA_ARGS__) & SINTER_LACKS(0STATE, __VA_ARGS__) &        \
                  SINTER_LACKS(0PRE, __VA_ARGS__) & SINTER_LACKS(0POST, __VA_ARGS__) &          \
                  SINTER_LACKS(0FINISH, __VA_ARGS__))                                           \
    SINTER_DEMAND(f, is_a_row_functor_so_it_needs_a_vector_in_reads_updates_or_writes,         \
                  ((1 << sinter_##f##_vectors) - 1) & ~(sinter_##f##_row_mask | sinter_##f##_column_mask)) \
    SINTER_DEMAND(f, may_have_at_most_8_kept_names_and_8_totals,                               \
                  +sinter_##f##_variables - +sinter_##f##_vectors <= +SINTER_MAX_VARIABLES - +SINTER_MAX_VECTORS && \
                  +sinter_##f##_totals <= +SINTER_MAX_TOTALS)

/* An initializer for sinter_row_signature. */
#define SINTER_STEP_ENTRY(f, trait, number, ...) {number, SINTER_STEP_##trait, SINTER_TOTALS_OF(trait, __VA_ARGS__)},
#define SINTER_ROW_SIGNATURE(f, ...)                                                           \
    {sinter_##f##_is_row_functor, sinter_##f##_variables, sinter_##f##_totals, sinter_##f##_steps, \
     sinter_##f##_row_mask, sinter_##f##_column_mask,                                          \
     {SINTER_CLAUSES_OF(0STEP, SINTER_STEP_ENTRY, f, __VA_ARGS__) {0, 0, 0}}}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
