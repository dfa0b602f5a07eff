#include "host/backend/nodes.h"

sinter_status nodes_walk(sinter_context *ctx, const graph_node *first, loop_runner run_loop) {
    for (const graph_node *node = first; node; node = node->next)
        TRY(node->run ? node->run(ctx, node->plan) : run_loop(ctx, node));
    return SINTER_OK;
}
