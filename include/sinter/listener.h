/* Labels, and a listener that hears what a context does. */
#ifndef SINTER_LISTENER_H
#define SINTER_LISTENER_H

#include <sinter/graph.h>

/* Later versions may add kinds. */
typedef enum sinter_event_kind {
    SINTER_EVENT_GRAPH_CREATED = 0, /* by sinter_graph_begin */
    SINTER_EVENT_NODE_ADDED = 1,
    SINTER_EVENT_GRAPH_SUBMITTED = 2,
    SINTER_EVENT_WAIT_BEGUN = 3,
    SINTER_EVENT_OPERATION_ENQUEUED = 4,
    SINTER_EVENT_BUFFER_ALLOCATED = 5,
    SINTER_EVENT_BUFFER_FREED = 6,
    SINTER_EVENT_HOST_PACED = 7 /* the host steers a GPU's loop, and holds back for its next test */
} sinter_event_kind;

/* Valid until the listener returns. Later versions may add fields at the end. */
typedef struct sinter_event {
    size_t size;
    sinter_event_kind kind;
    const char *label;         /* the graph's own, or sinter_set_label's, or else the call's name */
    const sinter_graph *graph; /* for the first three kinds */
    /* Nodes count from 0. A graph's first has the predecessor -1, and a body's first has
       its loop. */
    int64_t node, predecessor;
    const void *data; /* of a buffer */
    int64_t bytes;
} sinter_event;

/* Runs on the calling thread, inside the call. It must not use the context. */
typedef void (*sinter_listener)(void *user, const sinter_event *event);

/* A context has one listener. NULL removes it. */
SINTER_API sinter_status sinter_set_listener(sinter_context *ctx, sinter_listener listener,
                                             void *user);

/* Labels the nodes and events of the calls that follow, with a copy of any text. NULL goes back to
   the calls' names. */
SINTER_API sinter_status sinter_set_label(sinter_context *ctx, const char *label);

#endif
