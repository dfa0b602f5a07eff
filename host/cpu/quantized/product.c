/* A task is one tile of c, whose sums stay in the cache. For each slab of K it packs its rows of a,
   and multiplies them with each of its panels of b, which it packs too unless the weights are. */
#include "host/cpu/quantized/panels.h"
#include "reductions/counts.h"

/* A multiple of every level's rows, doubled until a's slab and the sums take 200 KiB. */
enum { LEAST_ROWS = 12, MOST_ROWS = 96, TASKS_FOR_A_THREAD = 8 };

typedef struct product_work {
    const qgemm_plan *plan;
    const panel_loops *loops;
    row_finisher finish;
    int64_t rows, columns, row_tiles, column_tiles, tasks;
} product_work;

typedef struct tile {
    stretch terms;
    row_offsets rows[MOST_ROWS];
    const char *results[MOST_ROWS];
    _Alignas(64) slab_row a[MOST_ROWS];
    _Alignas(64) char b[SLAB_DEPTH * PANEL_COLUMNS];
    _Alignas(64) uint32_t sums[MOST_ROWS][STRETCH_COLUMNS];
} tile;

static void load_terms(const product_work *work, stretch *terms, int64_t batch, int64_t column) {
    const qgemm_plan *plan = work->plan;
    if (!stretch_load(terms, &plan->stage, batch, column,
                      least_of(work->columns, plan->stage.columns - column)) ||
        !work->loops->needs_unlike_signs || plan->a.is_signed != plan->b.is_signed)
        return;
    const uint32_t offset = plan->a.is_signed ? -128U : 128U;
    for (int64_t n = 0; n < terms->count; ++n)
        terms->of[TERM_CONSTANT][n] += offset * terms->of[TERM_SUM][n];
}

static const char *find_panel(const qgemm_plan *plan, tile *t, int64_t column, int64_t k,
                              int64_t depth) {
    const byte_matrix *b = &plan->b;
    const char *batch = b->data + t->terms.batch * b->batch_stride;
    if (plan->b_is_in_panels)
        return batch + column / PANEL_COLUMNS * b->line_stride + k * PANEL_COLUMNS;
    panel_pack(b, batch + column * b->line_stride + k * b->depth_stride,
               least_of(PANEL_COLUMNS, plan->stage.columns - column), depth, t->b);
    return t->b;
}

/* Neighbouring tasks share their columns, and so their terms and their part of b. */
static void run_task(const product_work *work, tile *t, int64_t task) {
    const qgemm_plan *plan = work->plan;
    const int64_t row = task % work->row_tiles * work->rows, strip = task / work->row_tiles;
    const int64_t batch = strip / work->column_tiles;
    load_terms(work, &t->terms, batch, strip % work->column_tiles * work->columns);
    const char *a = plan->a.data + batch * plan->a.batch_stride + row * plan->a.line_stride;
    panel_product product = {.a = t->a,
                             .sums = t->sums,
                             .rows = least_of(work->rows, plan->stage.rows - row),
                             .b_is_signed = plan->b.is_signed};
    const operand *c = &plan->stage.of[STAGE_C];
    for (int64_t r = 0; r < product.rows; ++r) {
        t->rows[r] = row_locate(&plan->stage.layout, batch * plan->stage.rows + row + r);
        t->results[r] = c->data + t->rows[r].of[STAGE_C] + t->terms.first * c->step;
    }
    product.result_bytes = c->width;
    for (int64_t k = 0; k < plan->depth; k += SLAB_DEPTH, product.adds = true) {
        const int64_t depth = least_of(SLAB_DEPTH, plan->depth - k);
        product.results = k + depth == plan->depth && c->step == c->width ? t->results : NULL;
        product.groups = divide_up(depth, PANEL_GROUP);
        for (int64_t r = 0; r < product.rows; ++r)
            work->loops->pack_row(plan, a + r * plan->a.line_stride + k * plan->a.depth_stride,
                                  depth, &t->a[r]);
        for (product.column = 0; product.column < t->terms.count; product.column += PANEL_COLUMNS) {
            product.b = find_panel(plan, t, t->terms.first + product.column, k, depth);
            work->loops->multiply(&product);
        }
    }
    for (int64_t r = 0; r < product.rows; ++r)
        work->finish(&plan->stage, &t->terms, &t->rows[r], t->sums[r]);
}

static void product_share(const void *argument, int64_t share, int64_t shares) {
    const product_work *work = argument;
    tile t; /* not cleared: its arrays are large */
    t.terms.count = 0;
    const int64_t end = share_start(work->tasks, share + 1, shares);
    for (int64_t task = share_start(work->tasks, share, shares); task < end; ++task)
        run_task(work, &t, task);
}

/* Tiles shrink until the threads can share them evenly. */
static void choose_tiles(product_work *work, int threads) {
    const stage_plan *stage = &work->plan->stage;
    for (work->rows = MOST_ROWS, work->columns = STRETCH_COLUMNS;;) {
        work->row_tiles = divide_up(stage->rows, work->rows);
        work->column_tiles = divide_up(stage->columns, work->columns);
        work->tasks = stage->batches * work->row_tiles * work->column_tiles;
        if (threads == 1 || work->tasks >= TASKS_FOR_A_THREAD * threads || work->rows == LEAST_ROWS)
            break;
        if (work->columns > PANEL_COLUMNS)
            work->columns /= 2;
        else
            work->rows /= 2;
    }
    work->rows = divide_up(divide_up(stage->rows, work->row_tiles), LEAST_ROWS) * LEAST_ROWS;
}

void cpu_qgemm(const cpu_team *team, const qgemm_plan *plan) {
    const sinter_simd level = integer_simd_of(team);
    product_work work = {
        .plan = plan, .loops = panel_loops_for(level), .finish = row_finisher_for(level)};
    choose_tiles(&work, team->threads);
    /* As the bytes that take as long to stream: b once, and 32 products for a byte. */
    const double columns = (double)(plan->stage.batches * plan->stage.columns);
    const double depth = (double)plan->depth;
    team_run(team, work.tasks, columns * (depth + (double)plan->stage.rows * (depth + 64) / 32),
             product_share, &work);
}
