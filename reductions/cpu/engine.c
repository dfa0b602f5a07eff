/* Threads share out the blocks. Each walks its block's tiles a strip at a time: the functor's loop
   writes the strip's terms, the lanes merge them while they are in L1, and meanwhile the data of a
   later strip is prefetched, because the hardware cannot foresee the jumps between runs. */
#include "reductions/cpu/engine.h"

#include "reductions/cpu/gather.h"
#include "reductions/cpu/lanes.h"
#include "reductions/cpu/loop.h"

#include <stddef.h>
#include <stdlib.h>
static int k_strip, k_ahead, k_hint;
static int knob(const char *name, int fallback) {
    const char *v = getenv(name);
    return v ? atoi(v) : fallback;
}

enum {
    STRIP_LANES = 256,
    STRIP_SITES = 4 * STRIP_LANES,
    WINDOW_BYTES = ORDER_PACK_BYTES * STRIP_LANES,
    CACHE_LINE = 64,
    /* Below this much data for each thread, waking it costs more than it saves. */
    BYTES_PER_THREAD = 64 * 1024,
};

typedef union element_scalars {
    sinter_f32 f32[SINTER_MAX_SCALARS];
    sinter_f64 f64[SINTER_MAX_SCALARS];
    sinter_c64 c64[SINTER_MAX_SCALARS];
    sinter_c128 c128[SINTER_MAX_SCALARS];
} element_scalars;

