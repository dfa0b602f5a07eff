/* Plans a copy through shared memory. The tile grows along the inner axes of both sides in turn, so
   that both move in long runs.

   The stage holds the source's runs as they are, gaps included. Its strides equal the source's
   modulo a chunk, so aligned chunks land on aligned chunks and a unit's place is linear in its
   indices. */
#include "host/slice/problem.h"

enum {
    WIDEST_GAP = 32, /* a sector, which is read whole anyway */
    LEAST_STAGE = 6 << 10,
    LARGEST_STAGE = 38 << 10, /* five blocks share an SM */
    MOST_RUNS = 256,          /* on each side, because each has a row in a table */
    TILES_TO_FILL_A_GPU = 512,
};

typedef struct stage {
    tile_shape tile;
    bool is_in_run[PROBLEM_AXES];
    int64_t strides[PROBLEM_AXES];
    int64_t run_bytes, run_low, runs, units, bytes;
    /* If axis 0 crosses the runs, each chunk's worth of it is followed by this much padding. */
    int64_t skew;
} stage;

static int64_t chunks_touched(int64_t bytes) {
    return divide_up(bytes + COPY_CHUNK - 1, COPY_CHUNK);
}

static void find_run(const copy_problem *problem, int unit, stage *s) {
    s->run_bytes = unit;
    s->run_low = 0;
    for (int i = 0; i < problem->rank; ++i) {
        const int a = problem->source_order[i];
        const int64_t stride = problem->axes[a].from, reach = stride * (s->tile.extents[a] - 1);
        s->is_in_run[a] = imaxabs(stride) < s->run_bytes + WIDEST_GAP;
        if (!s->is_in_run[a])
            continue;
        s->strides[a] = stride;
        s->run_bytes += imaxabs(reach);
        s->run_low += least_of(reach, 0);
    }
}

/* Lanes that write neighbouring chunks read the stage an odd number of chunks apart, and so in
   different banks. */
static void lay_out(const copy_problem *problem, int unit, stage *s) {
    const int64_t per_chunk = COPY_CHUNK / unit;
    find_run(problem, unit, s);
    s->bytes = chunks_touched(s->run_bytes) * COPY_CHUNK;
    s->runs = s->units = 1;
    s->skew = 0;
    for (int a = 0; a < problem->rank; ++a) {
        const int64_t extent = s->tile.extents[a];
        s->units *= extent;
        if (s->is_in_run[a] || extent == 1)
            continue;
        s->runs *= extent;
        s->strides[a] = s->bytes + ((problem->axes[a].from - s->bytes) & (COPY_CHUNK - 1));
        s->bytes = s->strides[a] * extent;
        if (a == 0 && extent % per_chunk == 0 && per_chunk * s->strides[0] / COPY_CHUNK % 2 == 0) {
            s->skew = COPY_CHUNK;
            s->bytes += extent / per_chunk * s->skew;
        }
    }
}

/* Widens the tile until the axes, taken in `order`, hold about `units`. */
static void cover(const copy_problem *problem, const int *order, int64_t units, tile_shape *tile) {
    for (int i = 0; i < problem->rank && units > 1; ++i) {
        const int a = order ? order[i] : i;
        const problem_axis axis = problem->axes[a];
        const int64_t granule = steps_to_align(order ? axis.from : axis.to, LINE_BYTES);
        const int64_t length = piece_length(axis.extent, units, granule);
        tile->extents[a] = length > tile->extents[a] ? length : tile->extents[a];
        units = length < axis.extent ? 1 : units / length;
    }
}

/* The axes that form one contiguous run of the destination, the last of them in pieces of *piece.
 */
static int count_along(const copy_problem *problem, int unit, const tile_shape *tile,
                       int64_t *piece, int64_t *run_bytes) {
    int count = 0;
    for (*run_bytes = unit; count < problem->rank && problem->axes[count].to == *run_bytes;) {
        const int64_t extent = tile->extents[count];
        *piece = piece_length(extent, COPY_RUN_BYTES / *run_bytes,
                              steps_to_align(*run_bytes, *run_bytes % 3 ? 32 : LINE_BYTES));
        *run_bytes *= *piece;
        if (*piece < problem->axes[count++].extent)
            break;
    }
    return count;
}

static bool fits(const copy_problem *problem, int unit, const stage *s, int64_t limit) {
    int axes = 0;
    int64_t piece = 1, run_bytes;
    for (int a = 0; a < problem->rank; ++a)
        axes += s->tile.extents[a] > 1;
    const int last = count_along(problem, unit, &s->tile, &piece, &run_bytes) - 1;
    int64_t written_runs = divide_up(s->tile.extents[last], piece);
    for (int a = last + 1; a < problem->rank; ++a)
        written_runs *= s->tile.extents[a];
    return s->bytes <= limit && s->units * unit <= limit && axes <= COPY_TILE_AXES &&
           s->runs <= MOST_RUNS && written_runs <= MOST_RUNS;
}

