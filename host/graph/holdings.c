#include "host/graph/graph.h"

#include "host/core/buffers.h"

#include <stdlib.h>
#include <string.h>

/* Pinned memory is slow to get, so small copies share a page. */
enum { HOST_CHUNK_BYTES = 4096, HOST_ALIGNMENT = 16 };

typedef struct holding {
    struct holding *next;
    void *object;
    holding_release release;
} holding;

typedef struct host_result {
    struct host_result *next;
    void *place;
    char *stand_in;
    size_t bytes;
    bool is_in_a_loop; /* so a launch may not write it */
} host_result;

sinter_status graph_hold(sinter_graph *graph, void *object, holding_release release) {
    holding *held = malloc(sizeof *held);
    if (!held) {
        release(graph->child.ctx, object);
        return OUT_OF_HOST_MEMORY();
    }
    *held = (holding){graph->holdings, object, release};
    graph->holdings = held;
    return SINTER_OK;
}

sinter_status graph_occupy(sinter_graph *graph, bool *is_in_use) {
    holding *flag = malloc(sizeof *flag);
    if (!flag)
        return OUT_OF_HOST_MEMORY();
    *flag = (holding){graph->occupied, is_in_use, NULL};
    graph->occupied = flag;
    return SINTER_OK;
}

bool graph_is_blocked(const sinter_graph *graph) {
    const holding *flag = graph->occupied;
    while (flag && !*(bool *)flag->object)
        flag = flag->next;
    return flag != NULL;
}

void graph_set_in_use(const sinter_graph *graph, bool is_in_use) {
    for (const holding *flag = graph->occupied; flag; flag = flag->next)
        *(bool *)flag->object = is_in_use;
}

static void release_buffer(sinter_context *ctx, void *data) {
    (void)buffer_free(ctx, data);
}

sinter_status graph_take_buffer(sinter_graph *graph, int64_t bytes, void **data) {
    TRY(buffer_allocate(graph->child.ctx, bytes, 1, data));
    return graph_hold(graph, *data, release_buffer);
}

sinter_status graph_take_workspace(sinter_graph *graph, int64_t bytes, void **data) {
    if (bytes > graph->workspace_bytes) { /* earlier nodes keep the smaller one */
        TRY(graph_take_buffer(graph, bytes, data));
        graph->workspace = *data;
        graph->workspace_bytes = bytes;
    }
    *data = graph->workspace;
    return SINTER_OK;
}

static sinter_status take_host_memory(sinter_graph *graph, size_t bytes, void **memory) {
    sinter_context *ctx = graph->child.ctx;
    bytes += -bytes % HOST_ALIGNMENT;
    if (bytes > graph->spare_bytes) {
        const size_t chunk_bytes = bytes > HOST_CHUNK_BYTES ? bytes : HOST_CHUNK_BYTES;
        TRY(ctx->backend->allocate_host(ctx, chunk_bytes, memory));
        TRY(graph_hold(graph, *memory, ctx->backend->release_host));
        graph->spare_host_memory = *memory;
        graph->spare_bytes = chunk_bytes;
    }
    *memory = graph->spare_host_memory;
    graph->spare_host_memory += bytes;
    graph->spare_bytes -= bytes;
    return SINTER_OK;
}

sinter_status graph_keep_copy(sinter_graph *graph, void **pointer, size_t bytes) {
    void *copy;
    if (!graph->child.ctx->backend->runs)
        return SINTER_OK;
    TRY(take_host_memory(graph, bytes, &copy));
    *pointer = memcpy(copy, *pointer, bytes);
    return SINTER_OK;
}

/* The latest stand-in that covers these bytes at their alignment, or NULL. */
static char *covering_stand_in(const sinter_graph *graph, const void *place, size_t bytes) {
    char *found = NULL;
    for (const host_result *result = graph->results; result; result = result->next) {
        const size_t offset = (uintptr_t)place - (uintptr_t)result->place;
        if (offset < result->bytes && bytes <= result->bytes - offset &&
            offset % sizeof(double) == 0)
            found = result->stand_in + offset;
    }
    return found;
}

/* A loop that makes no trip must leave a result as it was. So it shares an earlier call's stand-in,
   or else has one that starts each launch as a copy. */
sinter_status graph_stand_in(sinter_graph *graph, void **pointer, size_t bytes) {
    void *place = *pointer,
         *shared = graph->open_loop ? covering_stand_in(graph, place, bytes) : NULL;
    if (shared) {
        *pointer = shared;
        return SINTER_OK;
    }
    TRY(graph_keep_copy(graph, pointer, bytes));
    host_result *result = malloc(sizeof *result);
    if (!result)
        return OUT_OF_HOST_MEMORY();
    *result = (host_result){NULL, place, *pointer, bytes, graph->open_loop != NULL};
    *(graph->last_result ? graph->last_result : &graph->results) = result;
    graph->last_result = &result->next;
    return SINTER_OK;
}

void graph_refresh_stand_ins(const sinter_graph *graph) {
    for (const host_result *result = graph->results; result; result = result->next)
        if (result->is_in_a_loop)
            memcpy(result->stand_in, result->place, result->bytes);
}

void graph_deliver_results(sinter_graph *graph) {
    for (const host_result *result = graph->results; result; result = result->next)
        memcpy(result->place, result->stand_in, result->bytes);
}

void graph_release_holdings(sinter_graph *graph) {
    for (host_result *result = graph->results, *next; result; result = next) {
        next = result->next;
        free(result);
    }
    for (holding *flag = graph->occupied, *next; flag; flag = next) {
        next = flag->next;
        free(flag);
    }
    for (holding *held = graph->holdings, *next; held; held = next) {
        next = held->next;
        held->release(graph->child.ctx, held->object);
        free(held);
    }
}
