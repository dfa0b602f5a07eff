/* A graph: its nodes, the state of its recording, and what it keeps alive. */
#ifndef HOST_GRAPH_GRAPH_H
#define HOST_GRAPH_GRAPH_H

#include "host/backend/nodes.h"
#include "host/core/buffer_set.h"

typedef void (*holding_release)(sinter_context *ctx, void *object);

struct sinter_graph {
    context_child child;
    char *label;
    bool is_private; /* a solver's: not the context's child, and the listener hears no nodes */
    bool is_launching;
    node_list nodes;

    /* While recording: the latest node, and the one after which the next goes, which is NULL at
       the start of a body. */
    graph_node *latest, *previous, *open_loop;
    int open_loops;

    /* What its calls use. A private graph's owner sees to that itself, and leaves this empty. */
    buffer_set buffers;

    /* holdings.c */
    struct holding *holdings, *occupied;
    char *spare_host_memory;
    size_t spare_bytes;
    void *workspace;
    int64_t workspace_bytes;
    struct host_result *results, **last_result;
    bool has_pending_results; /* then it is in the context's queue */
    TAILQ_ENTRY(sinter_graph) pending_link;
};

/* record.c. graph_begin leaves the graph in ctx->recording. A failed graph_end does not free it. */
sinter_status graph_begin(sinter_context *ctx, const char *label, bool is_private);
sinter_status graph_add_node(sinter_graph *graph, node_runner run, const void *plan, size_t bytes);
sinter_status graph_open_loop(sinter_graph *graph, const loop_test *test);
void graph_close_loop(sinter_graph *graph);
sinter_status graph_end(sinter_context *ctx);
void graph_free(sinter_graph *graph);

/* launch.c */
sinter_status graph_launch(sinter_graph *graph);
/* Waits for the stream, and delivers the results of all launches. */
sinter_status context_wait(sinter_context *ctx);

/* holdings.c: what a graph keeps alive. If it cannot hold `object`, it releases it at once. */
sinter_status graph_hold(sinter_graph *graph, void *object, holding_release release);
/* Has each launch set a flag of something that the graph holds, and be refused while it is set. */
sinter_status graph_occupy(sinter_graph *graph, bool *is_in_use);
bool graph_is_blocked(const sinter_graph *graph);
void graph_set_in_use(const sinter_graph *graph, bool is_in_use);
/* A buffer of the graph's own, and the one of those that its nodes share as their workspace. */
sinter_status graph_take_buffer(sinter_graph *graph, int64_t bytes, void **data);
sinter_status graph_take_workspace(sinter_graph *graph, int64_t bytes, void **data);
/* Moves *pointer to a copy of its bytes, in host memory that the back end can reach. */
sinter_status graph_keep_copy(sinter_graph *graph, void **pointer, size_t bytes);
/* Likewise, and graph_deliver_results copies them back. */
sinter_status graph_stand_in(sinter_graph *graph, void **pointer, size_t bytes);
void graph_release_holdings(sinter_graph *graph);
/* These two only while no launch of the graph is running. */
void graph_refresh_stand_ins(const sinter_graph *graph);
void graph_deliver_results(sinter_graph *graph);

#endif
