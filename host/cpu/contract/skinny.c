/* The contraction with little arithmetic. A task streams some rows of a once, against up to four
   columns: as dots if a runs along k, and else as axpys. A complex product is four real ones,
   or two if one factor is real. */
#include "host/cpu/contract/work.h"

enum { MOST_PARTS = 2, PITCH = CPU_RUN * sizeof(double) };
typedef char real_array[PITCH] __attribute__((aligned(64)));

typedef struct task {
    const contract_work *work;
    const int64_t *row_steps, *k_steps; /* in each tensor */
    int64_t parts[2];                   /* of each input's elements */
    int64_t rows;
    int columns;
    char *a, *b[SKINNY_COLUMNS];
    real_array sums[MOST_PARTS][SKINNY_COLUMNS], x[AXPY_STEPS], y[MOST_PARTS][SKINNY_COLUMNS];
} task;

/* One part of a run as an array: where it lies, or in `room`. */
static const char *as_reals(const task *t, element_run run, int64_t part, char *room) {
    if (run_is_plain(t->work, run))
        return run.base;
    gather_part(run, part, false, room, 1);
    return room;
}

/* Of the product of a part of a and a part of b, which goes to part a_part ^ b_part of the sum. */
static double sign_of(const task *t, int64_t a_part, int64_t b_part) {
    const bool *conjugates = t->work->plan->conjugates;
    return (a_part && b_part) ^ (a_part && conjugates[TENSOR_A]) ^ (b_part && conjugates[TENSOR_B])
               ? -1
               : 1;
}

static element_run along_k(const task *t, int tensor, char *first, int64_t steps) {
    return even_run(t->work, tensor, first, t->k_steps[tensor], steps);
}

static void gather_columns(task *t, int64_t offset, int64_t steps) {
    for (int64_t part = 0; part < t->parts[TENSOR_B]; ++part)
        for (int j = 0; j < t->columns; ++j)
            gather_part(along_k(t, TENSOR_B, t->b[j] + offset, steps), part, false, t->y[part][j],
                        1);
}

static void add_dots(task *t, tensor_offsets at, int64_t steps) {
    const contract_work *work = t->work;
    const int64_t a_step = t->row_steps[TENSOR_A], b_step = t->row_steps[TENSOR_B];
    const bool b_is_plain = run_is_plain(work, along_k(t, TENSOR_B, NULL, steps));
    const bool at_once =
        run_is_plain(work, along_k(t, TENSOR_A, NULL, steps)) && (b_is_plain || b_step == 0);
    for (int64_t r = 0; r < (at_once ? 1 : t->rows); ++r) {
        const int64_t b_offset = at.of[TENSOR_B] + r * b_step;
        if (!b_is_plain && (r == 0 || b_step != 0))
            gather_columns(t, b_offset, steps);
        for (int64_t a_part = 0; a_part < t->parts[TENSOR_A]; ++a_part) {
            const char *x =
                as_reals(t, along_k(t, TENSOR_A, t->a + at.of[TENSOR_A] + r * a_step, steps),
                         a_part, t->x[0]);
            for (int64_t b_part = 0; b_part < t->parts[TENSOR_B]; ++b_part)
                for (int j = 0; j < t->columns; ++j)
                    work->loops->dots(at_once ? t->rows : 1, steps, x, a_step,
                                      b_is_plain ? t->b[j] + b_offset : t->y[b_part][j], b_step,
                                      sign_of(t, a_part, b_part),
                                      t->sums[a_part ^ b_part][j] + r * work->real_bytes);
        }
    }
}

/* One step of k in all the rows. */
static const char *rows_at(task *t, int tensor, char *first, int64_t part, char *room) {
    return as_reals(t, even_run(t->work, tensor, first, t->row_steps[tensor], t->rows), part, room);
}

/* For rows that share b. */
static void add_axpys(task *t, tensor_offsets at, int64_t steps) {
    static const real_array zeros;
    const contract_work *work = t->work;
    const int64_t size = work->real_bytes;
    gather_columns(t, at.of[TENSOR_B], steps);
    for (int64_t part = 0; part < work->parts; ++part)
        for (int j = 0; j < t->columns; ++j)
            memset(t->y[part][j] + steps * size, 0, (size_t)((-steps & (AXPY_STEPS - 1)) * size));
    for (int64_t k = 0; k < steps; k += AXPY_STEPS)
        for (int64_t a_part = 0; a_part < t->parts[TENSOR_A]; ++a_part) {
            const char *x[AXPY_STEPS];
            for (int s = 0; s < AXPY_STEPS; ++s)
                x[s] = k + s >= steps
                           ? zeros
                           : rows_at(t, TENSOR_A,
                                     t->a + at.of[TENSOR_A] + (k + s) * t->k_steps[TENSOR_A],
                                     a_part, t->x[s]);
            for (int64_t b_part = 0; b_part < t->parts[TENSOR_B]; ++b_part)
                work->loops->axpys(t->rows, x, t->columns, t->y[b_part][0] + k * size, PITCH,
                                   sign_of(t, a_part, b_part), t->sums[a_part ^ b_part][0], PITCH);
        }
}

