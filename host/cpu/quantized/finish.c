/* Each step is a plain loop along the row, which the compiler vectorizes for each level. */
#include "host/cpu/quantized/finish.h"

#include "reductions/counts.h"

#include <sinter/functor/loop.h>

sinter_simd integer_simd_of(const cpu_team *team) {
#ifdef __x86_64__
    if (team->simd == SINTER_SIMD_AVX512 &&
        !(__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw")))
        return SINTER_SIMD_AVX2;
#endif
    return team->simd;
}

bool stretch_load(stretch *terms, const stage_plan *plan, int64_t batch, int64_t first,
                  int64_t count) {
    if (terms->count == count && terms->batch == batch && terms->first == first)
        return false;
    terms->batch = batch;
    terms->first = first;
    terms->count = count;
    terms->may_overflow = false;
    const int64_t sums = row_locate(&plan->layout, batch * plan->rows).of[STAGE_COL_SUMS];
    for (int64_t n = 0; n < count; ++n) {
        const column_terms loaded = column_load(plan, sums, first + n);
        const column_terms column = column_fold(plan, plan->rule.stage, loaded);
        terms->biases[n] = loaded.of[TERM_CONSTANT];
        terms->may_overflow |= bias_may_overflow(plan, terms->biases[n]);
        for (int term = 0; term < COLUMN_TERMS; ++term)
            terms->of[term][n] = column.of[term];
    }
    return true;
}

SINTER_INLINE void apply_stage(int stage, stage_rule rule, const stretch *restrict terms,
                               uint32_t a_scale, uint32_t *restrict words) {
    for (int64_t n = 0, count = terms->count; n < count; ++n)
        words[n] = stage_result(stage, &rule, words[n], terms->of[TERM_FACTOR][n],
                                terms->of[TERM_SECOND][n], a_scale);
}

/* The usual end of a layer with floating results, in a single loop. c may be the sums. */
SINTER_INLINE void dequantize_to_floats(stage_rule rule, const stretch *terms, row_terms row,
                                        const uint32_t *sums, any_32_bits *c) {
    rule.dtype = SINTER_F32; /* as a constant */
    const int64_t count = terms->count;
    SINTER_INDEPENDENT
    for (int64_t n = 0; n < count; ++n)
        c[n] = stage_result(
            SINTER_STAGE_DEQUANTIZE, &rule,
            sums[n] + terms->of[TERM_CONSTANT][n] +
                row_contribution(row, terms->of[TERM_SUM][n], terms->of[TERM_B_OFFSET][n]),
            terms->of[TERM_FACTOR][n], terms->of[TERM_SECOND][n], row.a_scale);
}

SINTER_INLINE bool has_overflowed(const stretch *terms, const uint32_t *words) {
    uint32_t carries = 0;
    for (int64_t n = 0, end = terms->may_overflow ? terms->count : 0; n < end; ++n)
        carries |= bias_carry(words[n], terms->biases[n]);
    return carries >> 31;
}

static void apply_wide_stage(const stage_plan *plan, const stretch *terms, uint32_t a_scale,
                             uint32_t *words) {
    for (int64_t n = 0; n < terms->count; ++n)
        words[n] =
            wide_result(plan->rule.stage, &plan->rule, unwrapped(plan, words[n], terms->biases[n]),
                        terms->of[TERM_FACTOR][n], terms->of[TERM_SECOND][n], a_scale);
}

SINTER_INLINE void store_words_as(int width, char *restrict to, int64_t step,
                                  const uint32_t *restrict words, int64_t count) {
    if (step == width)
        for (int64_t n = 0; n < count; ++n)
            store_bits(width, to + n * width, words[n]);
    else
        for (int64_t n = 0; n < count; ++n)
            store_bits(width, to + n * step, words[n]);
}

SINTER_INLINE void finish_row(const stage_plan *plan, const stretch *terms, const row_offsets *at,
                              const uint32_t *sums) {
    const row_terms row = row_fold(plan, row_load(plan, at));
    const int64_t count = terms->count;
    const operand *c = &plan->of[STAGE_C];
    if (plan->rule.dtype == SINTER_F32 && c->step == sizeof(float) && !terms->may_overflow) {
        dequantize_to_floats(plan->rule, terms, row, sums, (any_32_bits *)row.c + terms->first);
        return;
    }
    _Alignas(64) uint32_t words[STRETCH_COLUMNS];
    for (int64_t n = 0; n < count; ++n)
        words[n] = sums[n] + terms->of[TERM_CONSTANT][n];
    for (int64_t n = 0, end = plan->varies_by_row ? count : 0; n < end; ++n)
        words[n] += row_contribution(row, terms->of[TERM_SUM][n], terms->of[TERM_B_OFFSET][n]);
    const bool is_wide = has_overflowed(terms, words);
    if (is_wide)
        apply_wide_stage(plan, terms, row.a_scale, words);
#define APPLY(STAGE)                             \
    if (!is_wide && plan->rule.stage == (STAGE)) \
        apply_stage(STAGE, plan->rule, terms, row.a_scale, words);
    EACH_STAGE(APPLY)
    SINTER_UNROLL
    for (int power = 0; power < 3; ++power)
        if (c->width == 1 << power)
            store_words_as(1 << power, row.c + terms->first * c->step, c->step, words, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute
#define FINISHER(name, target)                                                                   \
    target static void name(const stage_plan *plan, const stretch *terms, const row_offsets *at, \
                            const uint32_t *sums) {                                              \
        finish_row(plan, terms, at, sums);                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
FINISHER(finish_baseline, )
FINISHER(finish_avx2, SINTER_TARGET_AVX2)
FINISHER(finish_avx512, TARGET_VNNI)

row_finisher row_finisher_for(sinter_simd level) {
    static const row_finisher table[SINTER_SIMD_LEVELS] = {finish_baseline, finish_avx2,
                                                           finish_avx512};
    return table[level];
}

/* The stage alone. A task is a stretch of several rows. */
enum { TASK_ROWS = 64 };

typedef struct stage_work {
    const stage_plan *plan;
    row_finisher finish;
    int64_t row_tiles, column_tiles;
} stage_work;

static void stage_share(const void *argument, int64_t share, int64_t shares) {
    const stage_work *work = argument;
    const stage_plan *plan = work->plan;
    const operand *acc = &plan->of[STAGE_ACC];
    const int64_t tasks = plan->batches * work->row_tiles * work->column_tiles;
    stretch terms = {0};
    uint32_t gathered[STRETCH_COLUMNS] = {0};
    for (int64_t task = share_start(tasks, share, shares),
                 end = share_start(tasks, share + 1, shares);
         task < end; ++task) {
        const int64_t tile = task / work->column_tiles, batch = tile / work->row_tiles;
        const int64_t first = task % work->column_tiles * STRETCH_COLUMNS;
        const int64_t top = tile % work->row_tiles * TASK_ROWS;
        stretch_load(&terms, plan, batch, first, least_of(STRETCH_COLUMNS, plan->columns - first));
        for (int64_t row = top; row < least_of(top + TASK_ROWS, plan->rows); ++row) {
            const row_offsets at = row_locate(&plan->layout, batch * plan->rows + row);
            const char *sums = acc->data ? acc->data + at.of[STAGE_ACC] + first * acc->step : NULL;
            const bool is_array = sums && acc->step == sizeof *gathered;
            for (int64_t n = 0; n < terms.count && sums && !is_array; ++n)
                gathered[n] = (uint32_t)load_bits(4, sums + n * acc->step, 0);
            work->finish(plan, &terms, &at, is_array ? (const uint32_t *)sums : gathered);
        }
    }
}

void cpu_stage(const cpu_team *team, const stage_plan *plan) {
    if (plan->wide) {
        cpu_wide_stage(team, plan);
        return;
    }
    const stage_work work = {plan, row_finisher_for(integer_simd_of(team)),
                             divide_up(plan->rows, TASK_ROWS),
                             divide_up(plan->columns, STRETCH_COLUMNS)};
    team_run(team, plan->batches * work.row_tiles * work.column_tiles,
             8.0 * (double)(plan->batches * plan->rows * plan->columns), stage_share, &work);
}
