/* The contraction that packs its tiles straight from the strides, as TBLIS does. A task is one tile
   of c. It packs a slab of a into panels, and multiplies each with six columns of b at a time.

   A complex product runs as a real one of twice the rows and twice the depth (Van Zee's 1m method):
   an element of a becomes the columns (re, im) and (-im, re), and one of b stays (re, im). */
#include "host/cpu/contract/work.h"

enum { CACHE_LINE = 64, PREFETCH_STEPS = 6, MOST_DEPTH = CPU_SLAB_DEPTH_BYTES / sizeof(float) };

typedef struct tile {
    const contract_work *work;
    int64_t panel_rows, panel_bytes; /* elements and bytes in a panel's column */
    int64_t m, n, rows, columns, steps, split_and_batch;
    char *data[TENSORS];
    int64_t packed_for; /* the task whose slab of a is still there, less its column; or -1 */
    int64_t row_offsets[TENSORS][CPU_MOST_TILE_ROWS];
    int64_t column_offsets[TENSORS][CPU_TILE_COLUMNS];
    int64_t step_offsets[TENSORS][MOST_DEPTH];
    element_run a_runs[CPU_MOST_TILE_ROWS / 2], c_runs[CPU_MOST_TILE_ROWS / 2]; /* for each panel */
    const char *b[CPU_TILE_COLUMNS];
    _Alignas(64) char a_slab[CPU_SLAB_BYTES], b_slab[CPU_TILE_COLUMNS][CPU_SLAB_DEPTH_BYTES];
    _Alignas(64) char sums[CPU_TILE_COLUMNS * CPU_DEEP_TILE_BYTES];
} tile;

/* offsets[t pitch + i] is where index first + i of the group lies in tensor t. */
static void tabulate(const contract_plan *plan, int group, int64_t first, int64_t count,
                     int64_t *offsets, int64_t pitch) {
    const plan_axis *inner = &plan->axes[plan->groups[group].first];
    for (int64_t done = 0, run; done < count; done += run) {
        const tensor_offsets at = plan_locate(plan, group, first + done);
        run = least_of(count - done,
                       inner->extent.value - take_digit(&(int64_t){first + done}, inner->extent));
        for (int t = 0; t < TENSORS; ++t)
            for (int64_t i = 0; i < run; ++i)
                offsets[t * pitch + done + i] = at.of[t] + i * inner->strides[t];
    }
}

/* Without the table, if it is contiguous. */
static element_run run_of(const tile *t, int tensor, const int64_t *offsets, int64_t count) {
    const contract_type type = t->work->plan->stored_types[tensor];
    const int64_t size = element_bytes_of(type);
    int64_t differences = 0;
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): tabulate has filled them
    for (int64_t i = 1; i < count; ++i)
        differences |= offsets[i] - offsets[i - 1] - size;
    return differences ? (element_run){type, t->data[tensor], offsets, 0, count}
                       : (element_run){type, t->data[tensor] + offsets[0], NULL, size, count};
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

/* Where writing a row twice does no harm, a last panel that would be partial moves back instead. */
static void find_rows(tile *t) {
    const contract_work *work = t->work;
    const bool may_overlap = work->plan->splits == 1 && work->beta.re == 0 && work->beta.im == 0 &&
                             t->rows >= t->panel_rows;
    tabulate(work->plan, GROUP_M, t->m, t->rows, t->row_offsets[0], CPU_MOST_TILE_ROWS);
    for (int64_t row = 0, panel = 0; row < t->rows; row += t->panel_rows, ++panel) {
        const int64_t first = may_overlap ? least_of(row, t->rows - t->panel_rows) : row;
        const int64_t count = least_of(t->panel_rows, t->rows - first);
        t->a_runs[panel] = run_of(t, TENSOR_A, t->row_offsets[TENSOR_A] + first, count);
        t->c_runs[panel] = run_of(t, TENSOR_C, t->row_offsets[TENSOR_C] + first, count);
    }
}

static void pack_column_of_a(tile *t, int64_t panel, int64_t k) {
    const contract_work *work = t->work;
    const bool conjugates = work->plan->conjugates[TENSOR_A];
    element_run from = t->a_runs[panel];
    char *to = t->a_slab + (panel * t->steps + k) * work->parts * t->panel_bytes;
    from.base += t->step_offsets[TENSOR_A][k];
    if (from.count < t->panel_rows)
        memset(to, 0, (size_t)(work->parts * t->panel_bytes));
    if (work->parts == 1 && run_is_plain(work, from)) {
        /* Columns are too short for the processor to see them coming. */
        for (int64_t line = 0; line < t->panel_bytes && k + PREFETCH_STEPS < t->steps;
             line += CACHE_LINE)
            __builtin_prefetch(t->a_runs[panel].base +
                               t->step_offsets[TENSOR_A][k + PREFETCH_STEPS] + line);
        memcpy(to, from.base, (size_t)(from.count * work->real_bytes));
        return;
    }
    gather_part(from, 0, false, to, work->parts);
    if (work->parts == 2) {
        gather_part(from, 1, conjugates, to + work->real_bytes, 2);
        gather_part(from, 1, !conjugates, to + t->panel_bytes, 2);
        gather_part(from, 0, false, to + t->panel_bytes + work->real_bytes, 2);
    }
}

