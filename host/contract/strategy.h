/* A strategy is one way to run a contraction: the steps, and the workspace that they need. */
#ifndef HOST_CONTRACT_STRATEGY_H
#define HOST_CONTRACT_STRATEGY_H

#include "host/contract/problem.h"
#include "host/core/context.h"
#include "reductions/counts.h"

#include <sinter/contract.h>

enum { WORKSPACE_ALIGNMENT = 256 };

typedef enum strategy_kind {
    STRATEGY_SKINNY,
    STRATEGY_TALL_TILES, /* in the order of tile_kind; the CPU has only the first */
    STRATEGY_SQUARE_TILES,
    STRATEGY_SMALL_TILES,
    STRATEGY_TALL_STREAM, /* likewise; these three are Hopper's */
    STRATEGY_SQUARE_STREAM,
    STRATEGY_DIRECT,
    STRATEGY_BLAS,
    STRATEGY_COPY_AND_BLAS,
    STRATEGY_KINDS
} strategy_kind;

/* All that a strategy depends on, beside the problem. */
typedef struct strategy_setting {
    bool is_gpu, allows_tf32;
    int threads;
    int64_t workspace_limit;
    hopper_traits hopper;
} strategy_setting;

/* cuBLAS names a kernel beforehand for each of these: 256 bytes, 16 bytes, and one element. */
enum { BLAS_ALIGNMENTS = 3 };

/* A tensor's stand-in in the workspace. */
typedef struct stand_in {
    bool is_used;
    int64_t offset;
    sinter_tensor given, packed; /* for a copy; without data */
} stand_in;

/* Tensors are numbered as the caller does, but in the plans, a and b may be swapped.
 */
typedef struct strategy {
    strategy_kind kind;
    bool is_swapped;
    bool is_by_parts; /* see problem_by_parts */
    int64_t workspace_bytes;
    int64_t own_offset; /* of the plan's partial sums, or of BLAS's workspace */
    stand_in copies[TENSORS];
    /* Where copies of the whole would not fit, the strategy makes a part of c at a time. */
    int64_t passes, pass_strides[TENSORS];
    union {
        contract_plan plan;
        struct {
            blas_plan blas;
            blas_kernel blas_kernels[BLAS_ALIGNMENTS]
                                    [2]; /* for device scalars, and for host ones */
        };
    };
} strategy;

/* Turns a problem's number for a tensor into the caller's, and back. */
static inline int callers_tensor(bool is_swapped, int tensor) {
    return is_swapped && tensor != TENSOR_C ? TENSOR_B - tensor : tensor;
}

/* False if that kind cannot run the problem. The skinny and the tiled ones always can, if their
   grid is not too large. */
bool strategy_make(const contract_problem *problem, const strategy_setting *setting,
                   strategy_kind kind, strategy *made);

/* choice.c. What a run is likely to take, roughly, in microseconds. It is infinite for a
   strategy that would be less accurate than BLAS. */
double strategy_estimate(const strategy *made, const contract_problem *problem,
                         const strategy_setting *setting);

/* hopper_estimate.c. The same for a plan of one of Hopper's kernels alone, given its tensors'
 * bytes. */
double hopper_estimate(const contract_plan *plan, double bytes, int processors);

/* What the planners share. `draft` is their own copy of the problem. */
typedef struct strategy_draft {
    contract_problem problem;
    const strategy_setting *setting;
    strategy *made;
} strategy_draft;

int64_t workspace_left(const strategy_draft *draft);
/* Returns the offset. */
int64_t workspace_reserve(strategy_draft *draft, int64_t bytes);

/* Gives a tensor a dense copy with these groups in their present order, innermost first. The copy
   of a real input is complex if the problem is. False if there is no room for it, and then nothing
   has changed. */
bool plan_copy(strategy_draft *draft, int tensor, int inner_group, int outer_group);

/* Cuts the plan's sum into at most `wanted` parts, whose length is a multiple of `granule`, as far
   as the workspace allows. */
void plan_split(strategy_draft *draft, int64_t wanted, int64_t granule);

void plan_skinny(strategy_draft *draft);
void plan_tiled(strategy_draft *draft, tile_kind kind);
bool plan_streamed(strategy_draft *draft, tile_kind kind);
bool plan_direct(strategy_draft *draft);
bool plan_blas(strategy_draft *draft, bool copies);

#endif
