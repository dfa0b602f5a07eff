/* The loops of dot, cdot and axpy run on every pair of vectors, 4 KiB at a time, so all but the
   first find their data in the cache. The dots' blocks are chained as in dot.cu. */
#include "host/cpu/reduce/reduce.h"

#include "reductions/builtin/builtin.h"
#include "reductions/counts.h"
#include "reductions/cpu/engine.h"
#include "reductions/cpu/lanes.h"
#include "reductions/cpu/tile_shares.h"

_Static_assert(2 * BLOCK_PLAN_PAIRS <= MOST_PART_SHARES, "a part has room for complex dots");

typedef struct block_job {
    const block_plan *plan;
    sinter_simd simd;
    sinter_cpu_loop loop;
    int64_t pieces; /* of TILE_BYTES in a vector */
    int chains, sums_in_a_pair;
    element_value coefficients[BLOCK_PLAN_PAIRS];
} block_job;

static block_job start_job(const cpu_team *team, const block_plan *plan,
                           const sinter_functor *functor) {
    return (block_job){.plan = plan,
                       .simd = team->simd,
                       .loop = functor->loops[plan->type][team->simd],
                       .pieces = order_tiles(&plan->order),
                       .chains =
                           plan->order.blocks < ORDER_LANES ? plan->order.blocks : ORDER_LANES,
                       .sums_in_a_pair = functor->signature.accumulators};
}

static double bytes_of(const block_plan *plan) {
    return (double)plan->order.sites * plan->element_bytes * (plan->nx + plan->ny);
}

static void run_pair(const block_job *job, int64_t piece, int pair, sinter_chunk *chunk) {
    const block_plan *plan = job->plan;
    const int64_t whole = TILE_BYTES / plan->element_bytes,
                  left = plan->order.sites - piece * whole;
    chunk->sites = chunk->window = left < whole ? left : whole;
    chunk->site_length = 1;
    chunk->scalars = &job->coefficients[pair];
    chunk->vectors[0] = (char *)plan->x[pair / plan->ny] + piece * TILE_BYTES;
    chunk->vectors[1] = (char *)plan->y[pair % plan->ny] + piece * TILE_BYTES;
    job->loop(chunk);
}

/* What the next pair reads first, or after the last, the first pair of `next_piece`. */
static tile_starts after_pair(const block_job *job, int64_t piece, int pair, int64_t next_piece) {
    const block_plan *plan = job->plan;
    const int next_pair = (pair + 1) % (plan->nx * plan->ny);
    const int64_t ahead = next_pair > 0 ? piece : next_piece;
    tile_starts next = {0};
    if (ahead + 1 < job->pieces && next_pair % plan->ny == 0)
        next.start[next.count++] = (char *)plan->x[next_pair / plan->ny] + ahead * TILE_BYTES;
    if (ahead + 1 < job->pieces && next_pair < plan->ny)
        next.start[next.count++] = (char *)plan->y[next_pair] + ahead * TILE_BYTES;
    return next;
}

static void dot_block(const block_job *job, int block) {
    const block_plan *plan = job->plan;
    const int pairs = plan->nx * plan->ny, width = job->sums_in_a_pair;
    lane_sums lanes[2 * BLOCK_PLAN_PAIRS];
    double terms[4][TILE_SITES];
    sinter_chunk chunk = {.hi = {terms[0], terms[1]}, .lo = {terms[2], terms[3]}};
    for (int r = 0; r < pairs * width; ++r)
        lanes_clear(&lanes[r], SINTER_SUM, ORDER_LANES);
    tiles_ahead ahead = {0};
    for (int64_t piece = block; piece < job->pieces; piece += plan->order.blocks)
        for (int pair = 0; pair < pairs; ++pair) {
            run_pair(job, piece, pair, &chunk);
            ahead.next = after_pair(job, piece, pair, piece + plan->order.blocks);
            lanes_merge_chunk(job->simd, &lanes[pair * width], &functor_cdot.signature,
                              plan->order.sites_per_lane, &chunk, &ahead);
        }
    for (int r = 0; r < pairs * width; ++r) {
        sinter_pair *chain = &plan->io.partials[r * ORDER_LANES + block % ORDER_LANES];
        const sinter_pair total = lanes_total(job->simd, &lanes[r], SINTER_SUM, ORDER_LANES);
        *chain = block < ORDER_LANES ? total : sinter_merge(SINTER_SUM, *chain, total);
    }
}