/* The inner loop goes the way that a does. */
static void pack_a(tile *t) {
    const int64_t panels = divide_up(t->rows, t->panel_rows);
    const bool along_k = t->work->plan->runs_along_k[TENSOR_A];
    for (int64_t outer = 0; outer < (along_k ? panels : t->steps); ++outer)
        for (int64_t inner = 0; inner < (along_k ? t->steps : panels); ++inner)
            pack_column_of_a(t, along_k ? outer : inner, along_k ? inner : outer);
}

/* A column that is an array already stays where it is. */
static void pack_b(tile *t) {
    const contract_work *work = t->work;
    const element_run steps = t->steps > 0
                                  ? run_of(t, TENSOR_B, t->step_offsets[TENSOR_B], t->steps)
                                  : even_run(work, TENSOR_B, t->data[TENSOR_B], 0, 0);
    const bool is_plain = work->parts == 1 && run_is_plain(work, steps);
    for (int64_t j = 0; j < t->columns; ++j) {
        element_run from = steps;
        from.base += t->column_offsets[TENSOR_B][j];
        t->b[j] = is_plain ? from.base : t->b_slab[j];
        for (int64_t part = 0; part < work->parts && !is_plain; ++part)
            gather_part(from, part, part && work->plan->conjugates[TENSOR_B],
                        t->b_slab[j] + part * work->real_bytes, work->parts);
    }
}

static void store_panel(const tile *t, int64_t panel, int64_t column, const char *sums) {
    const contract_work *work = t->work;
    for (int64_t j = column; j < least_of(column + CPU_PANEL_COLUMNS, t->columns);
         ++j, sums += t->panel_bytes) {
        element_run c = t->c_runs[panel];
        c.base += t->column_offsets[TENSOR_C][j];
        if (work->plan->splits > 1)
            store_partial_sums(work, t->split_and_batch, t->n + j, t->m + panel * t->panel_rows,
                               c.count, sums, work->parts, 1);
        else
            store_sums(work, c, sums, work->parts, 1);
    }
}

static void multiply_slabs(tile *t, bool is_first, bool is_last) {
    const contract_work *work = t->work;
    panel_product product = {.depth = t->steps * work->parts};
    const int64_t panels = divide_up(t->rows, t->panel_rows);
    char *sums = t->sums;
    for (int64_t column = 0; column < t->columns; column += CPU_PANEL_COLUMNS) {
        const bool may_store =
            is_last && work->plan->splits == 1 && column + CPU_PANEL_COLUMNS <= t->columns;
        for (int j = 0; j < CPU_PANEL_COLUMNS; ++j)
            product.b[j] = t->b[least_of(column + j, t->columns - 1)];
        for (int64_t panel = 0; panel < panels; ++panel) {
            const element_run *c = &t->c_runs[panel];
            const bool stores = may_store && c->count == t->panel_rows && run_is_plain(work, *c);
            product.a = t->a_slab + panel * product.depth * t->panel_bytes;
            product.earlier = is_first ? NULL : sums;
            product.alpha = stores ? work->alpha.re : 1;
            product.beta = stores ? work->beta.re : 0;
            for (int j = 0; j < CPU_PANEL_COLUMNS; ++j)
                product.to[j] = stores ? c->base + t->column_offsets[TENSOR_C][column + j]
                                       : sums + j * t->panel_bytes;
            work->loops->multiply(&product);
            if (is_last && !stores)
                store_panel(t, panel, column, sums);
            if (!is_first || !is_last)
                sums += CPU_PANEL_COLUMNS * t->panel_bytes;
        }
    }
}

static void run_task(tile *t, int64_t index) {
    const contract_plan *plan = t->work->plan;
    t->n = take_digit(&index, plan->column_tiles) * plan->cpu.columns;
    t->columns = least_of(plan->cpu.columns, plan->groups[GROUP_N].count - t->n);
    const bool has_rows = index == t->packed_for;
    t->packed_for = index;
    t->m = take_digit(&index, plan->row_tiles) * plan->cpu.rows;
    t->rows = least_of(plan->cpu.rows, plan->groups[GROUP_M].count - t->m);
    t->split_and_batch = index;
    const int64_t batches = plan->groups[GROUP_BATCH].count,
                  begin = index / batches * plan->split_length;
    const int64_t end = least_of(begin + plan->split_length, plan->groups[GROUP_K].count);
    const tensor_offsets batch = plan_locate(plan, GROUP_BATCH, index % batches);
    for (int tensor = 0; tensor < TENSORS; ++tensor)
        t->data[tensor] = plan->data[tensor] + batch.of[tensor];
    if (!has_rows)
        find_rows(t);
    tabulate(plan, GROUP_N, t->n, t->columns, t->column_offsets[0], CPU_TILE_COLUMNS);
    for (int64_t k = begin; k == begin || k < end; k += plan->cpu.depth) {
        t->steps = least_of(plan->cpu.depth, end - k);
        if (!has_rows || end - begin > plan->cpu.depth) {
            tabulate(plan, GROUP_K, k, t->steps, t->step_offsets[0], MOST_DEPTH);
            pack_a(t);
        }
        pack_b(t);
        multiply_slabs(t, k == begin, k + t->steps == end);
    }
}

void tiled_share(const void *argument, int64_t share, int64_t shares) {
    tile t; /* not cleared: its arrays are large */
    t.work = argument;
    t.panel_rows = t.work->loops->panel_rows / t.work->parts;
    t.panel_bytes = t.work->loops->panel_rows * t.work->real_bytes;
    t.packed_for = -1;
    const int64_t tasks = t.work->plan->tasks, end = share_start(tasks, share + 1, shares);
    for (int64_t index = share_start(tasks, share, shares); index < end; ++index)
        run_task(&t, index);
}
