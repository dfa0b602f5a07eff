/* Sees a copy as a batch of matrices to transpose. A row of one is contiguous in the source, and a
   column in the destination. Either may span several axes. */
#include "host/slice/problem.h"

enum {
    LONGEST_RUN = 1 << 30, /* so that a kernel can count its elements in 32 bits */
    FEWEST_COLUMNS = 32,
};

typedef enum side { BATCH, SOURCE, DESTINATION } side;

/* Adds the axis that continues the side's run of *length elements, if there is a free one. */
static bool extend_run(const copy_problem *problem, side which, int64_t element_bytes,
                       int64_t *length, side *owners) {
    for (int a = 0; a < problem->rank; ++a) {
        const problem_axis axis = problem->axes[a];
        if (owners[a] == BATCH &&
            (which == SOURCE ? axis.from : axis.to) == *length * element_bytes &&
            axis.extent <= LONGEST_RUN / *length) {
            owners[a] = which;
            *length *= axis.extent;
            return true;
        }
    }
    return false;
}

static copy_walk walk_side(copy_plan *plan, const copy_problem *problem, const side *owners,
                           side which, copy_walk before) {
    copy_walk walk = walk_after(before);
    for (int i = 0; i < problem->rank; ++i) {
        const int a = which == SOURCE ? problem->source_order[i] : i;
        if (owners[a] == which)
            walk_add(plan, &walk, problem->axes[a], 1);
    }
    return walk;
}

/* Whether all of one side's runs begin at a multiple of `bytes`. */
static bool runs_are_aligned(const copy_plan *plan, const copy_problem *problem, const side *owners,
                             side which, uint64_t bytes) {
    uint64_t starts = which == SOURCE ? (uintptr_t)plan->from : (uintptr_t)plan->to;
    for (int a = 0; a < problem->rank; ++a)
        if (owners[a] != which)
            starts |= (uint64_t)(which == SOURCE ? problem->axes[a].from : problem->axes[a].to);
    return starts % bytes == 0;
}

bool plan_transposing(copy_plan *plan, const copy_problem *problem, int from_bytes, int to_bytes) {
    side owners[PROBLEM_AXES] = {BATCH};
    int64_t rows = 1, columns = 1;
    for (bool grows_rows = true, grows_columns = true; grows_rows || grows_columns;)
        if (grows_rows && (rows <= columns || !grows_columns))
            grows_rows = extend_run(problem, DESTINATION, to_bytes, &rows, owners);
        else
            grows_columns = extend_run(problem, SOURCE, from_bytes, &columns, owners);

    const int height = COPY_TILE_SIDE(to_bytes), width = COPY_TILE_SIDE(from_bytes);
    const bool shifts_rows = !runs_are_aligned(plan, problem, owners, SOURCE, COPY_WORD);
    const bool shifts_columns = !runs_are_aligned(plan, problem, owners, DESTINATION, COPY_SECTOR);
    const int tile_columns = width - (shifts_rows ? COPY_WORD / from_bytes : 0);
    const int rows_above = shifts_columns ? COPY_SECTOR / to_bytes : 0;
    const int64_t row_tiles = divide_up(rows + rows_above - shifts_columns, height);
    const int64_t column_tiles = divide_up(columns, tile_columns);
    const double rows_used = (double)rows / (double)(row_tiles * height);
    const double columns_used = (double)columns / (double)(column_tiles * width);
    /* An empty tile costs as many instructions as a full one. Those bound a copy of narrow
       elements, which the staged kernel then does faster if there are few rows. */
    const bool is_narrow = from_bytes == to_bytes && to_bytes < COPY_WORD;
    if (is_narrow ? rows_used < 0.8 || columns < FEWEST_COLUMNS : rows_used * columns_used < 0.4)
        return false;
    plan->kernel = COPY_TRANSPOSING;
    plan->row_tiles = divisor_of(row_tiles);
    plan->column_tiles = divisor_of(column_tiles);
    plan->tile_columns = tile_columns;
    plan->rows_above = rows_above;
    plan->tiles = walk_side(plan, problem, owners, BATCH, (copy_walk){0});
    plan->along = walk_side(plan, problem, owners, DESTINATION, plan->tiles);
    plan->across = walk_side(plan, problem, owners, SOURCE, plan->along);
    return true;
}
