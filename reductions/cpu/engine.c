/* Threads share out the blocks. Each walks a few neighbouring blocks side by side, because their
   tiles are neighbours in memory. The functor's loop writes a tile's terms, and the lanes merge
   them while they are in L1. */
#include "reductions/cpu/engine.h"

#include "reductions/cpu/gather.h"
#include "reductions/cpu/lanes.h"
#include "reductions/cpu/loop.h"

enum {
    TILE_SITES = 4 * ORDER_LANES, /* at most */
    WINDOW_BYTES = ORDER_PACK_BYTES * ORDER_LANES,
};

typedef union element_scalars {
    sinter_f32 f32[SINTER_MAX_SCALARS];
    sinter_f64 f64[SINTER_MAX_SCALARS];
    sinter_c64 c64[SINTER_MAX_SCALARS];
    sinter_c128 c128[SINTER_MAX_SCALARS];
} element_scalars;

typedef struct shared_job {
    const reduce_plan *plan;
    sinter_simd simd;
    element_scalars scalars;
} shared_job;

/* One thread's working memory. */
typedef struct worker {
    sinter_chunk chunk; /* first, so that a chunk leads back to its worker */
    const reduce_plan *plan;
    sinter_simd simd;
    int64_t window_start, tile_end; /* in elements */
    lane_sums lanes[SINTER_MAX_RESULTS];
    double terms[SINTER_MAX_RESULTS][2][TILE_SITES];
    char gathered[SINTER_MAX_VECTORS][WINDOW_BYTES]; /* windows of strided vectors */
} worker;

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void evaluate_scalars(const reduce_plan *plan, element_scalars *scalars) {
    for (int s = 0; s < plan->functor->signature.scalars; ++s) {
        const sinter_c128 value = scalar_evaluate(&plan->scalars[s], true);
        if (plan->type == SINTER_TYPE_F32)
            scalars->f32[s] = (float)value.re;
        else if (plan->type == SINTER_TYPE_F64)
            scalars->f64[s] = value.re;
        else if (plan->type == SINTER_TYPE_C64)
            scalars->c64[s] = sinter_c64_make((float)value.re, (float)value.im);
        else
            scalars->c128[s] = value;
    }
}

static void copy_window(worker *self, copy_direction direction, unsigned mask) {
    const reduce_plan *plan = self->plan;
    for (int v = 0; mask >> v; ++v)
        if (mask >> v & 1)
            cpu_copy_view(direction, &plan->layout, v, plan->job.vectors[v], plan->element_bytes,
                          self->window_start, self->chunk.window, self->gathered[v]);
}

static void open_window(worker *self, int64_t start) {
    const reduce_plan *plan = self->plan;
    self->window_start = start;
    self->chunk.window = self->tile_end - start;
    if (plan->contiguous) {
        for (int v = 0; v < plan->functor->signature.vectors; ++v)
            self->chunk.vectors[v] = (char *)plan->job.vectors[v] + start * plan->element_bytes;
    } else {
        self->chunk.window = smaller(self->chunk.window, WINDOW_BYTES / plan->element_bytes);
        copy_window(self, VIEW_TO_DENSE, plan->functor->signature.read_mask);
    }
}

static void close_window(worker *self) {
    if (!self->plan->contiguous)
        copy_window(self, DENSE_TO_VIEW, self->plan->functor->signature.write_mask);
}

static void advance_window(sinter_chunk *chunk) {
    worker *self = (worker *)chunk;
    close_window(self);
    open_window(self, self->window_start + chunk->window);
}

static void run_tile(worker *self, lane_sums *sums, int64_t tile, int64_t next_tile) {
    const reduce_plan *plan = self->plan;
    const reduce_order *order = &plan->job.order;
    const int per_lane = order->sites_per_lane, tile_sites = order->lanes * per_lane;
    const int sites = (int)smaller(order->sites - tile * tile_sites, tile_sites);
    sinter_chunk *chunk = &self->chunk;
    chunk->sites = sites;
    self->tile_end = (tile * tile_sites + sites) * order->site_length;
    open_window(self, tile * tile_sites * order->site_length);
    plan->functor->loops[plan->type][self->simd](chunk);
    close_window(self);

    next_tiles next;
    const bool prefetches =
        plan->contiguous && order->site_length == 1 && (next_tile + 1) * tile_sites <= order->sites;
    next.count = prefetches ? plan->functor->signature.vectors : 0;
    for (int v = 0; v < next.count; ++v)
        next.start[v] = (const char *)plan->job.vectors[v] + next_tile * WINDOW_BYTES;
    const int lanes = (sites + per_lane - 1) / per_lane;
    for (int r = 0; chunk->used_mask >> r; ++r) {
        if (!(chunk->used_mask >> r & 1))
            continue;
        const sinter_combine kind = sinter_kind_of(plan->functor->signature, r);
        for (int site = sites; site < lanes * per_lane; ++site) {
            chunk->hi[r][site] = sinter_identity(kind).hi;
            chunk->lo[r][site] = sinter_identity(kind).lo;
        }
        lanes_merge_terms(self->simd, &sums[r], kind, lanes, per_lane, chunk->hi[r], chunk->lo[r],
                          &next);
        next.count = 0;
    }
}