static stage choose_stage(const copy_problem *problem, int unit) {
    stage best = {0};
    int64_t limit = unit;
    for (int a = 0; a < problem->rank; ++a) {
        best.tile.extents[a] = 1;
        limit *= problem->axes[a].extent;
    }
    limit = least_of(LEAST_STAGE + limit / TILES_TO_FILL_A_GPU, LARGEST_STAGE);
    lay_out(problem, unit, &best);
    bool grows[2] = {true, true};
    for (int64_t units = 2 * COPY_CHUNK / unit; units * unit <= limit; units *= 2)
        for (int side = 0; side < 2; ++side) {
            if (!grows[side])
                continue;
            stage larger = best;
            cover(problem, side == 0 ? problem->source_order : NULL, units, &larger.tile);
            lay_out(problem, unit, &larger);
            grows[side] = fits(problem, unit, &larger, limit);
            if (grows[side])
                best = larger;
        }
    return best;
}

/* With a skew, axis 0 is two: within a chunk, and from chunk to chunk. `stride` is the global one,
   which goes to `from` for the loads and to `to` for the stores. */
static void add_axis(copy_plan *plan, copy_walk *walk, const stage *s, int a, int64_t extent,
                     int64_t step, int64_t stride) {
    const int64_t group = a == 0 && s->skew ? COPY_CHUNK / plan->unit : 1;
    const int64_t inner = s->strides[a], outer = group * inner + (a == 0 ? s->skew : 0);
    if (walk == &plan->items) {
        walk_add(plan, walk, (problem_axis){group, stride, inner}, 1);
        walk_add(plan, walk, (problem_axis){extent / group, stride * group, outer}, 1);
        return;
    }
    if (step == 1)
        walk_add(plan, walk, (problem_axis){group, inner, stride}, 1);
    walk_add(plan, walk, (problem_axis){extent / group, outer, stride * group},
             step == 1 ? 1 : step / group);
}

bool plan_staged(copy_plan *plan, const copy_problem *problem) {
    enum { FEWEST_UNITS = 256 }; /* with fewer, most threads would idle */
    const stage s = choose_stage(problem, plan->unit);
    int64_t piece = 1, written_bytes;
    const int last = count_along(problem, plan->unit, &s.tile, &piece, &written_bytes) - 1;
    if (s.units < FEWEST_UNITS || written_bytes < 2 * COPY_CHUNK)
        return false;
    plan->kernel = COPY_STAGED;
    plan_tiles(plan, problem, &s.tile);
    plan->items = walk_after(plan->tiles);
    for (int a = 0; a < problem->rank; ++a)
        if (!s.is_in_run[a] && s.tile.extents[a] > 1)
            add_axis(plan, &plan->items, &s, a, s.tile.extents[a], 1, problem->axes[a].from);

    plan->along = walk_after(plan->items);
    for (int a = 0; a <= last; ++a)
        add_axis(plan, &plan->along, &s, a, a < last ? s.tile.extents[a] : piece, 1,
                 problem->axes[a].to);
    plan->across = walk_after(plan->along);
    for (int a = last; a < problem->rank; ++a)
        if (s.tile.extents[a] > (a == last ? piece : 1))
            add_axis(plan, &plan->across, &s, a, s.tile.extents[a], a == last ? piece : 1,
                     problem->axes[a].to);

    const bool is_aligned = (uintptr_t)plan->to % COPY_CHUNK == 0 &&
                            walk_keeps_alignment(plan, plan->tiles) &&
                            walk_keeps_alignment(plan, plan->across);
    plan->lanes = divisor_of(
        divide_up(written_bytes + (is_aligned ? 0 : COPY_CHUNK - plan->unit), COPY_CHUNK));
    /* A thread's runs are so many apart that they share their alignment, if the block has room. */
    const int most = COPY_THREADS / (int)plan->lanes.value, period = COPY_CHUNK / plan->unit;
    plan->runs_at_once = is_aligned || most < period ? most : most / period * period;
    plan->run_bytes = (int)s.run_bytes;
    plan->run_chunks = divisor_of(chunks_touched(s.run_bytes));
    plan->run_low = (int)s.run_low;
    plan->stage_bytes = (int)(divide_up(s.bytes, COPY_CHUNK) + 1) * COPY_CHUNK;
    plan->rotates = s.is_in_run[0];
    return true;
}
