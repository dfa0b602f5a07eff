/* Graphs: record calls once, and launch them many times with one submission and no allocation.

   Between begin and end, the context's calls are checked and recorded instead of run. Tensors and
   scalars in the context's memory are read at each launch, and must live as long as the graph,
   which sees to that itself for those from sinter_tensor_alloc. Host numbers and an upload's source
   are copied when they are recorded. A result or a download in host memory is filled in by the
   sinter_synchronize that follows a launch.

   A call that cannot be recorded (allocating, freeing, an automatic solve, a wait) is refused, and
   the recording goes on. */
#ifndef SINTER_GRAPH_H
#define SINTER_GRAPH_H

#include <sinter/scalar.h>

#include <stdio.h>

typedef struct sinter_graph sinter_graph;

/* Starts recording. `label` may be NULL. Refused while recording, and in the caller's own stream
   capture. */
SINTER_API sinter_status sinter_graph_begin(sinter_context *ctx, const char *label);

/* Ends the recording, and makes the graph. With `graph` NULL, or on any failure, the recording is
   dropped. On a GPU this calls the work of sinter_enqueue. */
SINTER_API sinter_status sinter_graph_end(sinter_context *ctx, sinter_graph **graph);

/* 1 between those two calls, and else 0. */
SINTER_API int sinter_context_is_recording(const sinter_context *ctx);

/* Enqueues the whole graph on the context's stream. Never waits, unless SINTER_HOST_LOOPS=1 has
   the host run its loops. Refused while recording, and in the caller's own stream capture. */
SINTER_API sinter_status sinter_graph_launch(sinter_context *ctx, sinter_graph *graph);

/* Accepts NULL. Waits only if the graph has uploads, downloads or host results, and then fills in
   those that a launch has left pending. */
SINTER_API void sinter_graph_destroy(sinter_graph *graph);

/* Writes the graph as Graphviz DOT. SINTER_IO_ERROR if the stream fails. */
SINTER_API sinter_status sinter_graph_print_dot(const sinter_graph *graph, FILE *stream);

/* The calls recorded until the matching sinter_loop_end repeat on the device while value > limit,
   at most `max_trips` times. The test comes before each trip, and NaN fails it. Both scalars are
   real. `trips` is a result like any other, and may be NULL. Loops nest up to 8 deep. */
SINTER_API sinter_status sinter_loop_begin(sinter_context *ctx, sinter_scalar value,
                                           sinter_scalar limit, int64_t max_trips, int64_t *trips);
SINTER_API sinter_status sinter_loop_end(sinter_context *ctx);

/* The caller's own work. On a GPU it enqueues on the cudaStream_t that it is given, with the
   context's GPU current. On the CPU the stream is NULL, and it does the work before it returns. It
   may call Sinter on the same context. A nonzero return is SINTER_CALLBACK_ERROR. */
typedef int (*sinter_work)(void *user, void *cuda_stream);

/* Runs `work` now, or records it. On a GPU, recorded work is called once, by sinter_graph_end, with
   a stream that is being captured. On the CPU it is called each time that a launch reaches it. So
   `user` must live as long as the graph. A "check" context never calls it. */
SINTER_API sinter_status sinter_enqueue(sinter_context *ctx, sinter_work work, void *user);

#endif
