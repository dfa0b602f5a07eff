/* Reduces a copy to its simplest terms, and picks a kernel. */
#include "host/slice/copy.h"
#include "host/slice/problem.h"

#include <string.h>

enum {
    GPU_TILE_ITEMS = COPY_THREADS * COPY_DEPTH,
    CPU_TILE_ITEMS = 1 << 14,
    SHORTEST_ROW = 64,   /* in bytes; with less, most chunks would be partial */
    FEWEST_STAGED = 4096 /* with fewer units, a launch takes as long whatever it does */
};

static void insert_axis(copy_plan *plan, copy_problem *problem, problem_axis axis) {
    if (axis.to < 0) {
        plan->from += axis.from * (axis.extent - 1);
        plan->to += axis.to * (axis.extent - 1);
        axis = (problem_axis){axis.extent, -axis.from, -axis.to};
    }
    int at = problem->rank++;
    for (; at > 0 && problem->axes[at - 1].to > axis.to; --at)
        problem->axes[at] = problem->axes[at - 1];
    problem->axes[at] = axis;
}

/* Takes `inner` as the axis within an element. It stays the first, whatever its extent. */
static void gather_axes(copy_plan *plan, copy_problem *problem, const sinter_tensor *from,
                        const sinter_tensor *to, problem_axis inner) {
    problem->rank = 1;
    problem->axes[0] = inner;
    for (int a = 0; a < to->rank; ++a)
        if (to->shape[a] > 1)
            insert_axis(plan, problem,
                        (problem_axis){to->shape[a], from->strides[a] * inner.extent * inner.from,
                                       to->strides[a] * inner.extent * inner.to});
    int kept = 1;
    for (int a = 1; a < problem->rank; ++a) {
        problem_axis *last = &problem->axes[kept - 1], axis = problem->axes[a];
        if (axis.from == last->from * last->extent && axis.to == last->to * last->extent)
            last->extent *= axis.extent;
        else
            problem->axes[kept++] = axis;
    }
    problem->rank = kept;
}

/* Groups the first axis's steps into units, of as many as alignment allows but at most `most`. With
   `all_or_one`, there is nothing in between. */
static void widen(copy_plan *plan, copy_problem *problem, int most, bool all_or_one) {
    problem_axis *inner = problem->axes;
    uint64_t from_bits = (uintptr_t)plan->from, to_bits = (uintptr_t)plan->to;
    for (int a = 1; a < problem->rank; ++a) {
        from_bits |= (uint64_t)problem->axes[a].from;
        to_bits |= (uint64_t)problem->axes[a].to;
    }
    const uint64_t bits = (uint64_t)(most | inner->extent) | from_bits / (uint64_t)inner->from |
                          to_bits / (uint64_t)inner->to;
    plan->unit = all_or_one && bits % (uint64_t)most ? 1 : 1 << __builtin_ctzll(bits);
    *inner = (problem_axis){inner->extent / plan->unit, inner->from * plan->unit,
                            inner->to * plan->unit};
    if (inner->extent == 1 && problem->rank > 1)
        memmove(inner, inner + 1, (size_t)--problem->rank * sizeof *inner);
}

static void order_by_source(copy_problem *problem) {
    int *order = problem->source_order;
    for (int a = 0; a < problem->rank; ++a) {
        int at = a;
        for (;
             at > 0 && imaxabs(problem->axes[order[at - 1]].from) > imaxabs(problem->axes[a].from);
             --at)
            order[at] = order[at - 1];
        order[at] = a;
    }
}

/* The axis along which the source's elements are nearest, repeats aside. */
static int nearest_in_source(const copy_problem *problem) {
    int at = 0;
    while (at + 1 < problem->rank && problem->axes[problem->source_order[at]].from == 0)
        ++at;
    return problem->source_order[at];
}

/* Gives the axes that have no extent yet, in order, as much of `room` as they take. */
static void fill_tile(const copy_problem *problem, int64_t room, tile_shape *tile) {
    int axes = 0;
    for (int a = 0; a < problem->rank; ++a) {
        const problem_axis axis = problem->axes[a];
        if (tile->extents[a] > 0)
            continue;
        tile->extents[a] = piece_length(axis.extent, room, steps_to_align(axis.to, LINE_BYTES));
        room = tile->extents[a] < axis.extent || ++axes == COPY_TILE_AXES - 1
                   ? 1
                   : room / tile->extents[a];
    }
}

static void plan_items(copy_plan *plan, const copy_problem *problem, int first,
                       const tile_shape *tile) {
    plan_tiles(plan, problem, tile);
    plan->items = walk_after(plan->tiles);
    for (int a = first; a < problem->rank; ++a)
        walk_add(plan, &plan->items,
                 (problem_axis){tile->extents[a], problem->axes[a].from, problem->axes[a].to}, 1);
}

/* Where the two sides run along different axes, the tile is a patch, so that the cache transposes.
 */
static void plan_direct(copy_plan *plan, const copy_problem *problem, int64_t room) {
    enum { PATCH_SIDE = 32 };
    tile_shape tile = {{0}};
    const int across = nearest_in_source(problem);
    int64_t inner_items = 1;
    for (int a = 0; a < across; ++a)
        inner_items *= problem->axes[a].extent;
    if (inner_items > room / PATCH_SIDE) {
        tile.extents[across] = piece_length(problem->axes[across].extent, PATCH_SIDE, 8);
        room /= tile.extents[across];
    }
    fill_tile(problem, room, &tile);
    plan_items(plan, problem, 0, &tile);
}

/* The tile is a piece of a row, or several rows along one axis. False if that leaves it mostly
 * empty. */
