/* The loops of dot, cdot and axpy run on every pair of vectors, 4 KiB at a time, so all but the
   first find their data in the cache. The dots' blocks are chained as in dot.cu. */
#include "host/cpu/reduce/reduce.h"

#include "reductions/builtin/builtin.h"
#include "reductions/cpu/engine.h"
#include "reductions/cpu/lanes.h"

typedef struct tile_job {
    const block_tile *tile;
    sinter_simd simd;
    sinter_cpu_loop loop;
    int64_t pieces; /* of TILE_BYTES in a vector */
    int chains, sums_in_a_pair;
    element_value coefficients[TILE_PAIRS];
} tile_job;

static tile_job start_job(const cpu_team *team, const block_tile *tile,
                          const sinter_functor *functor) {
    return (tile_job){.tile = tile,
                      .simd = team->simd,
                      .loop = functor->loops[tile->type][team->simd],
                      .pieces = order_tiles(&tile->order),
                      .chains = tile->order.blocks < ORDER_LANES ? tile->order.blocks : ORDER_LANES,
                      .sums_in_a_pair = functor->signature.accumulators};
}

static double bytes_of(const block_tile *tile) {
    return (double)tile->order.sites * tile->element_bytes * (tile->nx + tile->ny);
}

static void run_pair(const tile_job *job, int64_t piece, int pair, sinter_chunk *chunk) {
    const block_tile *tile = job->tile;
    const int64_t whole = TILE_BYTES / tile->element_bytes,
                  left = tile->order.sites - piece * whole;
    chunk->sites = chunk->window = left < whole ? left : whole;
    chunk->site_length = 1;
    chunk->scalars = &job->coefficients[pair];
    chunk->vectors[0] = (char *)tile->x[pair / tile->ny] + piece * TILE_BYTES;
    chunk->vectors[1] = (char *)tile->y[pair % tile->ny] + piece * TILE_BYTES;
    job->loop(chunk);
}

static void dot_block(const tile_job *job, int block) {
    const block_tile *tile = job->tile;
    const int pairs = tile->nx * tile->ny, width = job->sums_in_a_pair;
    lane_sums lanes[2 * TILE_PAIRS];
    double terms[4][TILE_SITES];
    sinter_chunk chunk = {.hi = {terms[0], terms[1]}, .lo = {terms[2], terms[3]}};
    for (int r = 0; r < pairs * width; ++r)
        lanes_clear(&lanes[r], SINTER_SUM, ORDER_LANES);
    for (int64_t piece = block; piece < job->pieces; piece += tile->order.blocks)
        for (int pair = 0; pair < pairs; ++pair) {
            run_pair(job, piece, pair, &chunk);
            /* What the next pair reads first, or after the last, the next piece's first pair. */
            const int64_t ahead = pair + 1 < pairs ? piece : piece + tile->order.blocks;
            const int next_pair = (pair + 1) % pairs;
            next_tiles next = {0};
            if (ahead + 1 < job->pieces && next_pair % tile->ny == 0)
                next.start[next.count++] =
                    (char *)tile->x[next_pair / tile->ny] + ahead * TILE_BYTES;
            if (ahead + 1 < job->pieces && next_pair < tile->ny)
                next.start[next.count++] = (char *)tile->y[next_pair] + ahead * TILE_BYTES;
            lanes_merge_chunk(job->simd, &lanes[pair * width], &functor_cdot.signature,
                              tile->order.sites_per_lane, &chunk, &next);
        }
    for (int r = 0; r < pairs * width; ++r) {
        sinter_pair *chain = &tile->io.partials[r * ORDER_LANES + block % ORDER_LANES];
        const sinter_pair total = lanes_total(job->simd, &lanes[r], SINTER_SUM, ORDER_LANES);
        *chain = block < ORDER_LANES ? total : sinter_merge(SINTER_SUM, *chain, total);
    }
}

static void dot_share(const void *argument, int64_t share, int64_t shares) {
    const tile_job *job = argument;
    const int end = (int)share_start(job->chains, share + 1, shares);
    for (int chain = (int)share_start(job->chains, share, shares); chain < end; ++chain)
        for (int block = chain; block < job->tile->order.blocks; block += ORDER_LANES)
            dot_block(job, block);
}

void cpu_block_dot(const cpu_team *team, const block_tile *whole) {
    block_tile live = *whole;
    const block_tile *tile = &live;
    live.nx = tile_live_x(whole);
    if (live.nx <= 0)
        return;
    const tile_job job = start_job(team, tile, tile->parts == 2 ? &functor_cdot : &functor_dot);
    team_run(team, job.chains, bytes_of(tile), dot_share, &job);
    for (int r = 0; r < tile->nx * tile->ny * tile->parts; ++r) {
        const int pair = r / tile->parts;
        tile_store_sum(tile, tile_entry(tile, pair / tile->ny, pair % tile->ny) + r % tile->parts,
                       lanes_combine_blocks(team->simd, SINTER_SUM, ORDER_LANES, job.chains,
                                            tile->io.partials + r * ORDER_LANES));
    }
}

static void axpy_share(const void *argument, int64_t share, int64_t shares) {
    const tile_job *job = argument;
    sinter_chunk chunk;
    const int64_t end = share_start(job->pieces, share + 1, shares);
    for (int64_t piece = share_start(job->pieces, share, shares); piece < end; ++piece)
        for (int pair = 0; pair < job->tile->nx * job->tile->ny; ++pair)
            run_pair(job, piece, pair, &chunk);
}

void cpu_block_axpy(const cpu_team *team, const block_update *update) {
    block_tile live = update->tile;
    const block_tile *tile = &live;
    live.nx = tile_live_x(&update->tile);
    if (live.nx <= 0)
        return;
    tile_job job = start_job(team, tile, &functor_axpy);
    for (int pair = 0; pair < tile->nx * tile->ny; ++pair)
        store_element(tile->type,
                      tile_coefficient(tile, &update->a, pair / tile->ny, pair % tile->ny, true),
                      &job.coefficients[pair]);
    team_run(team, job.pieces, bytes_of(tile), axpy_share, &job);
}
