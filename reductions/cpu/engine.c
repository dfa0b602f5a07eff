/* Threads share out the blocks. Each walks a few neighbouring blocks side by side, because their
   tiles are neighbours in memory. The functor's loop writes a tile's terms, and the lanes merge
   them while they are in L1. A rank's share has no order, so there threads share out the tiles. */
#include "reductions/cpu/engine.h"

#include "reductions/counts.h"
#include "reductions/cpu/convert.h"
#include "reductions/cpu/gather.h"
#include "reductions/cpu/lanes.h"
#include "reductions/cpu/tile_shares.h"
#include <sinter/functor/loop.h>

/* For each thread. Where vectors stay in the caches, prefetching into L2 only costs time. */
enum { UNCACHED_BYTES = 8 << 20 };

typedef struct shared_job {
    const reduce_plan *plan;
    sinter_simd simd;
    bool outgrows_caches;
    element_value scalars[SINTER_MAX_SCALARS]; /* packed, as an array of the element type */
} shared_job;

/* One thread's working memory. */
typedef struct worker {
    sinter_chunk chunk; /* first, so that a chunk leads back to its worker */
    const reduce_plan *plan;
    sinter_simd simd;
    int64_t tile_end;     /* in elements */
    unsigned copied_mask; /* the vectors whose window is a copy, being strided or narrow */
    int element_bytes[SINTER_MAX_VECTORS];
    lane_sums lanes[SINTER_MAX_RESULTS];
    double terms[SINTER_MAX_RESULTS][2][TILE_SITES];
    element_value copies[SINTER_MAX_VECTORS][TILE_BYTES / sizeof(element_value)];
    uint16_t unconverted[TILE_SITES]; /* of a vector that is both */
} worker;

void store_element(int type, sinter_c128 value, void *element) {
    if (type == SINTER_TYPE_F32)
        *(sinter_f32 *)element = (float)value.re;
    else if (type == SINTER_TYPE_F64)
        *(sinter_f64 *)element = value.re;
    else if (type == SINTER_TYPE_C64)
        *(sinter_c64 *)element = sinter_c64_make((float)value.re, (float)value.im);
    else
        *(sinter_c128 *)element = value;
}

void evaluate_scalars(const scalar_program *programs, int count, int type, element_value *scalars) {
    const int bytes = value_bytes(format_of_type(type));
    for (int s = 0; s < count; ++s)
        store_element(element_type_for(type), scalar_evaluate(&programs[s], true),
                      (char *)scalars + s * bytes);
}

static int format_in(const reduce_plan *plan, int v) {
    return format_of(&plan->functor->signature, plan->type, v);
}

/* Of a contiguous vector. */
static char *address_in(const worker *self, int v, int64_t index) {
    return (char *)self->plan->args.vectors[v] + index * self->element_bytes[v];
}

static void copy_window(worker *self, copy_direction direction, int v) {
    const reduce_plan *plan = self->plan;
    const int format = format_in(plan, v);
    const int64_t first = self->chunk.first, count = self->chunk.window;
    const bool is_strided = !(plan->contiguous_mask >> v & 1), is_narrow = format_is_narrow(format);
    void *dense = !is_strided ? (void *)address_in(self, v, first)
                  : is_narrow ? (void *)self->unconverted
                              : (void *)self->copies[v];
    if (is_narrow && direction == DENSE_TO_VIEW)
        narrow_values(self->simd, format, &self->copies[v]->f32, dense, count);
    if (is_strided)
        cpu_copy_view(direction, &plan->layout, v, plan->args.vectors[v], format_bytes(format),
                      first, count, dense);
    if (is_narrow && direction == VIEW_TO_DENSE)
        widen_values(self->simd, format, dense, &self->copies[v]->f32, count);
}

