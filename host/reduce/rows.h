/* Validates, plans and submits a call of a row functor. */
#ifndef HOST_REDUCE_ROWS_H
#define HOST_REDUCE_ROWS_H

#include "host/reduce/fused.h"

/* What a call's `workspace` must hold, if the caller gives one. */
int64_t rows_workspace_bytes(const sinter_context *ctx, const sinter_functor *functor, int type,
                             int64_t rows, int64_t columns);

sinter_status rows_run(sinter_context *ctx, const fused_call *call);

#endif
