/* Contexts: a device, a stream and a pool of buffers. One thread at a time uses a context. */
#ifndef SINTER_CONTEXT_H
#define SINTER_CONTEXT_H

#include <sinter/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct sinter_context sinter_context;

/* `device` is one of:
     "cuda", "cuda:N"       GPU 0 or GPU N; SINTER_NO_DEVICE, with the cause, if it is unusable
     "cpu", "cpu:THREADS"   the CPU, with 1 to 1024 threads, or else OMP_NUM_THREADS or all cores
     "check"                validates arguments, runs nothing; data pointers may be NULL
     "auto", NULL           $SINTER_DEVICE if set, else a GPU, else the CPU
   No call changes the caller's current CUDA device. */
SINTER_API sinter_status sinter_context_create(const char *device, sinter_context **ctx);

/* Waits, then frees the context with every tensor, matrix, solver, plan and graph that it still
   holds. Accepts NULL. */
SINTER_API void sinter_context_destroy(sinter_context *ctx);

/* Gives up the caller's hold instead, so that a garbage collector may free things in any order.
   The context works as before while the caller has any tensor, matrix, solver, preconditioner,
   plan, weights or graph of it, even one that is still being recorded, and the call that frees the
   last of those destroys it. If there is none, this call does. Accepts NULL. */
SINTER_API void sinter_context_release(sinter_context *ctx);

/* What the context got: "cuda:N", "cpu:THREADS" or "check". */
SINTER_API const char *sinter_context_device(const sinter_context *ctx);

/* The same for people: "NVIDIA H100 80GB HBM3" or "CPU (16 threads, AVX2)". */
SINTER_API const char *sinter_context_name(const sinter_context *ctx);

/* Why it got that device. After "auto" took the CPU, this says what was wrong with the GPU. */
SINTER_API const char *sinter_context_reason(const sinter_context *ctx);

/* 1 if "auto" took the CPU although the machine has an NVIDIA GPU, and else 0. The driver may be
   missing or too old, the GPU too old or full, or Sinter built without CUDA: the reason says which.
   GPUs that CUDA_VISIBLE_DEVICES hides altogether do not count. */
SINTER_API int sinter_context_missed_gpu(const sinter_context *ctx);

/* Later calls enqueue on this cudaStream_t, after all that the context has enqueued so far. NULL is
   CUDA's default stream. The stream must live until it is replaced or the context is destroyed.
   Never waits. Refuses another GPU's stream, a change during stream capture, and any stream but
   NULL on the CPU. */
SINTER_API sinter_status sinter_set_stream(sinter_context *ctx, void *cuda_stream);

/* The cudaStream_t in use: at first, one that the context owns. NULL on the CPU. */
SINTER_API void *sinter_get_stream(const sinter_context *ctx);

/* Waits for everything on the stream, and reports a fault in it as SINTER_DEVICE_ERROR. Fills in
   the host results of the graphs that were launched. */
SINTER_API sinter_status sinter_synchronize(sinter_context *ctx);

typedef struct sinter_memory_usage {
    size_t size;           /* set by SINTER_MEMORY_USAGE_INIT */
    int64_t bytes_in_use;  /* by tensors, matrices and solvers */
    int64_t peak_bytes;    /* the most that bytes_in_use has been */
    int64_t scratch_bytes; /* the context's own working memory, beside those */
    int64_t allocations;   /* buffers taken so far, scratch included */
} sinter_memory_usage;

#define SINTER_MEMORY_USAGE_INIT \
    { sizeof(sinter_memory_usage), 0, 0, 0, 0 }

/* Fills in `usage`. Never waits. */
SINTER_API sinter_status sinter_get_memory_usage(const sinter_context *ctx,
                                                 sinter_memory_usage *usage);

#endif