/* One thread's working memory. */
typedef struct worker {
    sinter_chunk chunk; /* first, so that a chunk leads back to its worker */
    const reduce_plan *plan;
    sinter_simd simd;
    int64_t window_start, strip_end; /* in elements */
    lane_sums lanes[SINTER_MAX_RESULTS];
    double terms[SINTER_MAX_RESULTS][2][STRIP_SITES + 8];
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
    self->chunk.window = self->strip_end - start;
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

static void run_strip(worker *self, int64_t first_site, int sites, int first_lane) {
    const reduce_plan *plan = self->plan;
    const reduce_order *order = &plan->job.order;
    sinter_chunk *chunk = &self->chunk;
    chunk->sites = sites;
    self->strip_end = (first_site + sites) * order->site_length;
    open_window(self, first_site * order->site_length);
    plan->functor->loops[plan->type][self->simd](chunk);
    close_window(self);

    const int per_lane = order->sites_per_lane;
    const int lanes = (sites + per_lane - 1) >> __builtin_ctz((unsigned)per_lane);
    for (int r = 0; chunk->used_mask >> r; ++r) {
        if (!(chunk->used_mask >> r & 1))
            continue;
        const sinter_combine kind = sinter_kind_of(plan->functor->signature, r);
        for (int site = sites; site < lanes * per_lane; ++site) {
            chunk->hi[r][site] = sinter_identity(kind).hi;
            chunk->lo[r][site] = sinter_identity(kind).lo;
        }
        lanes_merge_terms(self->simd, &self->lanes[r], kind, first_lane, lanes, per_lane,
                          chunk->hi[r], chunk->lo[r]);
    }
}

static void prefetch_strip(const reduce_plan *plan, int64_t first_site) {
    for (int line = 0; line < k_strip * 16; line += CACHE_LINE)
        for (int v = 0; v < plan->functor->signature.vectors; ++v) {
            const char *p =
                (const char *)plan->job.vectors[v] + first_site * plan->element_bytes + line;
            if (k_hint == 3)
                __builtin_prefetch(p, 0, 3);
            else if (k_hint == 2)
                __builtin_prefetch(p, 0, 2);
        }
}

static int lanes_in_use(const reduce_order *order, int block) {
    const int64_t before = order_tile(order, block, 0) * order->lanes;
    const int64_t all = (order->sites + order->sites_per_lane - 1) / order->sites_per_lane;
    return all <= before ? 0 : (int)smaller(all - before, order->lanes);
}

static void run_block(worker *self, int block) {
    const reduce_plan *plan = self->plan;
    const sinter_signature signature = plan->functor->signature;
    const reduce_order *order = &plan->job.order;
    const int per_lane = order->sites_per_lane, tile_sites = order->lanes * per_lane;
    const int lanes = lanes_in_use(order, block);
    for (int r = 0; r < signature.accumulators; ++r)
        lanes_clear(&self->lanes[r], sinter_kind_of(signature, r), lanes);

    int64_t start = order_tile(order, block, 0) * tile_sites;
    for (int64_t nth = 1; start < order->sites; ++nth) {
        const int64_t next = order_tile(order, block, nth) * tile_sites;
        int64_t ahead = order_tile(order, block, nth - 1 + k_ahead) * tile_sites;
        if (ahead >= order->sites)
            ahead = order_tile(order, block + 1, 0) * tile_sites;
        const bool prefetch =
            plan->contiguous && order->site_length == 1 && ahead + tile_sites <= order->sites;
        const int sites = (int)smaller(order->sites - start, tile_sites);
        for (int lane = 0; lane * per_lane < sites; lane += k_strip) {
            const int done = lane * per_lane;
            if (prefetch)
                prefetch_strip(plan, ahead + done);
            run_strip(self, start + done, (int)smaller(sites - done, k_strip * per_lane), lane);
        }
        start = next;
    }
    for (int r = 0; r < signature.accumulators; ++r)
        plan->job.io.partials[r * ORDER_MAX_BLOCKS + block] =
            lanes_total(self->simd, &self->lanes[r], sinter_kind_of(signature, r), lanes);
}

static void run_blocks(const reduce_plan *plan, sinter_simd simd, const element_scalars *scalars,
                       int first, int end) {
    worker self;
    self.plan = plan;
    self.simd = simd;
    self.chunk.scalars = scalars;
    self.chunk.site_length = plan->job.order.site_length;
    self.chunk.advance = advance_window;
    for (int v = 0; v < plan->functor->signature.vectors; ++v)
        self.chunk.vectors[v] = self.gathered[v];
    for (int r = 0; r < plan->functor->signature.accumulators; ++r) {
        self.chunk.hi[r] = self.terms[r][0];
        self.chunk.lo[r] = self.terms[r][1];
    }
    for (int block = first; block < end; ++block)
        run_block(&self, block);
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
    if (!k_strip) {
        k_strip = knob("K_STRIP", 32);
        k_ahead = knob("K_AHEAD", 1);
        k_hint = knob("K_HINT", 3);
    }
    const reduce_job *job = &plan->job;
    const reduce_order *order = &job->order;
    const sinter_signature signature = plan->functor->signature;
    if (job->io.skip && *job->io.skip)
        return;
    element_scalars scalars;
    evaluate_scalars(plan, &scalars);

    const int64_t worthwhile = order->sites * order->site_length /
                               (BYTES_PER_THREAD / (plan->element_bytes * signature.vectors));
    const int64_t shares = smaller(smaller(worthwhile, order->blocks), team->threads);
    if (shares <= 1) {
        run_blocks(plan, team->simd, &scalars, 0, order->blocks);
    } else {
        /* Always the whole team: libgomp ends and restarts threads when a team's size changes. */
#pragma omp parallel for schedule(static, 1) num_threads(team->threads)
        for (int64_t share = 0; share < shares; ++share)
            run_blocks(plan, team->simd, &scalars, (int)(order->blocks * share / shares),
                       (int)(order->blocks * (share + 1) / shares));
    }

    double totals[SINTER_MAX_RESULTS] = {0};
    for (int r = 0; r < signature.accumulators && order->sites > 0; ++r)
        totals[r] = combine_blocks(team->simd, order, sinter_kind_of(signature, r),
                                   job->io.partials + r * ORDER_MAX_BLOCKS);
    plan->functor->finish(totals, (double)order->sites, job->control);
    for (int r = 0; r < signature.results; ++r)
        job->io.result[r] = sinter_canonical(totals[r]);
}
