/* The table behind which a back end sits. All that reaches it has been validated. */
#ifndef HOST_CORE_BACKEND_H
#define HOST_CORE_BACKEND_H

#include "host/core/operations.h"

#include <sinter/graph.h>

enum { OLDEST_CAPABILITY = 80 }; /* Ampere */

typedef enum memory_kind { MEMORY_HOST, MEMORY_OWN_GPU, MEMORY_OTHER_GPU } memory_kind;

typedef struct backend {
    /* False for "check", whose table ends after `release`: operations stop once they
       are validated. */
    bool runs;
    void (*close)(sinter_context *ctx);
    sinter_status (*allocate)(sinter_context *ctx, size_t bytes, void **data);
    sinter_status (*release)(sinter_context *ctx, void *data, size_t bytes);

    /* NULL where there is no GPU, so no stream and only host memory. */
    sinter_status (*enter)(sinter_context *ctx); /* around every public call */
    void (*leave)(sinter_context *ctx);
    sinter_status (*locate)(const sinter_context *ctx, const void *pointer, memory_kind *kind);
    sinter_status (*set_stream)(sinter_context *ctx, void *stream);
    sinter_status (*synchronize)(sinter_context *ctx);
    sinter_status (*ask_if_capturing)(const sinter_context *ctx, bool *is_capturing);
    /* While the stream is being captured. The memory is ready at once, and is no part of the
     * capture. */
    sinter_status (*allocate_beside_capture)(sinter_context *ctx, size_t bytes, void **data);
    sinter_status (*prepare_functor)(sinter_context *ctx, const sinter_functor *functor, int type);
    /* Whether CG's whole loop can be one resident kernel. Only then is run_resident_cg used. */
    bool (*can_keep_cg_resident)(const sinter_context *ctx, const resident_cg *plan);

#define OPERATION_FIELD(name, type) sinter_status (*(name))(sinter_context * ctx, const type *plan);
    EACH_OPERATION(OPERATION_FIELD)
    /* cuBLAS or OpenBLAS. Only if it is there is multiply_matrices used. */
    sinter_status (*load_blas)(sinter_context *ctx, bool *is_there);
    /* NULL where packed weights are plain lines. */
    sinter_status (*pack_panels)(sinter_context *ctx, const panel_job *job);
    /* Waits. *first_fault is -1 if there is none. */
    sinter_status (*csr_scan)(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault);

    /* Host memory that the back end's operations can reach. Releasing it may wait. */
    sinter_status (*allocate_host)(sinter_context *ctx, size_t bytes, void **data);
    void (*release_host)(sinter_context *ctx, void *data);
    /* GPU memory that another process can map, which the pool's is not. Both may wait. NULL where
       there is no GPU. */
    sinter_status (*allocate_shareable)(sinter_context *ctx, size_t bytes, void **data);
    void (*release_shareable)(sinter_context *ctx, void *data);
    sinter_status (*graph_run)(sinter_context *ctx, const sinter_graph *graph);
    /* NULL where a graph is only its list of nodes. */
    sinter_status (*graph_prepare)(sinter_context *ctx, sinter_graph *graph);
    void (*graph_forget)(sinter_graph *graph);
} backend;

/* SINTER_PORTABLE=1 turns off what only some processors have: AVX, overlapping launches and
   wgmma. */
bool portable_path_is_forced(void);

/* Whether an environment variable is 1. */
bool switch_is_on(const char *name);

/* 0 if none is usable, and then cuda_open says why. */
int cuda_device_count(void);

/* Each fills in a blank context, or fails and leaves it blank. */
sinter_status cuda_open(sinter_context *ctx, int device);
sinter_status cpu_open(sinter_context *ctx, int threads); /* 0: the default count */
sinter_status check_open(sinter_context *ctx);

#endif
