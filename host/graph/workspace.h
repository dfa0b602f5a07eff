/* Working memory whose size depends on the call. */
#ifndef HOST_GRAPH_WORKSPACE_H
#define HOST_GRAPH_WORKSPACE_H

#include "host/core/context.h"

/* Memory for the operations of one call, aligned as a buffer is. Calls run in order, so they all
   share one, which grows. A graph that is being recorded gets its own. What the caller's stream
   capture has used stays as long as the context. */
sinter_status workspace_take(sinter_context *ctx, int64_t bytes, void **data);

void workspace_free_all(sinter_context *ctx);

#endif
