/* Checks a call's options and builds its stage plan, an operand at a time. */
#ifndef HOST_QUANTIZED_STAGE_CALL_H
#define HOST_QUANTIZED_STAGE_CALL_H

#include "host/quantized/operands.h"

typedef struct stage_call {
    const sinter_context *ctx;
    sinter_qgemm_options options;
    view c;
    bool has_planes; /* c may be a convolution's, whose last two row axes count as one */
    row_grid grid;
    stage_plan *plan;
} stage_call;

/* Takes c and all of the options but the inputs' zero points. `options` may be NULL. */
sinter_status stage_begin(stage_call *call, const sinter_context *ctx,
                          const sinter_qgemm_options *options, const char *c_name,
                          const sinter_tensor *c, bool has_planes, stage_plan *plan);

sinter_status stage_take_zero_points(stage_call *call, int64_t k);

static inline bool stage_needs_col_sums(const stage_call *call) {
    return call->plan->a_offset != 0 || call->options.a_zero_points;
}

static inline bool stage_needs_row_sums(const stage_call *call) {
    return call->plan->b_offset != 0 || call->options.b_zero_points;
}

/* Each accepts NULL. The latter also splits the rows into batches. */
sinter_status stage_take_row_sums(stage_call *call, const sinter_tensor *row_sums);
sinter_status stage_take_col_sums(stage_call *call, const sinter_tensor *col_sums);

/* acc has c's extents. */
void stage_take_acc(stage_call *call, const view *acc);

void stage_end(stage_call *call);

#endif
