/* The operations that a back end runs and a graph records. Each has a plan of plain data. */
#ifndef HOST_CORE_OPERATIONS_H
#define HOST_CORE_OPERATIONS_H

#include "device/common/control.h"
#include "device/contract/job.h"
#include "device/qgemm/job.h"
#include "device/slice/plan.h"
#include "device/solvers/resident_cg.h"
#include "device/sparse/indexed.h"
#include "device/sparse/residual.h"
#include "device/sparse/survey.h"
#include "reductions/block/tile.h"
#include "reductions/reducers/plan.h"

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

/* M(name, type of its plan). One waits if a result says `to_host`, and a transfer does unless it is
   recorded. */
#define EACH_OPERATION(M)              \
    M(transfer, transfer_plan)         \
    M(copy, copy_plan)                 \
    M(reduce, reduce_plan)             \
    M(run_reducer, reducer_plan)       \
    M(block_dot, block_tile)           \
    M(block_axpy, block_update)        \
    M(csr_multiply, csr_product)       \
    M(csr_subtract, csr_residual)      \
    M(csr_survey, csr_survey)          \
    M(contract, contract_job)          \
    M(multiply_matrices, blas_product) \
    M(qgemm, qgemm_job)                \
    M(run_stage, stage_job)            \
    M(sum_rows, sums_job)              \
    M(quantize, quantize_job)          \
    M(store_scalar, scalar_store_plan) \
    M(store_short, short_store)        \
    M(copy_indirect, indirect_copy)    \
    M(copy_indexed, indexed_copy)      \
    M(run_resident_cg, resident_cg)

#endif
