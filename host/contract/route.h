/* A route is one way to run a contraction: the steps, and the workspace that they need. */
#ifndef HOST_CONTRACT_ROUTE_H
#define HOST_CONTRACT_ROUTE_H

#include "host/contract/problem.h"
#include "reductions/counts.h"

#include <sinter/contract.h>

enum { WORKSPACE_ALIGNMENT = 256 };

typedef enum route_kind {
    ROUTE_SKINNY,
    ROUTE_TALL_TILES, /* in the order of tile_kind; the CPU has only the first */
    ROUTE_SQUARE_TILES,
    ROUTE_SMALL_TILES,
    ROUTE_BLAS,
    ROUTE_COPY_AND_BLAS,
    ROUTE_KINDS
} route_kind;

/* All that a route depends on, beside the problem. */
typedef struct route_setting {
    bool is_gpu, allows_tf32;
    int threads;
    int64_t workspace_limit;
} route_setting;

/* A tensor's stand-in in the workspace. */
typedef struct stand_in {
    bool is_used;
    int64_t offset;
    sinter_tensor given, packed; /* for a copy; without data */
} stand_in;

/* Tensors are numbered as the caller does, but in the job and the product, a and b may be swapped.
 */
typedef struct route {
    route_kind kind;
    bool is_swapped;
    int64_t workspace_bytes;
    int64_t own_offset; /* of the job's partial sums, or of BLAS's workspace */
    stand_in copies[TENSORS];
    /* Where copies of the whole would not fit, the route makes a part of c at a time. */
    int64_t passes, pass_strides[TENSORS];
    union {
        contract_job job;
        blas_product product;
    };
} route;

/* Turns a problem's number for a tensor into the caller's, and back. */
static inline int callers_tensor(bool is_swapped, int tensor) {
    return is_swapped && tensor != TENSOR_C ? TENSOR_B - tensor : tensor;
}

/* False if that kind cannot run the problem. The skinny and the tiled ones always can, if their
   grid is not too large. */
bool route_make(const contract_problem *problem, const route_setting *setting, route_kind kind,
                route *made);

/* choice.c. What a run is likely to take, roughly, in microseconds. */
double route_estimate(const route *made, const contract_problem *problem,
                      const route_setting *setting);

/* What the planners share. `draft` is their own copy of the problem. */
typedef struct route_draft {
    contract_problem problem;
    const route_setting *setting;
    route *made;
} route_draft;

int64_t workspace_left(const route_draft *draft);
/* Returns the offset. */
int64_t workspace_reserve(route_draft *draft, int64_t bytes);

/* Gives a tensor a dense copy with these groups in their present order, innermost first. False if
   there is no room for it, and then nothing has changed. */
bool plan_copy(route_draft *draft, int tensor, int inner_group, int outer_group);

/* Cuts the job's sum into at most `wanted` parts, whose length is a multiple of `granule`, as far
   as the workspace allows. */
void plan_split(route_draft *draft, int64_t wanted, int64_t granule);

void plan_skinny(route_draft *draft);
void plan_tiled(route_draft *draft, tile_kind kind);
bool plan_blas(route_draft *draft, bool copies);

#endif
