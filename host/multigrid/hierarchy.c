/* Takes each level through the stages. The first time also decides the patterns, and where to stop.
 */
#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

static bool is_small(const level *own) {
    return bsr_rows(&own->a) <= COARSEST_ROWS;
}

/* The level has its kind and its pattern. */
static sinter_status open_level(hierarchy *self) {
    level *own = &self->levels[self->count++];
    const size_t bytes = number_bytes(own->kind.is_complex, true);
    own->memory.ctx = own->down.memory.ctx = self->memory.ctx;
    own->a = (bsr_matrix){own->a.pattern, .height = own->kind.block, own->kind.block,
                          own->kind.is_complex, true};
    void **const vectors[] = {&own->b, &own->x, &own->spare, &own->weights};
    const bool smooths = !is_small(own) || self->count == 1; /* the finest needs its scaling */
    for (int v = 0; v < (smooths ? 4 : 2); ++v)
        TRY(shelf_take(&own->memory, bsr_rows(&own->a), bytes, vectors[v]));
    return smooths ? bsr_take_values(&own->memory, &own->a) : SINTER_OK;
}

/* No level may outgrow the one above by over a quarter, nor all the coarse ones twice the finest.
   More modes than a node has unknowns raise both limits. */
static int64_t most_coarse_entries(const hierarchy *self, const level *own) {
    enum { ALWAYS_ALLOWED = COARSEST_ROWS * COARSEST_ROWS };
    const level_kind finest = self->levels->kind;
    const int64_t growth = divide_up(finest.modes, finest.block);
    int64_t left = 2 * growth * bsr_numbers(&self->levels->a);
    for (int depth = 1; depth < self->count; ++depth)
        left -= bsr_numbers(&self->levels[depth].a);
    const int64_t numbers = least_of(left > 0 ? left : 0, growth * bsr_numbers(&own->a) * 5 / 4);
    return (numbers + ALWAYS_ALLOWED) / (finest.modes * finest.modes);
}

/* Adds a level, unless this one hardly shrinks or the next would be too dense. */
static sinter_status deepen(level_work *work) {
    hierarchy *self = work->whole;
    level *own = work->own;
    const int modes = own->kind.modes;
    if (self->count == SINTER_MAX_LEVELS)
        return SINTER_OK;
    TRY(aggregate_nodes(work));
    const int64_t coarse_rows = (int64_t)own->down.members.rows * modes;
    if (coarse_rows == 0 || 5 * coarse_rows > 4 * bsr_rows(&own->a) ||
        coarse_rows * modes > BSR_MAX_ENTRIES)
        return SINTER_OK;
    TRY(transfer_plan_patterns(work, most_coarse_entries(self, own)));
    if (!own->down.coarse.columns)
        return SINTER_OK;
    own[1].kind = (level_kind){own->kind.is_complex, modes, modes};
    own[1].a.pattern = own->down.coarse;
    return open_level(self);
}

static sinter_status invert(const level_work *work) {
    hierarchy *self = work->whole;
    const int64_t rows = bsr_rows(&work->exact);
    if (!self->inverse)
        TRY(shelf_take(&self->memory, rows * rows, number_bytes(work->exact.is_complex, false),
                       &self->inverse));
    return submit_dense_inverse(self->memory.ctx,
                                &(dense_inverse_plan){work->exact, work->scaling, self->inverse,
                                                      (double)rows * negligible_entry(self),
                                                      self->aim.is_definite});
}

static sinter_status work_on_level(level_work *work, level_work *next, bool is_first) {
    if (work->depth == 0)
        TRY(import_values(work));
    if (work->own->weights)
        TRY(smoother_make(work));
    if (is_small(work->own))
        return invert(work);
    if (is_first)
        TRY(deepen(work));
    return next->depth < work->whole->count ? transfer_coarsen(work, next) : SINTER_OK;
}

static level_work work_for(hierarchy *self, int depth) {
    return (level_work){self, depth, self->levels + depth, .exact_memory.ctx = self->memory.ctx,
                        .rows_memory.ctx = self->memory.ctx};
}

static sinter_status end_work(level_work *work, sinter_status status) {
    return shelf_clear(&work->exact_memory, shelf_clear(&work->rows_memory, status));
}

static sinter_status fill_levels(hierarchy *self, bool is_first) {
    sinter_context *ctx = self->memory.ctx;
    const cycle_units units = hierarchy_units(self);
    TRY(store_words(ctx, &units, self->units, sizeof units));
    level_work work = work_for(self, 0);
    sinter_status status = SINTER_OK;
    while (status == SINTER_OK && work.depth < self->count) {
        level_work next = work_for(self, work.depth + 1);
        status = end_work(&work, work_on_level(&work, &next, is_first));
        work = next;
    }
    TRY(end_work(&work, status));
    return ctx->backend->synchronize ? ctx->backend->synchronize(ctx) : SINTER_OK;
}

sinter_status hierarchy_build(sinter_context *ctx, hierarchy *self) {
    const int64_t rows = self->aim.matrix->arrays.rows;
    self->memory.ctx = ctx;
    if (rows == 0 || !ctx->backend->runs)
        return SINTER_OK;
    TRY(SHELF_TAKE(&self->memory, 1, self->units));
    TRY(SHELF_TAKE(&self->memory, rows, self->scaling.exponents));
    TRY(import_pattern(self, true));
    TRY(open_level(self));
    return fill_levels(self, true);
}

sinter_status hierarchy_refresh(hierarchy *self) {
    if (self->count == 0)
        return SINTER_OK;
    TRY(import_pattern(self, false));
    return fill_levels(self, false);
}

void hierarchy_release(hierarchy *self) {
    for (int depth = 0; depth < self->count; ++depth) {
        (void)shelf_clear(&self->levels[depth].memory, SINTER_OK);
        (void)shelf_clear(&self->levels[depth].down.memory, SINTER_OK);
    }
    (void)shelf_clear(&self->memory, SINTER_OK);
}

sinter_hierarchy hierarchy_describe(const hierarchy *self) {
    sinter_hierarchy sizes = {self->count, self->levels->kind.block, .bytes = self->memory.bytes};
    for (int depth = 0; depth < self->count; ++depth) {
        const level *own = &self->levels[depth];
        sizes.bytes += own->memory.bytes + own->down.memory.bytes;
        sizes.rows[depth] = bsr_rows(&own->a);
        sizes.entries[depth] = depth == 0 ? self->aim.matrix->arrays.entries : bsr_numbers(&own->a);
    }
    return sizes;
}
