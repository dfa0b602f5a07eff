/* Validation of scalars and of the place where a result goes. */
#ifndef HOST_OPS_SCALAR_H
#define HOST_OPS_SCALAR_H

#include "host/core/view.h"

#include <sinter/scalar.h>

scalar_program scalar_open(sinter_scalar scalar);

/* Checks the operand count and where the operands are. */
sinter_status scalar_check(const sinter_context *ctx, const char *name,
                           const scalar_program *scalar);

/* Whether an operand lies in the view. */
bool scalar_overlaps(const scalar_program *scalar, const view *written);

/* Checks a `result` of `doubles` numbers, which none of the views may overlap. */
sinter_status result_check(const sinter_context *ctx, const double *result, int64_t doubles,
                           const view *views, int view_count, bool *on_host);

/* Also makes the io of the launch that writes it. Call it after all other checks. */
sinter_status result_plan(sinter_context *ctx, double *result, int64_t doubles, const view *views,
                          int view_count, launch_io *io);

#endif