static bool plan_rows(copy_plan *plan, const copy_problem *problem) {
    const problem_axis *axes = problem->axes;
    const int64_t unit = plan->unit;
    tile_shape tile = {{piece_length(axes[0].extent, (GPU_TILE_ITEMS - 1) * COPY_CHUNK / unit,
                                     LINE_BYTES / unit)}};
    int64_t starts = (int64_t)(uintptr_t)plan->to | (axes[0].extent - tile.extents[0]) * unit;
    for (int a = 1; a < problem->rank; ++a) {
        starts |= axes[a].to;
        tile.extents[a] = 1;
    }
    const int64_t lead = starts % COPY_CHUNK ? COPY_CHUNK - unit : 0;
    const int64_t chunks = divide_up(lead + tile.extents[0] * unit, COPY_CHUNK);
    if (problem->rank > 1) {
        const int64_t reach =
            INT32_MAX / 2 / (imaxabs(axes[1].from) + axes[1].to); /* offsets have 32 bits */
        tile.extents[1] =
            piece_length(axes[1].extent, least_of(GPU_TILE_ITEMS / chunks, reach + 1), 1);
        if (tile.extents[1] * chunks < GPU_TILE_ITEMS / 4)
            return false;
    }
    plan->kernel = COPY_ROWS;
    plan->run_bytes = (int)(tile.extents[0] * unit);
    plan->run_chunks = divisor_of(chunks);
    plan_items(plan, problem, 1, &tile);
    return true;
}

static bool plan_by_chunks(copy_plan *plan, const copy_problem *problem) {
    const problem_axis inner = problem->axes[0];
    const int nearest = nearest_in_source(problem);
    int64_t units = 1;
    for (int a = 0; a < problem->rank; ++a)
        units *= problem->axes[a].extent;
    if (inner.to != plan->unit || units < FEWEST_STAGED ||
        imaxabs(problem->axes[nearest].from) > COPY_CHUNK)
        return false;
    const bool has_long_rows = inner.extent * plan->unit >= SHORTEST_ROW;
    if (has_long_rows && inner.from == plan->unit && plan->unit < COPY_CHUNK &&
        plan_rows(plan, problem))
        return true;
    return !(has_long_rows && nearest == 0 && plan->unit >= 8) && plan_staged(plan, problem);
}

static void find_bounds(copy_plan *plan, const copy_problem *problem, int unit_bytes) {
    plan->low = plan->from;
    plan->high = plan->from + unit_bytes;
    for (int a = 0; a < problem->rank; ++a) {
        const int64_t reach = problem->axes[a].from * (problem->axes[a].extent - 1);
        *(reach < 0 ? &plan->low : &plan->high) += reach;
    }
}

/* False if the direct kernel is as good as any. */
static bool plan_for_gpu(copy_plan *plan, const copy_problem *problem) {
    if (plan->kernel == COPY_DIRECT) {
        find_bounds(plan, problem, plan->unit);
        return (plan->unit < COPY_CHUNK &&
                plan_transposing(plan, problem, plan->unit, plan->unit)) ||
               plan_by_chunks(plan, problem);
    }
    if (plan->kernel == COPY_PROMOTING || plan->unit > 1)
        return false;
    const int from_bytes = (int)sinter_dtype_size(plan->from_type);
    find_bounds(plan, problem, from_bytes);
    return plan_transposing(plan, problem, from_bytes, (int)sinter_dtype_size(plan->to_type));
}

static sinter_dtype part_type(sinter_dtype dtype) {
    return dtype_is_complex(dtype) ? dtype - SINTER_C64 + SINTER_F32 : dtype;
}

static bool is_promotion(sinter_dtype from, sinter_dtype to) {
    return from < SINTER_F16 || dtype_is_complex(from) != dtype_is_complex(to);
}

void copy_plan_make(const sinter_tensor *from, const sinter_tensor *to, bool for_gpu,
                    copy_plan *plan) {
    const int64_t from_bytes = (int64_t)sinter_dtype_size(from->dtype);
    const int64_t to_bytes = (int64_t)sinter_dtype_size(to->dtype);
    copy_problem problem;
    *plan = (copy_plan){.kernel = COPY_DIRECT, .from = from->data, .to = to->data};
    if (from->dtype == to->dtype) {
        gather_axes(plan, &problem, from, to, (problem_axis){to_bytes, 1, 1});
        widen(plan, &problem, COPY_CHUNK, false);
    } else if (is_promotion(from->dtype, to->dtype)) {
        /* A complex element need only be aligned as its parts are. */
        const bool may_group = for_gpu && (uintptr_t)to->data % (uint64_t)to_bytes == 0;
        plan->kernel = COPY_PROMOTING;
        plan->from_type = from->dtype;
        plan->to_type = to->dtype;
        gather_axes(plan, &problem, from, to, (problem_axis){1, from_bytes, to_bytes});
        widen(plan, &problem, may_group ? COPY_PROMOTED_AT_ONCE(to_bytes) : 1, true);
    } else {
        const int64_t parts = dtype_is_complex(to->dtype) ? 2 : 1;
        plan->kernel = COPY_CONVERTING;
        plan->from_type = part_type(from->dtype);
        plan->to_type = part_type(to->dtype);
        gather_axes(plan, &problem, from, to,
                    (problem_axis){parts, from_bytes / parts, to_bytes / parts});
        widen(plan, &problem, for_gpu ? COPY_CONVERTED_AT_ONCE : 1, true);
    }
    order_by_source(&problem);
    if (!for_gpu || !plan_for_gpu(plan, &problem))
        plan_direct(plan, &problem, for_gpu ? GPU_TILE_ITEMS : CPU_TILE_ITEMS);
}