static void open_window(worker *self, int64_t first) {
    const reduce_plan *plan = self->plan;
    const sinter_signature *signature = &plan->functor->signature;
    sinter_chunk *chunk = &self->chunk;
    chunk->first = first;
    chunk->window = self->tile_end - first;
    if (self->copied_mask)
        chunk->window = least_of(chunk->window, TILE_BYTES / plan->element_bytes);
    for (int v = 0; v < signature->vectors; ++v) {
        const bool is_copied = self->copied_mask >> v & 1;
        chunk->vectors[v] = is_copied ? (void *)self->copies[v] : address_in(self, v, first);
        if (is_copied && signature->read_mask >> v & 1)
            copy_window(self, VIEW_TO_DENSE, v);
    }
}

static void close_window(worker *self) {
    const unsigned mask = self->copied_mask & self->plan->functor->signature.write_mask;
    for (int v = 0; mask >> v; ++v)
        if (mask >> v & 1)
            copy_window(self, DENSE_TO_VIEW, v);
}

static void advance_window(sinter_chunk *chunk) {
    worker *self = (worker *)chunk;
    close_window(self);
    open_window(self, chunk->first + chunk->window);
}

/* Leaves its terms in the chunk. */
static void run_tile(worker *self, int64_t tile) {
    const reduce_plan *plan = self->plan;
    const reduce_order *order = &plan->args.order;
    const int tile_sites = order->lanes * order->sites_per_lane;
    const int sites = (int)least_of(order->sites - tile * tile_sites, tile_sites);
    sinter_chunk *chunk = &self->chunk;
    chunk->sites = sites;
    self->tile_end = (tile * tile_sites + sites) * order->site_length;
    open_window(self, tile * tile_sites * order->site_length);
    plan->functor->loops[element_type_for(plan->type)][self->simd](chunk);
    close_window(self);
}

static void find_for_prefetch(const worker *self, int64_t tile, tile_starts *found) {
    const reduce_plan *plan = self->plan;
    const reduce_order *order = &plan->args.order;
    const int tile_sites = order->lanes * order->sites_per_lane;
    const bool prefetches =
        plan->contiguous && order->site_length == 1 && (tile + 1) * tile_sites <= order->sites;
    found->count = prefetches ? plan->functor->signature.vectors : 0;
    for (int v = 0; v < found->count; ++v)
        found->start[v] = address_in(self, v, tile * tile_sites);
}

static void run_side_by_side(worker *self, int first, int count, bool outgrows_caches) {
    const sinter_signature signature = self->plan->functor->signature;
    const reduce_order *order = &self->plan->args.order;
    const int64_t all_lanes = (order->sites + order->sites_per_lane - 1) / order->sites_per_lane;
    const int64_t tiles = order_tiles(order);
    const int width = signature.accumulators;
    for (int i = 0; i < count * width; ++i)
        lanes_clear(&self->lanes[i], sinter_kind_of(signature, i % width),
                    (int)least_of(all_lanes, order->lanes));

    tiles_ahead ahead = {0};
    for (int64_t round = first; round < tiles; round += order->blocks) {
        const int64_t next_round =
            round + order->blocks < tiles ? round + order->blocks : first + count;
        for (int b = 0; b < count && round + b < tiles; ++b) {
            run_tile(self, round + b);
            find_for_prefetch(self, b + 1 < count ? round + b + 1 : next_round, &ahead.next);
            if (outgrows_caches)
                find_for_prefetch(self, next_round + b, &ahead.later);
            lanes_merge_chunk(self->simd, &self->lanes[b * width], &signature,
                              order->sites_per_lane, &self->chunk, &ahead);
        }
    }

    for (int i = 0; i < count * width; ++i)
        self->plan->args.io.partials[i % width * ORDER_MAX_BLOCKS + first + i / width] =
            lanes_total(self->simd, &self->lanes[i], sinter_kind_of(signature, i % width),
                        (int)least_of(all_lanes, order->lanes));
}

