/* Runs the passes of device/multigrid/formulas/aggregation.h. */
#include "host/multigrid/stages.h"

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

/* The rounds are fixed, so that none needs a wait. The few nodes that they leave open go on to the
   next stage. */
static sinter_status hold_election(sinter_context *ctx, aggregation_plan *plan,
                                   int least_neighbours, int rounds) {
    plan->least_neighbours = least_neighbours;
    TRY(run(ctx, plan, OPEN_ELECTION, &plan->graph));
    for (int round = 0; round < rounds; ++round) {
        TRY(run(ctx, plan, SPREAD_KEYS, &plan->graph));
        TRY(run(ctx, plan, ELECT_ROOTS, &plan->graph));
    }
    return run(ctx, plan, JOIN_ROOTS, &plan->graph);
}

/* The first roots take their neighbours, and leave gaps. The larger gaps get roots of their own. */
static sinter_status elect_roots(shelf *scratch, const level *own, aggregation_plan *plan) {
    TRY(graph_of_links(scratch, own, LINK_BINDS, &plan->graph));
    TRY(SHELF_TAKE(scratch, plan->graph.rows, plan->keys));
    TRY(SHELF_TAKE(scratch, plan->graph.rows, plan->reach));
    TRY(hold_election(scratch->ctx, plan, 1, 13));
    return hold_election(scratch->ctx, plan, 5, 7);
}

/* Upwinding makes the links along a flow only a few times stronger, and aggregates should follow
   them all the same. */
static float strong_share(const level_work *work) {
    return work->whole->aim.is_hermitian || !kind_is_scalar(work->own->kind) ? 0.2F : 0.42F;
}

static sinter_status find_owners(shelf *scratch, const level_work *work, int32_t *aggregates) {
    sinter_context *ctx = scratch->ctx;
    const level *own = work->own;
    const bsr_pattern *a = &own->a.pattern;
    shelf election = {.ctx = ctx};
    scan_totals roots;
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
    TRY(run(ctx, &plan, MEASURE_LINKS, a));
    TRY(run(ctx, &plan, MARK_LINKS, a));
    TRY(shelf_clear(&election, elect_roots(&election, own, &plan)));
    TRY(SHELF_TAKE(scratch, a->rows + 1, plan.numbers));
    plan.next_owners = plan.numbers;
    for (int round = 0; round < 2; ++round) { /* even, so that the owners end in their own array */
        int32_t *before = plan.owners;
        TRY(run(ctx, &plan, JOIN_NEIGHBOURS, a));
        plan.owners = plan.next_owners;
        plan.next_owners = before;
    }
    TRY(run(ctx, &plan, FLAG_ROOTS, NULL));
    TRY(scan_counts(ctx, plan.numbers, a->rows, &roots));
    *aggregates = (int32_t)roots.sum;
    return run(ctx, &plan, NUMBER_OWNERS, NULL);
}

sinter_status aggregate_nodes(level_work *work) {
    level *own = work->own;
    level_transfer *down = &own->down;
    const bsr_pattern *a = &own->a.pattern;
    const int64_t hub_length = 64 + 8 * ((int64_t)a->entries / a->rows);
    shelf scratch = {.ctx = own->memory.ctx};
    bsr_pattern owners = {.rows = a->rows};
    down->hub_length = hub_length < a->longest ? (int32_t)hub_length : a->longest;
    TRY(SHELF_TAKE(&own->memory, a->entries, down->marks));
    TRY(SHELF_TAKE(&own->memory, a->rows, down->owners));
    TRY(shelf_clear(&scratch, find_owners(&scratch, work, &owners.cols)));
    owners.columns = down->owners;
    return pattern_transpose(&own->memory, &owners, &down->members);
}
