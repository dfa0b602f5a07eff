/* The way from a level to the next: P, its adjoint R, and the coarse matrix R A P. */
#include "host/transfer/transfer.h"
#include "host/multigrid/stages.h"
#include "reductions/counts.h"

/* ---- Patterns ---- */

static sinter_status plan_prolongator(shelf *scratch, level *own, int mark) {
    level_transfer *down = &own->down;
    const bsr_pattern owners = {
        .columns = down->owners, .rows = own->a.pattern.rows, .cols = down->members.rows};
    bsr_pattern graph;
    TRY(graph_of_links(scratch, own, mark, &graph));
    return pattern_multiply(&down->memory, &graph, &owners, BSR_MAX_ENTRIES, false,
                            &down->p.pattern);
}

/* With no mark, P is the tentative one. */
static sinter_status try_patterns(level *own, int mark, int64_t most) {
    level_transfer *down = &own->down;
    const bsr_pattern *a = &own->a.pattern;
    shelf scratch = {.ctx = own->memory.ctx};
    TRY(shelf_clear(&down->memory, SINTER_OK));
    TRY(shelf_clear(&scratch, plan_prolongator(&scratch, own, mark)));
    TRY(pattern_multiply(&down->memory, a, &down->p.pattern, 2 * (a->entries + most), true,
                         &down->ap));
    if (!down->ap.columns)
        return SINTER_OK;
    TRY(pattern_transpose(&down->memory, &down->p.pattern, &down->r.pattern));
    return pattern_multiply(&down->memory, &down->r.pattern, &down->ap, most, false, &down->coarse);
}

static int32_t first_row_of_chunk(const level_transfer *down, int chunk) {
    return (int32_t)((int64_t)down->ap.rows * chunk / down->chunks);
}

/* The values of A P would be the largest thing in set-up. A chunk of them is about a third of the
   finest matrix's. */
static sinter_status cut_chunks(const level_work *work) {
    enum { LEAST_CHUNK = 1 << 16 };
    level_transfer *down = &work->own->down;
    const csr_view *finest = &work->whole->aim.matrix->arrays;
    const int64_t numbers = (int64_t)down->ap.entries * down->p.height * down->p.width;
    const int64_t chunk = finest->entries / (csr_is_single(finest) ? 6 : 3) + LEAST_CHUNK;
    down->chunks = (int)least_of(1 + numbers / chunk, least_of(down->ap.rows, MAX_CHUNKS));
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
    TRY(try_patterns(own, LINK_SMOOTHS, most));
    if (!down->coarse.columns) {
        down->hub_length = 0;
        TRY(try_patterns(own, 0, most));
    }
    if (!down->coarse.columns)
        return shelf_clear(&down->memory, SINTER_OK);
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

static sinter_status make_prolongator(level_work *work, level_work *next) {
    sinter_context *ctx = work->rows_memory.ctx;
    const level *own = work->own;
    const level_transfer *down = &own->down;
    const level_kind kind = own->kind;
    const int64_t rows = bsr_rows(&own->a), coarse_numbers = bsr_rows(&down->r) * kind.modes;
    TRY(shelf_take(&next->rows_memory, coarse_numbers, number_bytes(kind.is_complex, false),
                   &next->rows.modes));
    prolongator_plan plan = {.a = own->a,
                             .p = down->p,
                             .rows = work->rows,
                             .weights = own->weights,
                             .marks = down->marks,
                             .hub_length = down->hub_length,
                             .owners = down->owners,
                             .members = down->members,
                             .damping = damping_of(work),
                             .coarse_modes = next->rows.modes};
    TRY(shelf_take(&work->rows_memory, rows * kind.modes, number_bytes(kind.is_complex, true),
                   &plan.tentative));
    const pass_frame frames[] = {pass_over(SUM_GRAM, kind, coarse_numbers),
                                 pass_over(FACTOR_GRAM, kind, down->members.rows),
                                 pass_over(ORTHONORMALIZE, kind, rows),
                                 pass_along(SMOOTH_ROWS, kind, &own->a.pattern, kind.block)};
    for (size_t f = 0; f < sizeof frames / sizeof *frames; ++f) {
        plan.frame = frames[f];
        TRY(submit_prolongator_pass(ctx, &plan));
    }
    return submit_bsr_adjoint(ctx, &(bsr_adjoint_plan){down->p, down->r});
}

static sinter_status multiply_chunks(shelf *scratch, const level_work *work,
                                     const bsr_matrix *coarse) {
    const level_transfer *down = &work->own->down;
    bsr_matrix ap = {down->ap, .height = down->p.height, down->p.width, down->p.is_complex, false};
    int64_t largest = 0;
    for (int c = 0; c < down->chunks; ++c)
        if (down->chunk_starts[c + 1] - down->chunk_starts[c] > largest)
            largest = down->chunk_starts[c + 1] - down->chunk_starts[c];
    TRY(shelf_take(scratch, largest * ap.height * ap.width, number_bytes(ap.is_complex, false),
                   &ap.values));
    for (int c = 0; c < down->chunks; ++c) {
        const index_range rows = {first_row_of_chunk(down, c), first_row_of_chunk(down, c + 1)};
        ap.first_entry = down->chunk_starts[c];
        TRY(bsr_multiply(scratch->ctx,
                         (bsr_product_plan){work->exact, down->p, ap, work->scaling, .rows = rows,
                                            .inner = {0, down->ap.rows}}));
        TRY(bsr_multiply(scratch->ctx,
                         (bsr_product_plan){down->r, ap, *coarse, .rows = {0, down->coarse.rows},
                                            .inner = rows}));
    }
    return SINTER_OK;
}

sinter_status transfer_coarsen(level_work *work, level_work *next) {
    shelf scratch = {.ctx = work->rows_memory.ctx};
    TRY(shelf_clear(&work->rows_memory, make_prolongator(work, next)));
    next->exact = next->own->a;
    next->exact.is_single = false;
    TRY(bsr_take_values(&next->exact_memory, &next->exact));
    return shelf_clear(&scratch, multiply_chunks(&scratch, work, &next->exact));
}