static void start_worker(worker *self, const shared_job *job) {
    const reduce_plan *plan = job->plan;
    self->plan = plan;
    self->simd = job->simd;
    self->chunk.scalars = job->scalars;
    self->chunk.site_length = plan->args.order.site_length;
    self->chunk.advance = advance_window;
    self->copied_mask = 0;
    for (int v = 0; v < plan->functor->signature.vectors; ++v) {
        self->element_bytes[v] = format_bytes(format_in(plan, v));
        if (!(plan->contiguous_mask >> v & 1) || format_is_narrow(format_in(plan, v)))
            self->copied_mask |= 1U << v;
    }
    for (int r = 0; r < plan->functor->signature.accumulators; ++r) {
        self->chunk.hi[r] = self->terms[r][0];
        self->chunk.lo[r] = self->terms[r][1];
    }
}

static void run_blocks(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    worker self;
    start_worker(&self, job);
    const reduce_plan *plan = job->plan;
    const int width = plan->functor->signature.accumulators;
    const int abreast = SINTER_MAX_RESULTS / (width > 0 ? width : 1); /* as many as have lanes */
    const int64_t blocks = plan->args.order.blocks, end = share_start(blocks, share + 1, shares);
    for (int64_t block = share_start(blocks, share, shares); block < end; block += abreast)
        run_side_by_side(&self, (int)block, (int)least_of(abreast, end - block),
                         job->outgrows_caches);
}

static void run_tiles(const void *argument, int64_t part, int64_t parts) {
    worker self;
    start_worker(&self, argument);
    const reduce_args *args = &self.plan->args;
    const sinter_signature *signature = &self.plan->functor->signature;
    rank_share shares[SINTER_MAX_RESULTS];
    for (int r = 0; r < signature->accumulators; ++r)
        shares[r] = share_of_nothing(sinter_kind_of(*signature, r));
    const int64_t tiles = order_tiles(&args->order), end = share_start(tiles, part + 1, parts);
    for (int64_t tile = share_start(tiles, part, parts); tile < end; ++tile) {
        run_tile(&self, tile);
        tile_starts next;
        find_for_prefetch(&self, tile + 1, &next);
        shares_merge_chunk(self.simd, shares, signature, &self.chunk, &next);
    }
    part_shares_store((part_shares *)args->io.partials, part, parts, shares,
                      signature->accumulators);
}

void cpu_reduce(const cpu_team *team, const reduce_plan *plan) {
    const reduce_args *args = &plan->args;
    const reduce_order *order = &args->order;
    const sinter_signature signature = plan->functor->signature;
    if (args->io.skip && *args->io.skip)
        return;
    const double bytes =
        (double)(order->sites * order->site_length) * plan->element_bytes * signature.vectors;
    shared_job shared = {.plan = plan,
                         .simd = team->simd,
                         .outgrows_caches = bytes > (double)team->threads * UNCACHED_BYTES};
    evaluate_scalars(plan->scalars, signature.scalars, plan->type, shared.scalars);
    if (args->io.is_share) {
        team_run(team, least_of(order_tiles(order), MOST_PARTS), bytes, run_tiles, &shared);
        for (int r = 0; r < signature.accumulators; ++r)
            ((rank_share *)args->io.result)[r] = part_shares_merged(
                (const part_shares *)args->io.partials, sinter_kind_of(signature, r), r);
        return;
    }

    team_run(team, order->blocks, bytes, run_blocks, &shared);
    double totals[SINTER_MAX_RESULTS] = {0};
    for (int r = 0; r < signature.accumulators && order->sites > 0; ++r)
        totals[r] = sinter_rounded(lanes_combine_blocks(team->simd, sinter_kind_of(signature, r),
                                                        order->lanes, order->blocks,
                                                        args->io.partials + r * ORDER_MAX_BLOCKS));
    finish_totals(plan->functor, totals, order->sites, args->control, args->io.result);
}

void finish_totals(const sinter_functor *functor, double *totals, int64_t sites, void *control,
                   double *result) {
    for (int r = 0; r < functor->signature.accumulators && sites == 0; ++r)
        totals[r] = 0;
    functor->finish(totals, (double)sites, control);
    for (int r = 0; r < functor->signature.results; ++r)
        result[r] = sinter_canonical(totals[r]);
}
