/* The way from a level to the next: P, its adjoint R, and the coarse matrix R A P. */
#include "host/transfer/transfer.h"
#include "host/multigrid/stages.h"
#include "reductions/counts.h"

/* ---- Patterns ---- */

static sinter_status plan_prolongator(shelf *scratch, level *own, int mark) {
    level_transfer *down = &own->down;
    const bsr_pattern owners = {.columns = down->owners,
                                .rows = own->a.pattern.rows,
                                .cols = (int32_t)numbering_size(&down->targets.items)};
    bsr_pattern graph;
    TRY(graph_of_links(scratch, own, mark, &graph));
    return pattern_multiply(&down->memory, &graph, &owners, BSR_MAX_ENTRIES, false,
                            &down->p.pattern);
}

sinter_status transfer_clear(level_transfer *down, sinter_status status) {
    halo_close(&down->sources);
    halo_close(&down->p_of_nodes.entries);
    halo_close(&down->p_of_sources.entries);
    halo_close(&down->ap_of_sources.entries);
    down->coarse.columns = NULL;
    return shelf_clear(&down->memory, status);
}

/* The product gets no columns on any rank if all together have over `most` entries. */
static sinter_status multiply_within(const level_work *work, const bsr_pattern *left,
                                     const bsr_pattern *right, int64_t most, bool is_intermediate,
                                     bsr_pattern *product) {
    TRY(pattern_multiply(&work->own->down.memory, left, right, most, is_intermediate, product));
    int64_t counts[] = {product->entries, !product->columns};
    TRY(ranks_add(work->whole->ranks, 2, counts));
    if (counts[0] > most || counts[1] > 0)
        product->columns = NULL;
    return SINTER_OK;
}

static sinter_status add_ghost_rows(level *own, const bsr_pattern *pattern,
                                    const numbering *columns, const halo *rows,
                                    ghosted_pattern *made) {
    const bsr_pattern own_rows = pattern_own_rows(*pattern, &own->nodes.items);
    return ghosted_pattern_make(&own->down.memory, &own_rows, columns, rows, false, made);
}

/* With no mark, P is the tentative one. The owner of an aggregate gets every row of P and of A P
   that its row of R A P needs, so each sum is made in one place, and in one order. */
static sinter_status try_patterns(const level_work *work, int mark, int64_t most) {
    level *own = work->own;
    level_transfer *down = &own->down;
    const rank_group *ranks = work->whole->ranks;
    const bool stays_on_cpus = !ranks || !ranks->has_gpu; /* a GPU needs rows that are sorted */
    shelf scratch = {.ctx = own->memory.ctx};
    TRY(transfer_clear(down, SINTER_OK));
    TRY(shelf_clear(&scratch, plan_prolongator(&scratch, own, mark)));
    TRY(add_ghost_rows(own, &down->p.pattern, &down->targets.items, &own->nodes,
                       &down->p_of_nodes));
    TRY(multiply_within(work, &own->a.pattern, &down->p_of_nodes.pattern,
                        2 * (own->size.entries + most), stays_on_cpus, &down->ap));
    if (!down->ap.columns)
        return SINTER_OK;
    if (ranks)
        TRY(ranks_find_sources(own));
    else
        down->sources = halo_of_all(own->size.rows);
    TRY(add_ghost_rows(own, &down->p.pattern, &down->targets.items, &down->sources,
                       &down->p_of_sources));
    TRY(add_ghost_rows(own, &down->ap, &down->p_of_nodes.columns, &down->sources,
                       &down->ap_of_sources));
    TRY(pattern_transpose(&down->memory, &down->p_of_sources.pattern, &down->r.pattern));
    const bsr_matrix r = own_rows_of_r(down);
    return multiply_within(work, &r.pattern, &down->ap_of_sources.pattern, most, false,
                           &down->coarse);
}

static sinter_status list_members(shelf *scratch, const level_work *work) {
    level *own = work->own;
    level_transfer *down = &own->down;
    bsr_pattern owners = {.columns = down->owners,
                          .rows = (int32_t)numbering_size(&down->sources.items),
                          .cols = (int32_t)down->targets.items.own};
    if (work->whole->ranks)
        TRY(ranks_map_sources(scratch, own, &owners.columns));
    return pattern_transpose(&own->memory, &owners, &down->members);
}

