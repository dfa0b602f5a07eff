/* The operations that a back end runs and a graph records.

   Each feature lists its own at the end of device/FEATURE/formulas/plan.h, as (name, type of its
   plan). A plan is plain data that has been validated. From a row come submit_NAME and both back
   ends' entries, so the library does not link until these two functions exist:

     cpu_NAME(team, plan), in host/cpu/FEATURE
     gpu_NAME(queue, plan), in device/FEATURE, for a PLAIN row: the GPU only launches kernels
     cuda_NAME(ctx, plan), in host/cuda, for a HOSTED row instead: the host has a part to play,
       such as waiting for a result or calling cuBLAS */
#ifndef HOST_BACKEND_OPERATIONS_H
#define HOST_BACKEND_OPERATIONS_H

#include "device/attention/formulas/plan.h"
#include "device/bsr/formulas/plan.h"
#include "device/contract/formulas/plan.h"
#include "device/factor/formulas/plan.h"
#include "device/multigrid/formulas/plan.h"
#include "device/quantized/formulas/plan.h"
#include "device/reduce/formulas/plan.h"
#include "device/reducers/formulas/plan.h"
#include "device/slice/formulas/plan.h"
#include "device/solvers/formulas/plan.h"
#include "device/sparse/formulas/plan.h"
#include "device/transfer/formulas/plan.h"
#include "host/backend/nodes.h"

#define EACH_OPERATION(PLAIN, HOSTED)   \
    TRANSFER_OPERATIONS(PLAIN, HOSTED)  \
    REDUCE_OPERATIONS(PLAIN, HOSTED)    \
    REDUCERS_OPERATIONS(PLAIN, HOSTED)  \
    SLICE_OPERATIONS(PLAIN, HOSTED)     \
    CONTRACT_OPERATIONS(PLAIN, HOSTED)  \
    ATTENTION_OPERATIONS(PLAIN, HOSTED) \
    QUANTIZED_OPERATIONS(PLAIN, HOSTED) \
    SPARSE_OPERATIONS(PLAIN, HOSTED)    \
    BSR_OPERATIONS(PLAIN, HOSTED)       \
    MULTIGRID_OPERATIONS(PLAIN, HOSTED) \
    FACTOR_OPERATIONS(PLAIN, HOSTED)    \
    SOLVERS_OPERATIONS(PLAIN, HOSTED)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a name and a type
#define OPERATION_FIELD(name, type) sinter_status (*name)(sinter_context * ctx, const type *plan);
/* Its entry, in a back end that calls the function run_NAME. */
#define OPERATION_ENTRY(name, type) .name = run_##name,

/* All NULL for "check". */
typedef struct operation_table {
    EACH_OPERATION(OPERATION_FIELD, OPERATION_FIELD)

    /* cuBLAS or OpenBLAS. Only if it is there is multiply_matrices used. */
    sinter_status (*load_blas)(sinter_context *ctx, bool *is_there);
    /* Waits. *first_fault is -1 if there is none. */
    sinter_status (*csr_scan)(sinter_context *ctx, const csr_scan_plan *plan, int64_t *first_fault);
    /* Runs code that is not Sinter's, which a GPU must capture if it is building a graph. */
    sinter_status (*call_out)(sinter_context *ctx, node_runner work, const void *plan);
    sinter_status (*graph_run)(sinter_context *ctx, const node_list *nodes);

    /* The rest is for one back end only, and NULL in the other. */
    sinter_status (*graph_prepare)(sinter_context *ctx, node_list *nodes);
    /* Adds prepared nodes to the caller's stream capture. */
    sinter_status (*graph_splice)(sinter_context *ctx, node_list *nodes);
    void (*graph_forget)(node_list *nodes);
    /* False if the stream belongs to a green context with only some of the card's SMs. */
    bool (*has_whole_gpu)(const sinter_context *ctx);
    sinter_status (*prepare_functor)(sinter_context *ctx, const sinter_functor *functor, int type);
    /* Asks cuBLAS how it would run the plan, whose data and scalars are not set. */
    sinter_status (*find_blas_kernel)(sinter_context *ctx, const blas_plan *plan,
                                      blas_promise promise, blas_kernel *found);
    /* Whether CG's whole loop can be one resident kernel. Only then is resident_cg used. */
    bool (*can_keep_cg_resident)(const sinter_context *ctx, const resident_cg_plan *plan);
    OPERATION_FIELD(resident_cg, resident_cg_plan)
    /* Without it, triangles have no schedule. */
    OPERATION_FIELD(level_pass, level_plan)
    /* Without it, packed weights are plain lines. */
    OPERATION_FIELD(pack_panels, panel_plan)
} operation_table;

#endif
