/* The CPU loop of a row functor. One call makes a pass over adjacent columns of a row. A pass is a
   row_op alone, or else as many ops as stand together and the step that finds totals after them. */
#ifndef SINTER_FUNCTOR_ROW_LOOP_H
#define SINTER_FUNCTOR_ROW_LOOP_H

#include <sinter/functor/float_bits.h>
#include <sinter/functor/loop_access.h>

/* Masks of a functor's steps, by their numbers, which count down. */
typedef struct sinter_step_masks {
    unsigned all, ops, row_ops;
} sinter_step_masks;

/* The steps of the pass that ends with this one, or none if the pass goes on. */
SINTER_INLINE unsigned sinter_pass_ending_at(sinter_step_masks steps, int number) {
    const unsigned own = 1U << number, later = steps.all & (own - 1);
    const bool row_op_is_next = (later & steps.row_ops) >= (later & ~steps.row_ops);
    if (own & steps.row_ops)
        return own;
    if (own & steps.ops && !row_op_is_next)
        return 0;
    const unsigned earlier_ends = steps.all & ~steps.ops & -(2 * own);
    return steps.all & -own & ((earlier_ends & -earlier_ends) - 1);
}

/* A pass goes strip by strip, so that its fetches are spread over its arithmetic. */
enum { SINTER_STRIP = 4 * SINTER_TERMS_PADDING };

SINTER_INLINE void sinter_fetch_upcoming(const sinter_row_chunk *chunk, int64_t start,
                                         int64_t end) {
    enum { CACHE_LINE = 64 };
    for (int u = 0; u < chunk->upcoming_count; ++u) {
        const int64_t bytes = chunk->upcoming[u].element_bytes;
        for (int64_t at = start * bytes; at < end * bytes; at += CACHE_LINE)
            __builtin_prefetch(chunk->upcoming[u].first + at);
    }
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types

/* A loop finds an extreme among integer keys, which vectorizes. Flipping the magnitudes of the
   numbers with the wrong sign puts all in order, and the offset wraps those NaNs around to the top.
   It is hidden from gcc, which would foresee the outcome for some terms, and then not vectorize. */
#define SINTER_KEYS(T, R, Key, Bits)                                                             \
    typedef Key T##_key;                                                                         \
    SINTER_INLINE Bits T##_flipped(Bits bits) {                                                  \
        return bits ^ ((Bits)((Key)bits >> (8 * sizeof bits - 1)) & ~R##_bits(-(R)0));           \
    }                                                                                            \
    SINTER_INLINE Key T##_key_offset(void) {                                                     \
        Key offset = (Key)~R##_bits(-R##_infinity());                                            \
        __asm__("" : "+r"(offset));                                                              \
        return offset;                                                                           \
    }                                                                                            \
    SINTER_INLINE Key T##_key_of(R term, bool is_minimum, Key offset) {                          \
        return (Key)(T##_flipped(R##_bits(is_minimum ? -term : term)) - (Bits)offset);           \
    }                                                                                            \
    SINTER_INLINE R T##_of_key(Key key, bool is_minimum, Key offset) {                           \
        const R term = R##_of_bits(T##_flipped((Bits)key + (Bits)offset));                       \
        return is_minimum ? -term : term;                                                        \
    }                                                                                            \
    SINTER_INLINE void T##_add_quads(R *terms, int64_t count, R *sums) {                         \
        const int64_t padded = (count + SINTER_TERMS_PADDING - 1) & -SINTER_TERMS_PADDING;       \
        for (int64_t i = count; i < padded; ++i)                                                 \
            terms[i] = 0;                                                                        \
        SINTER_INDEPENDENT for (int64_t q = 0; q < padded / 4; ++q)                              \
            sums[q] = (terms[4 * q] + terms[4 * q + 1]) + (terms[4 * q + 2] + terms[4 * q + 3]); \
    }
SINTER_KEYS(sinter_f32, sinter_f32, int32_t, uint32_t)
SINTER_KEYS(sinter_f64, sinter_f64, int64_t, uint64_t)
SINTER_KEYS(sinter_c64, sinter_f32, int32_t, uint32_t)
SINTER_KEYS(sinter_c128, sinter_f64, int64_t, uint64_t)

#define SINTER_LOAD_IF_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_LOAD, SINTER_DROP)(T, f, trait, __VA_ARGS__)
#define SINTER_LOAD_UNLESS_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_DROP, SINTER_LOAD)(T, f, trait, __VA_ARGS__)
#define SINTER_STORE_IF_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_STORE_IF_WRITTEN, SINTER_DROP)(T, f, trait, __VA_ARGS__)
#define SINTER_STORE_UNLESS_PER_ROW(T, f, trait, ...) \
    SINTER_IF_PER_ROW_##trait(SINTER_DROP, SINTER_STORE_IF_WRITTEN)(T, f, trait, __VA_ARGS__)

#define SINTER_STEP_BIT(f, trait, number, ...) | 1U << number
#define SINTER_STEP_BIT_IF(kind, trait, number, ...) | (SINTER_STEP_##trait == kind ? 1U << number : 0)
#define SINTER_STEPS_OF(kind, ...) 0 SINTER_CLAUSES_OF(0STEP, SINTER_STEP_BIT_IF, kind, __VA_ARGS__)

