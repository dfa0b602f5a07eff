/* The plans of copies to and from the host, and of the short stores and copies that solvers use. */
#ifndef SINTER_DEVICE_TRANSFER_FORMULAS_PLAN_H
#define SINTER_DEVICE_TRANSFER_FORMULAS_PLAN_H

#include "reductions/plan.h"

/* A strided view on one side, dense host memory on the other. */
typedef struct transfer_plan {
    copy_direction direction;
    void *data, *host;
    int element_bytes;
    int64_t count;
    bool contiguous;
    bool is_recorded; /* then `host` is the graph's own, which the GPU can reach */
    joint_layout layout;
} transfer_plan;

typedef struct scalar_store_plan {
    launch_io io;
    scalar_program scalar;
} scalar_store_plan;

/* An upload that is short enough to be a kernel's parameter, so it never waits. */
enum { SHORT_STORE_WORDS = 224 };
typedef struct short_store_plan {
    uint32_t *to;
    int count;
    uint32_t words[SHORT_STORE_WORDS];
} short_store_plan;

/* A copy between vectors whose addresses are read when it runs, so that one recording
   serves many. */
typedef struct indirect_copy_plan {
    const int *skip; /* see launch_io */
    const vector_address *from, *to;
    int64_t count;
    int element_bytes;
} indirect_copy_plan;

/* See host/backend/operations.h. */
#define TRANSFER_OPERATIONS(PLAIN, HOSTED)  \
    HOSTED(transfer, transfer_plan)         \
    HOSTED(store_scalar, scalar_store_plan) \
    PLAIN(store_short, short_store_plan)    \
    PLAIN(copy_indirect, indirect_copy_plan)

#endif