/* A level's own vectors have room for other ghosts than these two need. */
static sinter_status take_cycle_vectors(level *own) {
    level_transfer *down = &own->down;
    const size_t number = number_bytes(own->kind.is_complex, true);
    const size_t fine = (size_t)own->kind.block * number, coarse = (size_t)own->kind.modes * number;
    TRY(halo_reserve(&down->sources, fine));
    TRY(halo_reserve(&down->targets, coarse));
    TRY(shelf_take(&down->memory, numbering_size(&down->sources.items), fine, &down->residual));
    return shelf_take(&down->memory, numbering_size(&down->targets.items), coarse,
                      &down->correction);
}

static int32_t first_row_of_chunk(const level_transfer *down, int chunk) {
    return (int32_t)((int64_t)down->ap.rows * chunk / down->chunks);
}

/* The values of A P would be the largest thing in set-up. A chunk of them is about a third of the
   finest matrix's. Ranks need each other's rows, so there it is one chunk. */
static sinter_status cut_chunks(const level_work *work) {
    enum { LEAST_CHUNK = 1 << 16 };
    level_transfer *down = &work->own->down;
    const csr_view *finest = &work->whole->aim.matrix->arrays;
    const int64_t numbers = (int64_t)down->ap.entries * down->p.height * down->p.width;
    const int64_t chunk = finest->entries / (csr_is_single(finest) ? 6 : 3) + LEAST_CHUNK;
    down->chunks = work->whole->ranks
                       ? 1
                       : (int)least_of(1 + numbers / chunk, least_of(down->ap.rows, MAX_CHUNKS));
    down->chunk_starts[down->chunks] = down->ap.entries;
    for (int c = 1; c < down->chunks; ++c)
        TRY(download_bytes(down->memory.ctx, down->ap.offsets + first_row_of_chunk(down, c),
                           &down->chunk_starts[c], sizeof(int32_t)));
    return SINTER_OK;
}

sinter_status transfer_plan_patterns(level_work *work, int64_t most) {
    level *own = work->own;
    level_transfer *down = &own->down;
    const level_kind kind = own->kind;
    down->p = (bsr_matrix){.height = kind.block, .width = kind.modes, kind.is_complex, true};
    down->r = (bsr_matrix){.height = kind.modes, .width = kind.block, kind.is_complex, true};
    TRY(try_patterns(work, LINK_SMOOTHS, most));
    if (!down->coarse.columns) {
        down->hub_length = 0;
        TRY(try_patterns(work, 0, most));
    }
    if (!down->coarse.columns)
        return transfer_clear(down, SINTER_OK);
    shelf scratch = {.ctx = own->memory.ctx};
    TRY(shelf_clear(&scratch, list_members(&scratch, work)));
    down->p_entries = down->p_of_nodes.entries.items.own;
    TRY(ranks_add(work->whole->ranks, 1, &down->p_entries));
    if (work->whole->ranks)
        TRY(take_cycle_vectors(own));
    TRY(bsr_take_values(&down->memory, &down->p));
    TRY(bsr_take_values(&down->memory, &down->r));
    return cut_chunks(work);
}

/* ---- Values ---- */

/* Theory asks for 4 / 3 over the spectral radius. The bounds overrate that on a coarse level, and
   by more in a system. A flow turns the spectrum off the real axis, where the step must be shorter.
 */
static double damping_of(const level_work *work) {
    const bool is_system = !kind_is_scalar(work->own->kind);
    if (!work->whole->aim.is_hermitian)
        return is_system ? 1.3 : 1;
    return is_system ? 2.1 : work->depth > 0 ? 1.9 : 1.6;
}

static sinter_status run_pass(sinter_context *ctx, prolongator_plan *plan, pass_frame frame) {
    plan->frame = frame;
    return submit_prolongator_pass(ctx, plan);
}

/* The owner of an aggregate factors its modes, and tells the ranks that hold its members. */
static sinter_status factor_modes(level_work *work, level_work *next, prolongator_plan *plan) {
    sinter_context *ctx = work->rows_memory.ctx;
    level *own = work->own;
    level_transfer *down = &own->down;
    const level_kind kind = own->kind;
    const size_t row_bytes = (size_t)kind.modes * number_bytes(kind.is_complex, false);
    const size_t node_bytes = (size_t)kind.block * row_bytes,
                 coarse_bytes = (size_t)kind.modes * row_bytes;
    const int64_t aggregates = down->members.rows;
    prolongator_plan gram = *plan;
    TRY(spread_over(&work->rows_memory, &down->sources,
                    halo_own(&own->nodes, work->rows.modes, node_bytes), node_bytes,
                    &gram.rows.modes));
    TRY(shelf_take(&next->rows_memory, aggregates, coarse_bytes, &gram.coarse_modes));
    TRY(run_pass(ctx, &gram, pass_over(SUM_GRAM, kind, aggregates * kind.modes * kind.modes)));
    TRY(run_pass(ctx, &gram, pass_over(FACTOR_GRAM, kind, aggregates)));
    TRY(spread_over(&work->rows_memory, &down->targets, gram.coarse_modes, coarse_bytes,
                    &plan->coarse_modes));
    return spread_over(&next->rows_memory, &next->own->nodes, gram.coarse_modes, coarse_bytes,
                       &next->rows.modes);
}