static void run_side_by_side(worker *self, int first, int count) {
    const sinter_signature signature = self->plan->functor->signature;
    const reduce_order *order = &self->plan->job.order;
    const int64_t all_lanes = (order->sites + order->sites_per_lane - 1) / order->sites_per_lane;
    const int64_t tiles = (all_lanes + order->lanes - 1) / order->lanes;
    const int width = signature.accumulators;
    for (int i = 0; i < count * width; ++i)
        lanes_clear(&self->lanes[i], sinter_kind_of(signature, i % width),
                    (int)smaller(all_lanes, order->lanes));

    for (int64_t round = first; round < tiles; round += order->blocks) {
        const int64_t next_round =
            round + order->blocks < tiles ? round + order->blocks : first + count;
        for (int b = 0; b < count && round + b < tiles; ++b)
            run_tile(self, &self->lanes[b * width], round + b,
                     b + 1 < count ? round + b + 1 : next_round);
    }

    for (int i = 0; i < count * width; ++i)
        self->plan->job.io.partials[i % width * ORDER_MAX_BLOCKS + first + i / width] =
            lanes_total(self->simd, &self->lanes[i], sinter_kind_of(signature, i % width),
                        (int)smaller(all_lanes, order->lanes));
}

static void run_share(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    const reduce_plan *plan = job->plan;
    worker self;
    self.plan = plan;
    self.simd = job->simd;
    self.chunk.scalars = &job->scalars;
    self.chunk.site_length = plan->job.order.site_length;
    self.chunk.advance = advance_window;
    for (int v = 0; v < plan->functor->signature.vectors; ++v)
        self.chunk.vectors[v] = self.gathered[v];
    for (int r = 0; r < plan->functor->signature.accumulators; ++r) {
        self.chunk.hi[r] = self.terms[r][0];
        self.chunk.lo[r] = self.terms[r][1];
    }
    const int width = plan->functor->signature.accumulators;
    const int abreast = SINTER_MAX_RESULTS / (width > 0 ? width : 1); /* as many as have lanes */
    const int64_t blocks = plan->job.order.blocks, end = share_start(blocks, share + 1, shares);
    for (int64_t block = share_start(blocks, share, shares); block < end; block += abreast)
        run_side_by_side(&self, (int)block, (int)smaller(abreast, end - block));
}

static double combine_blocks(sinter_simd simd, const reduce_order *order, sinter_combine kind,
                             const sinter_pair *partials) {
    const int count = (int)smaller(order->blocks, order->lanes);
    lane_sums lanes;
    for (int lane = 0; lane < count; ++lane) {
        sinter_pair sum = partials[lane];
        for (int block = lane + order->lanes; block < order->blocks; block += order->lanes)
            sum = sinter_merge(kind, sum, partials[block]);
        lanes.hi[lane] = sum.hi;
        lanes.lo[lane] = sum.lo;
    }
    return sinter_rounded(lanes_total(simd, &lanes, kind, count));
}

void cpu_reduce(const cpu_team *team, const reduce_plan *plan) {
    const reduce_job *job = &plan->job;
    const reduce_order *order = &job->order;
    const sinter_signature signature = plan->functor->signature;
    if (job->io.skip && *job->io.skip)
        return;
    shared_job shared = {.plan = plan, .simd = team->simd};
    evaluate_scalars(plan, &shared.scalars);
    const double elements = (double)(order->sites * order->site_length);
    team_run(team, order->blocks, elements * plan->element_bytes * signature.vectors, run_share,
             &shared);

    double totals[SINTER_MAX_RESULTS] = {0};
    for (int r = 0; r < signature.accumulators && order->sites > 0; ++r)
        totals[r] = combine_blocks(team->simd, order, sinter_kind_of(signature, r),
                                   job->io.partials + r * ORDER_MAX_BLOCKS);
    plan->functor->finish(totals, (double)order->sites, job->control);
    for (int r = 0; r < signature.results; ++r)
        job->io.result[r] = sinter_canonical(totals[r]);
}
