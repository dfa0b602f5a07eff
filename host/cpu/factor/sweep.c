/* Triangular solves. One thread takes the rows in their own order, which suits its caches. */
#include "device/factor/formulas/sweep.h"
#include "host/cpu/factor/factor.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define SWEEP_WORK(T, unused)                                                                    \
    SINTER_INLINE T T##_subtract(T total, triangle_entries all, const T *x, int64_t entry,       \
                                 int step, int32_t count) {                                      \
        for (; count > 0; --count, entry += step)                                                \
            total = T##_mad(T##_neg(((const T *)all.values)[entry]), x[all.columns[entry]], total); \
        return total;                                                                            \
    }                                                                                            \
    SINTER_INLINE void T##_sweep(triangle_sweep sweep, bool is_upper) {                          \
        const triangle_entries all = *sweep.entries;                                             \
        const sweep_port input = sweep.input, output = sweep.output;                             \
        T *const x = sweep.solution;                                                             \
        sweep.shape.is_upper = is_upper; /* now a constant */                                    \
        const int step = triangle_step(&sweep.shape);                                            \
        for (int32_t turn = 0; turn < sweep.shape.rows; ++turn) {                                \
            const int32_t row = triangle_turn(&sweep.shape, turn);                               \
            const int64_t from = port_place(&input, row);                                        \
            row_cursor cursor = triangle_open_row(&sweep.shape, row);                            \
            T total = T##_mul(((const T *)input.vector.data)[from * input.vector.stride],        \
                              ((const T *)input.scales)[from]);                                  \
            for (; cursor_segments(cursor) > 0; cursor_advance(&cursor, step, SWEEP_SEGMENT))    \
                total = T##_add(total, T##_subtract(T##_make(0, 0), all, x, cursor.entry, step,  \
                                                    SWEEP_SEGMENT));                             \
            x[row] = total = T##_subtract(total, all, x, cursor.entry, step, cursor.left);       \
            if (!is_upper)                                                                       \
                continue;                                                                        \
            const int64_t to = port_place(&output, row);                                         \
            ((T *)output.vector.data)[to * output.vector.stride] =                               \
                output.scales ? T##_mul(total, ((const T *)output.scales)[to]) : total;          \
        }                                                                                        \
    }                                                                                            \
    SINTER_INLINE void T##_solve(const void *job, int64_t share, int64_t shares) {               \
        (void)share, (void)shares;                                                               \
        T##_sweep(((const factor_solve_plan *)job)->sweeps[LOWER], false);                       \
        T##_sweep(((const factor_solve_plan *)job)->sweeps[UPPER], true);                        \
    }                                                                                            \
    SPARSE_WORK(T##_solve)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
SINTER_EACH_ELEMENT(SWEEP_WORK, ~)

#define SWEEP_ENTRY(T, unused) T##_solve_for,

void cpu_factor_solve(const cpu_team *team, const factor_solve_plan *plan) {
    static team_work (*const work_for[])(const cpu_team *) = {SINTER_EACH_ELEMENT(SWEEP_ENTRY, ~)};
    if (!plan->skip || !*plan->skip)
        work_for[plan->type](team)(plan, 0, 1);
}
