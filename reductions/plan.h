/* A fused call as plain data: all that a back end needs to run it. */
#ifndef SINTER_REDUCTIONS_PLAN_H
#define SINTER_REDUCTIONS_PLAN_H

#include "reductions/formats.h"
#include "reductions/layout.h"
#include "reductions/order.h"
#include "reductions/scalar.h"

#include <sinter/functor/descriptor.h>

enum { REDUCE_SCRATCH_BYTES = ORDER_MAX_BLOCKS * SINTER_MAX_RESULTS * sizeof(sinter_pair) };

/* The bits of a double that the GPU has yet to write: a NaN that sinter_canonical never gives. */
#define REDUCE_EMPTY_SLOT (-1LL)

/* What every launch takes beside its operands. The pointers are in the back end's memory. */
typedef struct launch_io {
    const int *skip;       /* if given and nonzero when the launch runs, it does nothing */
    double *result;        /* in host memory if `to_host` */
    sinter_pair *partials; /* REDUCE_SCRATCH_BYTES, from the back end */
    bool to_host;
    /* The sums are one rank's. `result` is an array of the rank_share of share.h, which the back
       end can write, and no finish hook runs. */
    bool is_share;
} launch_io;

/* Several blocks that hold sums need one more on the GPU, which collects their totals. */
static inline SINTER_UNUSED unsigned grid_blocks(const reduce_order *order, bool has_sums) {
    return (unsigned)order->blocks + (has_sums && order->blocks > 1);
}

typedef struct reduce_args {
    launch_io io;
    reduce_order order;
    void *control;       /* for the finish hook */
    bool aligned;        /* `whole_mask` has every vector */
    uint16_t whole_mask; /* the vectors of which each pack is one aligned access */
    void *vectors[SINTER_MAX_VECTORS];
} reduce_args;

typedef enum reduce_kernel {
    KERNEL_PACKED,
    KERNEL_PITCHED,
    KERNEL_STRIDED,
    KERNEL_STAGED,
    KERNEL_ALIGNED_ROWS,
    KERNEL_ANY_ROWS,
    /* For a rank's share. The strided one stands in for a pitched one, which is much larger. */
    KERNEL_PACKED_SHARE,
    KERNEL_STRIDED_SHARE,
    KERNEL_STAGED_SHARE,
    REDUCE_KERNEL_KINDS
} reduce_kernel;

CONSTANT_INLINE bool kernel_is_for_shares(reduce_kernel kind) {
    return kind >= KERNEL_PACKED_SHARE;
}

CONSTANT_INLINE bool kernel_is_staged(reduce_kernel kind) {
    return kind == KERNEL_STAGED || kind == KERNEL_STAGED_SHARE;
}

/* Whether any call of that type can need the kernel. */
CONSTANT_INLINE bool kernel_is_needed(const sinter_signature *signature, bool is_row_functor,
                                      int type, reduce_kernel kind) {
    const bool is_for_rows = kind == KERNEL_ALIGNED_ROWS || kind == KERNEL_ANY_ROWS;
    if (!(signature->type_mask >> type & 1) || is_row_functor != is_for_rows ||
        (kernel_is_for_shares(kind) && signature->accumulators == 0))
        return false;
    return kind == KERNEL_PITCHED   ? !signature->has_sites
           : kind == KERNEL_STRIDED ? signature->has_sites
           : kernel_is_staged(kind) ? signature->has_sites && formats_are_plain(signature, type)
                                    : true;
}

static inline SINTER_UNUSED bool functor_needs(const sinter_functor *functor, int type,
                                               reduce_kernel kind) {
    return kernel_is_needed(&functor->signature, functor->rows.is_row_functor, type, kind);
}

typedef struct reduce_plan {
    const sinter_functor *functor;
    int type;          /* the call's: see formats.h */
    int element_bytes; /* of the widest value, which sets the size of a pack */
    bool contiguous;
    unsigned contiguous_mask;
    reduce_args args;
    scalar_program scalars[SINTER_MAX_SCALARS];
    joint_layout layout;
} reduce_plan;

#endif
