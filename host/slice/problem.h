/* A copy in its simplest terms, and what its planners share. */
#ifndef HOST_SLICE_PROBLEM_H
#define HOST_SLICE_PROBLEM_H

#include "device/slice/formulas/plan.h"
#include "reductions/counts.h"

#include <sinter/tensor.h>

#include <inttypes.h>

enum { PROBLEM_AXES = SINTER_MAX_RANK + 1, LINE_BYTES = 128 };

typedef struct problem_axis {
    int64_t extent, from, to; /* strides count bytes, and `to` is positive */
} problem_axis;

/* No axis has extent 1 or continues another. They are in the destination's order, innermost first.
 */
typedef struct copy_problem {
    int rank;
    problem_axis axes[PROBLEM_AXES];
    int source_order[PROBLEM_AXES]; /* the axes again, by the size of `from` */
} copy_problem;

/* A tile's extent on each of the problem's axes. */
typedef struct tile_shape {
    int64_t extents[PROBLEM_AXES];
} tile_shape;

/* A walk takes the plan's axes that follow `before`. */
copy_walk walk_after(copy_walk before);

/* Adds the axis that steps through `axis` in pieces of `step`, unless one piece covers it. */
void walk_add(copy_plan *plan, copy_walk *walk, problem_axis axis, int64_t step);

/* Sets the plan's `tiles`, which come first among its axes. */
void plan_tiles(copy_plan *plan, const copy_problem *problem, const tile_shape *tile);

/* A length of at most `most` that cuts `extent` with little overlap. Unless it is the whole extent,
   it is a multiple of `granule` if that is small beside `most`. */
int64_t piece_length(int64_t extent, int64_t most, int64_t granule);

/* How many steps of `stride` make a multiple of `bytes`, which is a power of two. */
int64_t steps_to_align(int64_t stride, int64_t bytes);

/* Whether all positions of the walk keep the destination's alignment to a chunk. */
bool walk_keeps_alignment(const copy_plan *plan, copy_walk walk);

/* staged_plan.c. False if no tile suits the staged kernel. */
bool plan_staged(copy_plan *plan, const copy_problem *problem);

/* transposing_plan.c. False if the copy is no transpose, or if its matrices are too small. */
bool plan_transposing(copy_plan *plan, const copy_problem *problem, int from_bytes, int to_bytes);

#endif
