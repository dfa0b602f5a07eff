/* The way from a launch to its result, in the host's memory or the context's. */
#ifndef HOST_TRANSFER_RESULT_H
#define HOST_TRANSFER_RESULT_H

#include "host/core/scalar.h"

/* result_check, which also makes the io of the launch that writes it. Call it after all other
 * checks. */
sinter_status result_plan(sinter_context *ctx, double *result, int64_t doubles, const view *views,
                          int view_count, launch_io *io);

#endif
