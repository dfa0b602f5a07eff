/* Where every validated operation goes: into the graph that is being recorded, or to the
   back end. */
#ifndef HOST_GRAPH_SUBMIT_H
#define HOST_GRAPH_SUBMIT_H

#include "host/backend/operations.h"

#include <sinter/solver.h>

#define DECLARE_SUBMIT(name, type) \
    sinter_status submit_##name(sinter_context *ctx, const type *plan);
EACH_OPERATION(DECLARE_SUBMIT, DECLARE_SUBMIT)
DECLARE_SUBMIT(resident_cg, resident_cg_plan)
DECLARE_SUBMIT(level_pass, level_plan)

/* The caller's own code: `work`, or else `apply` on the two vectors. */
typedef struct callback_plan {
    const char *role; /* for messages */
    void *user;
    sinter_work work;
    sinter_apply apply;
    const sinter_tensor *x, *y;
} callback_plan;

sinter_status submit_callback(sinter_context *ctx, const callback_plan *plan);
/* Whether any node calls code that is not Sinter's: a callback, or BLAS. */
bool graph_calls_out(const sinter_graph *graph);

/* Decides how `bytes` of results reach *pointer, which is in host memory. A GPU that is recording
   gets a stand-in that it can write to, and then *waits is false. Call it after all
   other checks. */
sinter_status aim_at_host(sinter_context *ctx, void **pointer, size_t bytes, bool *waits);

#endif
