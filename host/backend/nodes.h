/* A recording as a back end sees it: a list of planned operations and loops. The CPU walks it at
   each launch. The GPU walks it once, into a CUDA graph. */
#ifndef HOST_BACKEND_NODES_H
#define HOST_BACKEND_NODES_H

#include "device/graph/formulas/loop.h"
#include "host/core/context.h"

typedef sinter_status (*node_runner)(sinter_context *ctx, const void *plan);

typedef struct graph_node {
    struct graph_node *next, *loop; /* the latter holds it, or is NULL */
    struct graph_node *body;
    struct graph_node *recorded_next; /* all nodes, in the order of their numbers */
    int64_t number, predecessor;
    char *label;
    node_runner run; /* NULL for a loop, whose plan is a loop_test */
    max_align_t plan[];
} graph_node;

typedef struct node_list {
    graph_node *first;
    /* Its callbacks are called at each launch, so a GPU gets no CUDA graph, and the host keeps a
       trip ahead of each loop. */
    bool is_paced;
    bool calls_out;   /* some node runs code that is not Sinter's: a callback, or BLAS */
    void *executable; /* the back end's */
} node_list;

/* `run_loop` runs a loop's node, and calls nodes_walk on its body. */
typedef sinter_status (*loop_runner)(sinter_context *ctx, const graph_node *loop);
sinter_status nodes_walk(sinter_context *ctx, const graph_node *first, loop_runner run_loop);

#endif