static void dot_chains(const void *argument, int64_t share, int64_t shares) {
    const block_job *job = argument;
    const int end = (int)share_start(job->chains, share + 1, shares);
    for (int chain = (int)share_start(job->chains, share, shares); chain < end; ++chain)
        for (int block = chain; block < job->plan->order.blocks; block += ORDER_LANES)
            dot_block(job, block);
}

/* For a rank's share, which has no order. */
static void dot_pieces(const void *argument, int64_t part, int64_t parts) {
    const block_job *job = argument;
    const int pairs = job->plan->nx * job->plan->ny, width = job->sums_in_a_pair;
    rank_share shares[2 * BLOCK_PLAN_PAIRS];
    double terms[4][TILE_SITES];
    sinter_chunk chunk = {.hi = {terms[0], terms[1]}, .lo = {terms[2], terms[3]}};
    for (int r = 0; r < pairs * width; ++r)
        shares[r] = share_of_nothing(SINTER_SUM);
    const int64_t end = share_start(job->pieces, part + 1, parts);
    for (int64_t piece = share_start(job->pieces, part, parts); piece < end; ++piece)
        for (int pair = 0; pair < pairs; ++pair) {
            run_pair(job, piece, pair, &chunk);
            const tile_starts next = after_pair(job, piece, pair, piece + 1);
            shares_merge_chunk(job->simd, &shares[pair * width], &functor_cdot.signature, &chunk,
                               &next);
        }
    part_shares_store((part_shares *)job->plan->io.partials, part, parts, shares, pairs * width);
}

void cpu_block_dot(const cpu_team *team, const block_plan *whole) {
    block_plan live = *whole;
    const block_plan *plan = &live;
    live.nx = block_live_x(whole);
    if (live.nx <= 0)
        return;
    const block_job job = start_job(team, plan, plan->parts == 2 ? &functor_cdot : &functor_dot);
    if (plan->io.is_share)
        team_run(team, least_of(job.pieces, MOST_PARTS), bytes_of(plan), dot_pieces, &job);
    else
        team_run(team, job.chains, bytes_of(plan), dot_chains, &job);
    for (int r = 0; r < plan->nx * plan->ny * plan->parts; ++r) {
        const int pair = r / plan->parts;
        const int at = block_entry(plan, pair / plan->ny, pair % plan->ny) + r % plan->parts;
        if (plan->io.is_share)
            ((rank_share *)plan->io.result)[at] =
                part_shares_merged((const part_shares *)plan->io.partials, SINTER_SUM, r);
        else
            block_store_sum(plan, at,
                            lanes_combine_blocks(team->simd, SINTER_SUM, ORDER_LANES, job.chains,
                                                 plan->io.partials + r * ORDER_LANES));
    }
}

static void axpy_share(const void *argument, int64_t share, int64_t shares) {
    const block_job *job = argument;
    sinter_chunk chunk = {0};
    const int64_t end = share_start(job->pieces, share + 1, shares);
    for (int64_t piece = share_start(job->pieces, share, shares); piece < end; ++piece)
        for (int pair = 0; pair < job->plan->nx * job->plan->ny; ++pair)
            run_pair(job, piece, pair, &chunk);
}

void cpu_block_axpy(const cpu_team *team, const block_axpy_plan *update) {
    block_plan live = update->vectors;
    const block_plan *plan = &live;
    live.nx = block_live_x(&update->vectors);
    if (live.nx <= 0)
        return;
    block_job job = start_job(team, plan, &functor_axpy);
    for (int pair = 0; pair < plan->nx * plan->ny; ++pair)
        store_element(plan->type,
                      block_coefficient(plan, &update->a, pair / plan->ny, pair % plan->ny, true),
                      &job.coefficients[pair]);
    team_run(team, job.pieces, bytes_of(plan), axpy_share, &job);
}
