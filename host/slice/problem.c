#include "host/slice/problem.h"

copy_walk walk_after(copy_walk before) {
    return (copy_walk){before.first + before.rank, 0, 1};
}

void walk_add(copy_plan *plan, copy_walk *walk, problem_axis axis, int64_t step) {
    const int64_t count = divide_up(axis.extent, step);
    if (count == 1)
        return;
    plan->axes[walk->first + walk->rank++] =
        (copy_axis){divisor_of(count), (uint32_t)step, axis.extent - step, axis.from, axis.to};
    walk->count *= (uint32_t)count;
}

void plan_tiles(copy_plan *plan, const copy_problem *problem, const tile_shape *tile) {
    plan->tiles = (copy_walk){0, 0, 1};
    for (int a = 0; a < problem->rank; ++a)
        walk_add(plan, &plan->tiles, problem->axes[a], tile->extents[a]);
}

int64_t piece_length(int64_t extent, int64_t most, int64_t granule) {
    enum { CANDIDATES = 8, HARMLESS_SHARE = 64, FEWEST_GRANULES = 4 };
    if (extent <= most)
        return extent;
    while (granule > 1 && granule * FEWEST_GRANULES > most)
        granule /= 2;
    /* Each piece also costs as much as an eighth of the longest one. */
    int64_t best = 1, least_cost = INT64_MAX, length = most / granule * granule;
    for (int tried = 0; tried < CANDIDATES && length > 0; ++tried, length -= granule) {
        const int64_t pieces = divide_up(extent, length);
        if (pieces * length - extent <= extent / HARMLESS_SHARE && tried == 0)
            return length;
        length = divide_up(divide_up(extent, pieces), granule) * granule;
        const int64_t cost = pieces * length + pieces * most / 8;
        if (cost < least_cost) {
            least_cost = cost;
            best = length;
        }
    }
    return best;
}

int64_t steps_to_align(int64_t stride, int64_t bytes) {
    return bytes >> __builtin_ctzll((uint64_t)(stride | bytes));
}

bool walk_keeps_alignment(const copy_plan *plan, copy_walk walk) {
    for (const copy_axis *axis = plan->axes + walk.first; walk.rank-- > 0; ++axis)
        if ((axis->step * axis->to | axis->last * axis->to) % COPY_CHUNK != 0)
            return false;
    return true;
}