/* For rows that are a batch. */
static void add_products(task *t, tensor_offsets at, int64_t steps) {
    const contract_work *work = t->work;
    for (int64_t k = 0; k < steps; ++k)
        for (int64_t a_part = 0; a_part < t->parts[TENSOR_A]; ++a_part) {
            const char *x = rows_at(t, TENSOR_A, t->a + at.of[TENSOR_A] + k * t->k_steps[TENSOR_A],
                                    a_part, t->x[0]);
            for (int64_t b_part = 0; b_part < t->parts[TENSOR_B]; ++b_part)
                for (int j = 0; j < t->columns; ++j)
                    work->loops->products(
                        t->rows, x,
                        rows_at(t, TENSOR_B, t->b[j] + at.of[TENSOR_B] + k * t->k_steps[TENSOR_B],
                                b_part, t->x[1]),
                        sign_of(t, a_part, b_part), t->sums[a_part ^ b_part][j]);
        }
}

static void add_steps(task *t, int64_t begin, int64_t end) {
    const contract_plan *plan = t->work->plan;
    const fast_count inner = plan->axes[plan->groups[GROUP_K].first].extent;
    const bool as_dots = plan->runs_along_k[TENSOR_A];
    /* Only arrays need no room, so only they can be longer than a run. */
    const bool is_plain = as_dots && run_is_plain(t->work, along_k(t, TENSOR_A, NULL, CPU_RUN)) &&
                          run_is_plain(t->work, along_k(t, TENSOR_B, NULL, CPU_RUN));
    for (int64_t k = begin, steps; k < end; k += steps) {
        steps = least_of(least_of(end - k, inner.value - take_digit(&(int64_t){k}, inner)),
                         is_plain ? 8 * CPU_RUN : CPU_RUN);
        (as_dots                       ? add_dots
         : t->row_steps[TENSOR_B] == 0 ? add_axpys
                                       : add_products)(t, plan_locate(plan, GROUP_K, k), steps);
    }
}

static void run_task(task *t, int64_t index) {
    const contract_work *work = t->work;
    const contract_plan *plan = work->plan;
    const int64_t inner = plan->axes[plan->groups[GROUP_M].first].extent.value,
                  outer = plan->groups[GROUP_M].count / inner;
    const int64_t n = take_digit(&index, plan->column_tiles) * SKINNY_COLUMNS;
    const int64_t first = take_digit(&index, plan->row_tiles) * plan->cpu.rows;
    const int64_t m = index % outer * inner + first, split = index / outer;
    const tensor_offsets row = plan_locate(plan, GROUP_M, m);
    char *c[SKINNY_COLUMNS];
    t->rows = least_of(plan->cpu.rows, inner - first);
    t->columns = (int)least_of(SKINNY_COLUMNS, plan->groups[GROUP_N].count - n);
    t->a = plan->data[TENSOR_A] + row.of[TENSOR_A];
    const int columns = t->columns;
    for (int j = 0; j < columns; ++j) {
        const tensor_offsets column = plan_locate(plan, GROUP_N, n + j);
        t->b[j] = plan->data[TENSOR_B] + row.of[TENSOR_B] + column.of[TENSOR_B];
        c[j] = plan->data[TENSOR_C] + row.of[TENSOR_C] + column.of[TENSOR_C];
        for (int64_t part = 0; part < work->parts; ++part)
            memset(t->sums[part][j], 0, (size_t)(t->rows * work->real_bytes));
    }
    add_steps(t, split * plan->split_length,
              least_of((split + 1) * plan->split_length, plan->groups[GROUP_K].count));
    const int64_t part_spacing = (int64_t)sizeof t->sums[0] / work->real_bytes;
    for (int j = 0; j < columns; ++j)
        if (plan->splits > 1)
            store_partial_sums(work, split, n + j, m, t->rows, t->sums[0][j], 1, part_spacing);
        else
            store_sums(work, even_run(work, TENSOR_C, c[j], t->row_steps[TENSOR_C], t->rows),
                       t->sums[0][j], 1, part_spacing);
}

void skinny_share(const void *argument, int64_t share, int64_t shares) {
    task t; /* not cleared: its arrays are large */
    t.work = argument;
    const contract_plan *plan = t.work->plan;
    t.row_steps = plan->axes[plan->groups[GROUP_M].first].strides;
    t.k_steps = plan->axes[plan->groups[GROUP_K].first].strides;
    for (int input = TENSOR_A; input <= TENSOR_B; ++input)
        t.parts[input] = parts_of(plan->stored_types[input]);
    const int64_t end = share_start(plan->tasks, share + 1, shares);
    for (int64_t index = share_start(plan->tasks, share, shares); index < end; ++index)
        run_task(&t, index);
}
