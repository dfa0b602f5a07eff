/* The inside of a context, and the frame around every public call that takes one. */
#ifndef HOST_CORE_CONTEXT_H
#define HOST_CORE_CONTEXT_H

#include "device/common/formulas/index_fault.h"
#include "host/core/backend.h"
#include "host/core/error.h"
#include "reductions/plan.h"

#include <sinter/graph.h>
#include <sinter/listener.h>

#include <sys/queue.h>

/* A matrix, a plan, weights, a solver or a graph, which the context frees if the caller has not.
 * The first member of each. */
typedef struct context_child {
    LIST_ENTRY(context_child) link;
    sinter_context *ctx;
    void (*destroy)(struct context_child *child);
} context_child;

/* What planners need to know of a GPU for which this build has Hopper's own kernels. */
typedef struct hopper_traits {
    int processors;        /* all its SMs, or 0 for any other device */
    bool has_fast_doubles; /* some models are slow in F64 */
} hopper_traits;

/* What goes wrong after its call has returned. It is in host memory that the back end can write. */
typedef struct late_faults {
    index_fault index;
    uintptr_t missed_solver; /* the mark of the one whose recorded solve has missed, or 0 */
} late_faults;

enum { BUFFER_SLOTS = 256 };

struct sinter_context {
    const backend *backend;
    const struct operation_table *operations;
    void *state; /* the back end's */
    void *stream;
    sinter_pair *partials; /* REDUCE_SCRATCH_BYTES, for launch_io */
    char device[24], name[256], reason[512];
    bool missed_gpu;                               /* see sinter_context_missed_gpu */
    void *buffers;                                 /* a tsearch tree: see buffers.c */
    struct buffer *buffers_by_start[BUFFER_SLOTS]; /* some of them again */
    struct workspace *workspace;
    struct plan_cache *plan_cache;
    int processors; /* of a GPU: the SMs that its stream may use */
    hopper_traits hopper;
    int threads;              /* of a CPU, and else 0 */
    struct rank_group *ranks; /* or NULL */
    sinter_memory_usage usage;
    LIST_HEAD(, context_child) children; /* newest first, so a solver comes before its matrix */
    int64_t handles; /* the tensors and the children that the caller has yet to free */
    void (*destroy_when_unused)(sinter_context *ctx); /* NULL until it is released */
    sinter_graph *recording;
    sinter_status recording_failure;     /* of a call that may have left only some of its nodes */
    struct buffer_set *recorded_buffers; /* of the caller's recording, or NULL */
    TAILQ_HEAD(, sinter_graph)
    pending_graphs;       /* launched, with results that the host still lacks */
    bool paces_all_loops; /* SINTER_HOST_LOOPS=1: racecheck and synccheck fail on WHILE nodes */
    int open_calls, callback_depth;
    late_faults *faults; /* the back end's, or NULL for "check" */
    bool reports_faults; /* the call in progress does, at its end */
    bool has_local_sums; /* see sinter_set_local_sums */
    sinter_listener listener;
    void *listener_user;
    char *label;
};

static inline bool context_is_gpu(const sinter_context *ctx) {
    return ctx->backend->locate != NULL;
}

/* Whether the caller's reductions are collective. */
static inline bool context_sums_span_ranks(const sinter_context *ctx) {
    return ctx->ranks && !ctx->has_local_sums;
}

typedef struct call_frame {
    const char *outer;
    sinter_context *ctx;
    bool has_entered;
} call_frame;

sinter_status call_begin(call_frame *frame, sinter_context *ctx, const char *name);
sinter_status call_end(const call_frame *frame, sinter_status status);

/* The whole body of a public function: runs `work` inside the call's frame, and returns. */
#define RETURN_CALL(ctx, work) RETURN_NAMED_CALL(ctx, __func__, work)
#define RETURN_NAMED_CALL(ctx, name, work)                           \
    call_frame frame_;                                               \
    const sinter_status begun_ = call_begin(&frame_, (ctx), (name)); \
    return call_end(&frame_, begun_ == SINTER_OK ? (work) : begun_)

void context_adopt(sinter_context *ctx, context_child *child, void (*destroy)(context_child *));

/* Takes the status of a public call's work, and if that is SINTER_OK, counts the handle that the
   caller has got from it. */
sinter_status context_count_handle(sinter_context *ctx, sinter_status status);

/* The whole body of a public function that frees a child, which may be NULL. */
void context_take_back(const char *call, context_child *child, void (*let_go)(context_child *));

/* Says that the call in progress waits for all earlier work, so that it is the one to report a late
   fault. Calls that make an object or are collective do not, since they must not fail this late. */
static inline void context_report_faults(sinter_context *ctx) {
    ctx->reports_faults |= !ctx->recording && ctx->callback_depth == 0;
}

sinter_status context_ask_if_capturing(const sinter_context *ctx, bool *is_capturing);

/* Refuses `what`, which waits or allocates, while a graph is recorded or the stream is captured. */
sinter_status context_check_not_capturing(const sinter_context *ctx, const char *what);

/* Notes a back end's own working memory in the usage figures. */
void context_count_scratch(sinter_context *ctx, size_t bytes);

#endif