static sinter_status make_prolongator(level_work *work, level_work *next) {
    sinter_context *ctx = work->rows_memory.ctx;
    const level *own = work->own;
    level_transfer *down = &work->own->down;
    const level_kind kind = own->kind;
    const int64_t rows = bsr_rows(&own->a);
    prolongator_plan plan = {.a = own->a,
                             .p = down->p,
                             .rows = work->rows,
                             .weights = own->weights,
                             .marks = down->marks,
                             .hub_length = down->hub_length,
                             .owners = down->owners,
                             .members = down->members,
                             .damping = damping_of(work)};
    TRY(factor_modes(work, next, &plan));
    TRY(shelf_take(&work->rows_memory, rows * kind.modes, number_bytes(kind.is_complex, true),
                   &plan.tentative));
    TRY(run_pass(ctx, &plan, pass_over(ORTHONORMALIZE, kind, rows)));
    TRY(run_pass(ctx, &plan, pass_along(SMOOTH_ROWS, kind, &own->a.pattern, kind.block)));
    bsr_adjoint_plan adjoint = {.adjoint = down->r};
    TRY(ghosted_matrix_fill(&work->rows_memory, &down->p_of_sources, &down->p, &adjoint.source));
    return submit_bsr_adjoint(ctx, &adjoint);
}

static int64_t largest_chunk(const level_transfer *down) {
    int64_t largest = down->chunks == 1 ? down->ap_of_sources.pattern.entries : 0;
    for (int c = 0; c < down->chunks; ++c)
        if (down->chunk_starts[c + 1] - down->chunk_starts[c] > largest)
            largest = down->chunk_starts[c + 1] - down->chunk_starts[c];
    return largest;
}

static sinter_status multiply_chunks(shelf *scratch, const level_work *work, bsr_matrix coarse) {
    level_transfer *down = &work->own->down;
    halo *entries = &down->ap_of_sources.entries;
    bsr_matrix p = {0},
               ap = {down->ap, .height = down->p.height, down->p.width, down->p.is_complex, false};
    bsr_matrix of_sources = ap;
    of_sources.pattern = down->ap_of_sources.pattern;
    coarse.pattern = down->coarse;
    TRY(ghosted_matrix_fill(scratch, &down->p_of_nodes, &down->p, &p));
    TRY(shelf_take(scratch, largest_chunk(down), block_bytes(&ap), &of_sources.values));
    ap.values = halo_own(entries, of_sources.values, block_bytes(&ap));
    for (int c = 0; c < down->chunks; ++c) {
        const index_range rows = {first_row_of_chunk(down, c), first_row_of_chunk(down, c + 1)};
        const index_range sources = {0, of_sources.pattern.rows};
        ap.first_entry = of_sources.first_entry = down->chunk_starts[c];
        TRY(bsr_multiply(scratch->ctx,
                         (bsr_product_plan){work->exact, p, ap, work->scaling, .rows = rows,
                                            .inner = {0, down->ap.rows}}));
        TRY(halo_share(entries, of_sources.values, block_bytes(&ap)));
        TRY(bsr_multiply(scratch->ctx,
                         (bsr_product_plan){own_rows_of_r(down), of_sources, coarse,
                                            .rows = {0, down->coarse.rows},
                                            .inner = down->chunks == 1 ? sources : rows}));
    }
    return SINTER_OK;
}

sinter_status transfer_coarsen(level_work *work, level_work *next) {
    shelf scratch = {.ctx = work->rows_memory.ctx};
    TRY(shelf_clear(&work->rows_memory, make_prolongator(work, next)));
    next->exact = next->own->a;
    next->exact.is_single = false;
    TRY(bsr_take_values(&next->exact_memory, &next->exact));
    return shelf_clear(&scratch, multiply_chunks(&scratch, work, next->exact));
}
