/* Runs the passes of device/multigrid/formulas/aggregation.h. */
#include "host/multigrid/stages.h"
#include "reductions/counts.h"

static sinter_status run(sinter_context *ctx, aggregation_plan *plan, int pass,
                         const bsr_pattern *walked) {
    const level_kind kind = plan->frame.kind;
    plan->frame =
        walked ? pass_along(pass, kind, walked, 1) : pass_over(pass, kind, plan->a.pattern.rows);
    return submit_aggregation_pass(ctx, plan);
}

sinter_status graph_of_links(shelf *memory, const level *own, int mark, bsr_pattern *graph) {
    const bsr_pattern *a = &own->a.pattern;
    aggregation_plan plan = {
        .frame.kind = own->kind, .a = own->a, .marks = own->down.marks, .mark = mark};
    TRY(pattern_begin(memory, a->rows, a->rows, &plan.graph));
    TRY(run(memory->ctx, &plan, COUNT_LINKS, a));
    TRY(pattern_reserve(memory, BSR_MAX_ENTRIES, &plan.graph));
    if (!plan.graph.columns)
        return REFUSE("the matrix has too many entries for multigrid");
    *graph = plan.graph;
    return run(memory->ctx, &plan, LIST_LINKS, a);
}

/* Runs a pass, and gives the ghosts the words that it has written. It goes on after a failure, so
   that the ranks need not agree each time. */
static void run_and_fill(const level *own, aggregation_plan *plan, int pass,
                         const bsr_pattern *walked, void *written, sinter_status *status) {
    if (*status == SINTER_OK)
        *status = run(own->memory.ctx, plan, pass, walked);
    GO_ON(*status, halo_fill(&own->nodes, written, sizeof(int32_t)));
}

/* The rounds are fixed, so that none needs a wait. The few nodes that they leave open go on to the
   next stage. */
static void hold_election(const level *own, aggregation_plan *plan, int least_neighbours,
                          int rounds, sinter_status *status) {
    plan->least_neighbours = least_neighbours;
    run_and_fill(own, plan, OPEN_ELECTION, &plan->graph, plan->keys, status);
    for (int round = 0; round < rounds; ++round) {
        run_and_fill(own, plan, SPREAD_KEYS, &plan->graph, plan->reach, status);
        run_and_fill(own, plan, ELECT_ROOTS, &plan->graph, plan->keys, status);
    }
    run_and_fill(own, plan, JOIN_ROOTS, &plan->graph, plan->owners, status);
}

/* The first roots take their neighbours, and leave gaps. The larger gaps get roots of their own. */
static sinter_status elect_roots(shelf *scratch, const level *own, aggregation_plan *plan) {
    sinter_status status = SINTER_OK;
    TRY(graph_of_links(scratch, own, LINK_BINDS, &plan->graph));
    TRY(SHELF_TAKE(scratch, plan->graph.rows, plan->keys));
    TRY(SHELF_TAKE(scratch, plan->graph.rows, plan->reach));
    if (own->nodes.ctx)
        TRY(ranks_agree(scratch->ctx, SINTER_OK));
    hold_election(own, plan, 1, 13, &status);
    hold_election(own, plan, 5, 7, &status);
    return status;
}

/* Upwinding makes the links along a flow only a few times stronger, and aggregates should follow
   them all the same. */
static float strong_share(const level_work *work) {
    return work->whole->aim.is_hermitian || !kind_is_scalar(work->own->kind) ? 0.2F : 0.42F;
}

/* Only an unsymmetric scalar equation reads the mirror images. */
static sinter_status measure_strength(shelf *scratch, level *own, aggregation_plan *plan,
                                      ghosted_pattern *nearby) {
    const bsr_pattern rows = pattern_own_rows(own->a.pattern, &own->nodes.items);
    if (!plan->is_hermitian && kind_is_scalar(own->kind)) {
        TRY(ghosted_pattern_make(scratch, &rows, &own->nodes.items, &own->nodes, true, nearby));
        TRY(ghosted_matrix_fill(scratch, nearby, &own->a, &plan->mirrors));
    }
    TRY(run(scratch->ctx, plan, MEASURE_LINKS, &own->a.pattern));
    TRY(halo_share(&own->nodes, plan->levels, sizeof *plan->levels));
    return run(scratch->ctx, plan, MARK_LINKS, &own->a.pattern);
}

static sinter_status number_roots(level *own, aggregation_plan *plan) {
    scan_totals roots;
    TRY(scan_counts(own->memory.ctx, plan->numbers, own->a.pattern.rows, &roots));
    own->down.aggregates = roots.sum;
    own->down.targets = halo_of_all(roots.sum);
    return run(own->memory.ctx, plan, NUMBER_OWNERS, NULL);
}

static sinter_status find_owners(shelf *scratch, level_work *work) {
    sinter_context *ctx = scratch->ctx;
    level *own = work->own;
    const bsr_pattern *a = &own->a.pattern;
    shelf brief = {.ctx = ctx};
    ghosted_pattern nearby = {0};
    aggregation_plan plan = {.frame.kind = own->kind,
                             .a = own->a,
                             .rows = work->rows,
                             .is_hermitian = work->whole->aim.is_hermitian,
                             .strong_share = strong_share(work),
                             .hub_length = own->down.hub_length,
                             .marks = own->down.marks,
                             .owners = own->down.owners};
    TRY(SHELF_TAKE(scratch, a->entries, plan.links));
    TRY(SHELF_TAKE(scratch, a->rows, plan.tops));
    TRY(SHELF_TAKE(scratch, a->rows, plan.levels));
    if (work->whole->ranks)
        TRY(upload_labels(scratch, &own->nodes.items, &plan.labels));
    const sinter_status status = measure_strength(&brief, own, &plan, &nearby);
    halo_close(&nearby.entries);
    TRY(shelf_clear(&brief, status));
    TRY(shelf_clear(&brief, elect_roots(&brief, own, &plan)));
    TRY(SHELF_TAKE(scratch, a->rows + 1, plan.numbers));
    plan.next_owners = plan.numbers;
    for (int round = 0; round < 2; ++round) { /* even, so that the owners end in their own array */
        int32_t *before = plan.owners;
        TRY(run(ctx, &plan, JOIN_NEIGHBOURS, a));
        plan.owners = plan.next_owners;
        plan.next_owners = before;
        if (round == 0)
            TRY(halo_share(&own->nodes, plan.owners, sizeof *plan.owners));
    }
    TRY(run(ctx, &plan, FLAG_ROOTS, NULL));
    TRY(halo_share(&own->nodes, plan.owners, sizeof *plan.owners));
    return work->whole->ranks ? ranks_number_aggregates(work) : number_roots(own, &plan);
}

sinter_status aggregate_nodes(level_work *work) {
    level *own = work->own;
    level_transfer *down = &own->down;
    const bsr_pattern *a = &own->a.pattern;
    int64_t longest = a->longest;
    shelf scratch = {.ctx = own->memory.ctx};
    TRY(ranks_raise(work->whole->ranks, 1, &longest));
    down->hub_length = (int32_t)least_of(64 + 8 * (own->size.entries / own->size.rows), longest);
    TRY(SHELF_TAKE(&own->memory, a->entries, down->marks));
    TRY(SHELF_TAKE(&own->memory, a->rows, down->owners));
    return shelf_clear(&scratch, find_owners(&scratch, work));
}
