/* The table behind which a back end sits. All that reaches it has been validated. */
#ifndef HOST_CORE_BACKEND_H
#define HOST_CORE_BACKEND_H

#include "device/sparse/csr.h"
#include "reductions/block/tile.h"
#include "reductions/reducers/plan.h"

#include <sinter/context.h>

enum { OLDEST_CAPABILITY = 80 }; /* Ampere */

typedef enum memory_kind { MEMORY_HOST, MEMORY_OWN_GPU, MEMORY_OTHER_GPU } memory_kind;

/* A strided view on one side, dense host memory on the other. */
typedef struct transfer_plan {
    copy_direction direction;
    void *data, *host;
    int element_bytes;
    int64_t count;
    bool contiguous;
    joint_layout layout;
} transfer_plan;

/* Work that repeats until *stop, in the back end's memory, is nonzero. The body only enqueues, and
   gives `stop` to each launch as its skip flag, so a back end may unroll it and record it once. */
typedef struct device_loop {
    sinter_status (*body)(sinter_context *ctx, void *argument);
    void *argument;
    const int *stop;
    void *recording; /* the back end's */
} device_loop;

typedef struct backend {
    /* False for "check", whose table ends after `release`: ops stop once they have validated. */
    bool runs;
    void (*close)(sinter_context *ctx);
    sinter_status (*allocate)(sinter_context *ctx, size_t bytes, void **data);
    sinter_status (*release)(sinter_context *ctx, void *data, size_t bytes);

    /* NULL where there is no GPU, so no stream and only host memory. */
    sinter_status (*enter)(sinter_context *ctx); /* around every public call */
    void (*leave)(sinter_context *ctx);
    memory_kind (*locate)(const sinter_context *ctx, const void *pointer);
    sinter_status (*set_stream)(sinter_context *ctx, void *stream);
    sinter_status (*synchronize)(sinter_context *ctx);
    bool (*is_capturing)(const sinter_context *ctx);
    sinter_status (*prepare_functor)(sinter_context *ctx, const sinter_functor *functor, int type);

    sinter_status (*transfer)(sinter_context *ctx, const transfer_plan *plan); /* waits */
    /* These wait if their io says `to_host`. */
    sinter_status (*reduce)(sinter_context *ctx, const reduce_plan *plan);
    sinter_status (*block_dot)(sinter_context *ctx, const block_tile *tile);
    sinter_status (*block_axpy)(sinter_context *ctx, const block_tile *tile,
                                const tile_coefficients *a);
    sinter_status (*store_scalar)(sinter_context *ctx, const scalar_program *scalar,
                                  const launch_io *io);
    sinter_status (*csr_multiply)(sinter_context *ctx, const csr_product *product);
    /* Waits if a target says `to_host`. */
    sinter_status (*run_reducer)(sinter_context *ctx, const reducer_plan *plan);
    /* Waits. *first_fault is -1 if there is none. */
    sinter_status (*csr_scan)(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault);

    sinter_status (*loop_prepare)(sinter_context *ctx, device_loop *loop);
    sinter_status (*loop_run)(sinter_context *ctx, const device_loop *loop); /* waits for *stop */
    void (*loop_forget)(device_loop *loop);
} backend;

/* SINTER_PORTABLE=1 turns off what only some processors have: AVX and overlapping launches. */
bool portable_path_is_forced(void);

/* Each fills in a blank context, or fails and leaves it blank. */
sinter_status cuda_open(sinter_context *ctx, int device);
sinter_status cpu_open(sinter_context *ctx, int threads); /* 0: OpenMP's default */
sinter_status check_open(sinter_context *ctx);

#endif
