/* Takes each level through the stages. The first time also decides the patterns, and where to stop.
 */
#include "host/multigrid/stages.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

static bool is_small(const level *own) {
    return level_rows(own) <= COARSEST_ROWS;
}

/* The level has its kind, its nodes and its pattern. */
static sinter_status open_level(hierarchy *self) {
    level *own = &self->levels[self->count++];
    const size_t bytes = number_bytes(own->kind.is_complex, true);
    int64_t size[] = {own->nodes.items.own, own->a.pattern.entries};
    TRY(ranks_add(self->ranks, 2, size));
    own->size = (pattern_size){size[0], size[1]};
    TRY(halo_reserve(&own->nodes, (size_t)own->kind.block * bytes));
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
    int64_t left = 2 * growth * level_numbers(self->levels);
    for (int depth = 1; depth < self->count; ++depth)
        left -= level_numbers(&self->levels[depth]);
    const int64_t numbers = least_of(left > 0 ? left : 0, growth * level_numbers(own) * 5 / 4);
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
    const int64_t coarse_rows = own->down.aggregates * modes;
    if (coarse_rows == 0 || 5 * coarse_rows > 4 * level_rows(own) ||
        coarse_rows * modes > BSR_MAX_ENTRIES)
        return SINTER_OK;
    TRY(transfer_plan_patterns(work, most_coarse_entries(self, own)));
    if (!own->down.coarse.columns)
        return SINTER_OK;
    own[1].kind = (level_kind){own->kind.is_complex, modes, modes};
    own[1].a.pattern = own->down.coarse;
    if (self->ranks)
        TRY(ranks_number_level(self, own + 1));
    else
        own[1].nodes = halo_of_all(own->down.aggregates);
    return open_level(self);
}

static sinter_status invert(const level_work *work) {
    hierarchy *self = work->whole;
    const int64_t rows = bsr_rows(&work->exact);
    if (!self->inverse)
        TRY(shelf_take(&self->memory, rows * rows, number_bytes(work->exact.is_complex, false),
                       &self->inverse));
    if (rows == 0) /* another rank has them all */
        return SINTER_OK;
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
    self->memory.ctx = ctx;
    self->ranks = csr_ranks(self->aim.matrix);
    for (level *own = self->levels; own < self->levels + SINTER_MAX_LEVELS; ++own)
        own->memory.ctx = own->down.memory.ctx = ctx;
    if (self->aim.rows == 0 || !ctx->backend->runs)
        return SINTER_OK;
    TRY(SHELF_TAKE(&self->memory, 1, self->units));
    TRY(import_pattern(self, true));
    TRY(SHELF_TAKE(&self->memory, self->source.rows, self->scaling.exponents));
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
    for (level *own = self->levels; own < self->levels + SINTER_MAX_LEVELS; ++own) {
        (void)transfer_clear(&own->down, shelf_clear(&own->memory, SINTER_OK));
        halo_close(&own->down.targets);
        halo_close(&own->nodes);
    }
    moved_matrix_close(&self->moved);
    (void)arena_clear(&self->host_memory, shelf_clear(&self->memory, SINTER_OK));
}

sinter_hierarchy hierarchy_describe(const hierarchy *self) {
    sinter_hierarchy sizes = {self->count, self->levels->kind.block,
                              .bytes = self->memory.bytes + self->moved.memory.bytes};
    for (int depth = 0; depth < self->count; ++depth) {
        const level *own = &self->levels[depth];
        sizes.bytes += own->memory.bytes + own->down.memory.bytes;
        sizes.rows[depth] = own->nodes.items.own * own->kind.block;
        sizes.entries[depth] = depth == 0 ? self->aim.matrix->arrays.entries : bsr_numbers(&own->a);
    }
    return sizes;
}
