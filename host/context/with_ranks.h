/* Making and closing a context that has ranks. */
#ifndef HOST_CONTEXT_WITH_RANKS_H
#define HOST_CONTEXT_WITH_RANKS_H

#include "host/core/context.h"

/* Before the back end closes. */
void ranks_close(sinter_context *ctx);

#endif
