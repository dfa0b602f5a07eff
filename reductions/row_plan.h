/* A call of a row functor as plain data: all that a back end needs to run it.

   A row is long if a back end cannot hold its variables from step to step. Its segments are then
   swept once for each step that finds totals, and once more for the outputs. Each sweep repeats the
   earlier steps, with the totals that are known by then. */
#ifndef SINTER_REDUCTIONS_ROW_PLAN_H
#define SINTER_REDUCTIONS_ROW_PLAN_H

#include "reductions/plan.h"
#include "reductions/row_order.h"

/* A launch counts a row's segments in an int. */
#define ROW_MAX_COLUMNS (INT64_C(1) << 43)

typedef struct row_args {
    int64_t rows, columns, segments;
    /* For long rows, and of the real type: [row][total of the step][segment], and [row][total]. */
    void *partials, *totals;
    /* A vector that the call leaves out is NULL. It is not written, and reads as its stand-in. */
    void *vectors[SINTER_MAX_VECTORS];
    int64_t column_strides[SINTER_MAX_VECTORS];
    float stand_ins[SINTER_MAX_VECTORS];
} row_args;

typedef struct row_plan {
    const sinter_functor *functor;
    int type;
    bool aligned;  /* each run of row_thread_load is one access, or one value repeated */
    void *scratch; /* for the CPU's threads */
    row_args args;
    scalar_program scalars[SINTER_MAX_SCALARS];
    joint_layout layout; /* of the rows' first elements */
} row_plan;

/* Of the first segment, for the step's total number t. */
CONSTANT_INLINE int64_t row_partial_index(const row_args *args, int64_t row, int t) {
    return (row * SINTER_MAX_STEP_TOTALS + t) * args->segments;
}

CONSTANT_INLINE bool step_finds_totals(sinter_step step) {
    return step.totals > 0;
}

/* Of the steps before step `end`. */
CONSTANT_INLINE int totals_before(const sinter_row_signature *rows, int end) {
    int totals = 0;
    for (int s = 0; s < end; ++s)
        totals += rows->steps[s].totals;
    return totals;
}

/* The step whose totals begin at number `first`. */
CONSTANT_INLINE sinter_step step_that_finds(const sinter_row_signature *rows, int first) {
    int s = 0;
    while (!step_finds_totals(rows->steps[s]) || totals_before(rows, s) < first)
        ++s;
    return rows->steps[s];
}

/* The last op before step `end`, or -1. */
CONSTANT_INLINE int last_op_before(const sinter_row_signature *rows, int end) {
    int s = end - 1;
    while (s >= 0 && rows->steps[s].kind != SINTER_STEP_0OP)
        --s;
    return s;
}

/* The variables of each element that an op may assign. */
CONSTANT_INLINE unsigned assigned_mask(const sinter_signature *signature,
                                       const sinter_row_signature *rows) {
    const unsigned kept = (1U << rows->variables) - (1U << signature->vectors);
    return (signature->write_mask | kept) & ~rows->row_mask;
}

/* ---- On a GPU ---- */

enum { ROW_MAX_THREADS = 1024 };

/* What one thread holds of a row: `elements`, in runs of adjacent ones. */
typedef struct row_thread_load {
    int run, elements;
    int bytes; /* that it reads for them */
} row_thread_load;

/* A full block leaves a thread 64 registers, of which the row may take half. */
CONSTANT_INLINE row_thread_load row_thread_load_for(const sinter_signature *signature,
                                                    const sinter_row_signature *rows, int type,
                                                    bool aligned) {
    int loaded = 0, assigned = 0;
    bool all_narrow = real_bytes_for(type) == 4;
    for (int v = 0; v < rows->variables; ++v) {
        const int format = format_of(signature, type, v);
        if ((rows->row_mask | rows->column_mask) >> v & 1)
            continue;
        loaded += signature->read_mask >> v & 1 ? format_bytes(format) : 0;
        assigned += assigned_mask(signature, rows) >> v & 1 ? value_bytes(format) : 0;
        all_narrow &= v >= signature->vectors || format_is_narrow(format);
    }
    const int held = loaded > assigned ? loaded : assigned;
    const int elements = aligned && held <= 4 ? 32 : held <= 8 ? 16 : 8;
    const row_thread_load load = {aligned && all_narrow ? 2 * ROW_QUAD : ROW_QUAD, elements,
                                  elements * loaded};
    return load;
}

/* Without totals, a row's segments need not meet, so each has a block of its own. */
static inline SINTER_UNUSED bool row_is_long_on_gpu(const row_plan *plan) {
    const sinter_row_signature *rows = &plan->functor->rows;
    const row_thread_load load =
        row_thread_load_for(&plan->functor->signature, rows, plan->type, plan->aligned);
    return plan->args.columns > (rows->totals > 0 ? ROW_MAX_THREADS * load.elements : ROW_SEGMENT);
}

/* How one launch deals rows to threads. */
typedef struct row_launch {
    int64_t first_row;
    unsigned pieces;  /* its rows times `segments` */
    int segments;     /* that it takes of each row */
    int last_columns; /* that it takes of the last of those */
    int lane_bits;    /* 2^lane_bits threads share a segment */
    int known_totals; /* of a long row, from the earlier sweeps */
    int rows_ahead;   /* from its own row to the one that a block fetches into L2, or 0 */
    bool is_long, is_backward;
} row_launch;

#endif