/* Each step is a call of its own, because its statements may return. */
#define SINTER_STEP_IN_PASS(hook, trait, number, ...)                                            \
    if (SINTER_STEP_##trait != SINTER_STEP_0ROW_OP && pass >> number & 1)                        \
        hook(number, scalars, totals, &values, terms, row, first + i, columns);

#define SINTER_PASS_CASE(T_f_pass, trait, number, ...)                                           \
    case number:                                                                                 \
        if (sinter_pass_ending_at(steps, number))                                                \
            T_f_pass(chunk, sinter_pass_ending_at(steps, number), steps.ops, number,             \
                     SINTER_STEP_##trait, SINTER_TOTALS_OF(trait, __VA_ARGS__));                 \
        break;

/* All of T_f_pass's parameters but the first are constants where it inlines. The last three are
   about its last step. */
#define SINTER_ROWS_LOOP(T, f, ...)                                                              \
    SINTER_INLINE void T##_##f##_pass(const sinter_row_chunk *chunk, unsigned pass, unsigned ops, \
                                      int step, sinter_step_kind kind, int term_count) {         \
        SINTER_COPY(T, scalars, sinter_##f##_scalars, chunk->scalars)                            \
        SINTER_COPY(T##_real, totals, sinter_##f##_totals, chunk->totals)                        \
        SINTER_COPY(const void *, from, sinter_##f##_variables, chunk->from)                     \
        SINTER_COPY(void *, to, sinter_##f##_variables, chunk->to)                               \
        SINTER_COPY(void *, all_terms, SINTER_MAX_STEP_TOTALS, chunk->terms)                     \
        const int64_t row = chunk->row, first = chunk->first_column, columns = chunk->columns;   \
        const int64_t count = chunk->count;                                                      \
        const int sums = kind == SINTER_STEP_0SUM ? term_count : 0, extremes = term_count - sums; \
        T##_real terms[SINTER_MAX_STEP_TOTALS] = {0, 0, 0, 0};                                   \
        const bool is_minimum = kind == SINTER_STEP_0MINIMUM;                                    \
        const T##_key offset = T##_key_offset();                                                 \
        const T##_key none = T##_key_of(-(T##_real)sinter_f64_infinity(), false, offset);        \
        T##_key best[SINTER_MAX_STEP_TOTALS] = {none, none, none, none};                         \
        T##_##f##_values values = SINTER_BLANK(T##_##f##_values);                                \
        const int64_t stride = sums > 0 || chunk->upcoming_count > 0 ? SINTER_STRIP : count;     \
        int64_t i = 0;                                                                           \
        SINTER_VARIABLES(SINTER_LOAD_IF_PER_ROW, T, f, __VA_ARGS__)                              \
        if (kind == SINTER_STEP_0ROW_OP) {                                                       \
            T##_##f##_hook(step, scalars, totals, &values, terms, row, 0, columns);              \
            SINTER_VARIABLES(SINTER_STORE_IF_PER_ROW, T, f, __VA_ARGS__)                         \
            return;                                                                              \
        }                                                                                        \
        for (int64_t start = 0; start < count; start += stride) {                                \
            const int64_t end = count - start < stride ? count : start + stride;                 \
            T##_real strip[SINTER_MAX_STEP_TOTALS][SINTER_STRIP] __attribute__((aligned(64)));   \
            sinter_fetch_upcoming(chunk, start, end);                                            \
            SINTER_INDEPENDENT for (i = start; i < end; ++i) {                                   \
                SINTER_VARIABLES(SINTER_LOAD_UNLESS_PER_ROW, T, f, __VA_ARGS__)                  \
                SINTER_CLAUSES_OF(0STEP, SINTER_STEP_IN_PASS, T##_##f##_hook, __VA_ARGS__)       \
                if (pass & ops) {                                                                \
                    SINTER_VARIABLES(SINTER_STORE_UNLESS_PER_ROW, T, f, __VA_ARGS__)             \
                }                                                                                \
                SINTER_UNROLL for (int t = 0; t < sums; ++t) strip[t][i - start] = terms[t];     \
                SINTER_UNROLL for (int t = 0; t < extremes; ++t) {                               \
                    const T##_key key = T##_key_of(terms[t], is_minimum, offset);                \
                    best[t] = key > best[t] ? key : best[t];                                     \
                }                                                                                \
            }                                                                                    \
            for (int t = 0; t < sums; ++t)                                                       \
                T##_add_quads(strip[t], end - start, (T##_real *)all_terms[t] + start / 4);      \
        }                                                                                        \
        SINTER_UNROLL for (int t = 0; t < extremes; ++t)                                         \
            *(T##_real *)all_terms[t] = T##_of_key(best[t], is_minimum, offset);                 \
    }                                                                                            \
                                                                                                 \
    SINTER_INLINE void T##_##f##_loop(void *argument) {                                          \
        const sinter_row_chunk *const chunk = (const sinter_row_chunk *)argument;                \
        const sinter_step_masks steps = {0 SINTER_CLAUSES_OF(0STEP, SINTER_STEP_BIT, f, __VA_ARGS__), \
                                         SINTER_STEPS_OF(SINTER_STEP_0OP, __VA_ARGS__),          \
                                         SINTER_STEPS_OF(SINTER_STEP_0ROW_OP, __VA_ARGS__)};     \
        switch (chunk->step) {                                                                   \
            SINTER_CLAUSES_OF(0STEP, SINTER_PASS_CASE, T##_##f##_pass, __VA_ARGS__)              \
        default:                                                                                 \
            (void)steps;                                                                         \
        }                                                                                        \
    }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
