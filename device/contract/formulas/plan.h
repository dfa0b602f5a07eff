/* A contraction as plain data. Its indices fall into four groups, each of which is counted as one
   index, so that it is a batch of matrix products whose rows and columns lie anywhere. */
#ifndef SINTER_DEVICE_CONTRACT_FORMULAS_PLAN_H
#define SINTER_DEVICE_CONTRACT_FORMULAS_PLAN_H

#include "device/common/formulas/divisor.h"
#include "reductions/scalar.h"

#include <string.h>

enum { TENSOR_A, TENSOR_B, TENSOR_C, TENSORS };
enum { GROUP_M, GROUP_N, GROUP_K, GROUP_BATCH, GROUPS };

/* At most 2^62 products make at most 62 axes. Four may be split, and an empty group has one. */
enum { CONTRACT_AXES = 68 };

/* In the order of sinter_dtype. */
typedef enum contract_type {
    CONTRACT_F16,
    CONTRACT_BF16,
    CONTRACT_F32,
    CONTRACT_F64,
    CONTRACT_C64,
    CONTRACT_C128,
    CONTRACT_TYPES
} contract_type;

#ifdef __CUDACC__
#define CONTRACT_CONSTANT __host__ __device__ constexpr
#else
#define CONTRACT_CONSTANT static inline SINTER_UNUSED
#endif

CONTRACT_CONSTANT int element_bytes_of(contract_type type) {
    return type <= CONTRACT_BF16 ? 2 : type == CONTRACT_F32 ? 4 : type == CONTRACT_C128 ? 16 : 8;
}

CONTRACT_CONSTANT int sum_bytes_of(contract_type type) {
    return type <= CONTRACT_F32 ? 4 : element_bytes_of(type);
}

/* The real numbers in an element. */
CONTRACT_CONSTANT int parts_of(contract_type type) {
    return type >= CONTRACT_C64 ? 2 : 1;
}

typedef struct plan_axis {
    fast_count extent;
    int64_t strides[TENSORS]; /* in bytes */
} plan_axis;

/* Some of the plan's axes, innermost first. There is always one. */
typedef struct plan_group {
    int64_t count;
    int first, rank;
} plan_group;

enum { SKINNY_THREADS = 256, SKINNY_COLUMNS = 4 };
typedef enum skinny_vectors {
    SKINNY_SCALARS,
    SKINNY_ALONG_M,
    SKINNY_ALONG_K,
    SKINNY_KINDS
} skinny_vectors;

/* The elements in a vector of the skinny kernel. */
CONTRACT_CONSTANT int skinny_width(contract_type type, skinny_vectors along) {
    return along == SKINNY_SCALARS
               ? 1
               : 16 / (along == SKINNY_ALONG_M ? sum_bytes_of(type) : element_bytes_of(type));
}

/* The outer kernel is the skinny one for a very short sum, along one axis. */
enum { OUTER_DEPTH = 4 };
CONTRACT_CONSTANT int outer_columns_of(contract_type type) {
    return 32 / sum_bytes_of(type);
}

enum { TILED_THREADS = 128 };
typedef enum tile_kind { TALL_TILE, SQUARE_TILE, SMALL_TILE, TILE_KINDS } tile_kind;

/* The large tiles have 32 KiB of sums, which is 64 registers for each thread. */
CONTRACT_CONSTANT int tile_columns_of(contract_type type, tile_kind kind) {
    return kind == SQUARE_TILE && type != CONTRACT_C128 ? 64 : 32;
}

CONTRACT_CONSTANT int tile_rows_of(contract_type type, tile_kind kind) {
    return kind == SMALL_TILE ? (sum_bytes_of(type) == 4 ? 64 : 32)
                              : (32 << 10) / sum_bytes_of(type) / tile_columns_of(type, kind);
}

/* The steps of k that are loaded at a time. */
CONTRACT_CONSTANT int tile_depth_of(contract_type type) {
    return type <= CONTRACT_BF16 ? 32 : type == CONTRACT_C128 ? 8 : 16;
}

/* Hopper's two kernels take only so many axes in a group, and so many indices. */
enum { HOPPER_MOST_AXES = 7, HOPPER_MOST_INDICES = 1 << 30 };

/* The streamed kernel has tall and square tiles, for all types but C128. A slab is as deep as this
   many bytes of k. */
enum { STREAMED_SLAB_BYTES = 128, STREAMED_SHORT_RUN = 32 };

CONTRACT_CONSTANT int streamed_rows_of(contract_type type, tile_kind kind) {
    return kind == TALL_TILE && type <= CONTRACT_BF16 ? 256 : 128;
}

CONTRACT_CONSTANT int streamed_columns_of(contract_type type, tile_kind kind) {
    return kind == TALL_TILE ? 32 : type == CONTRACT_C64 ? 64 : type == CONTRACT_F64 ? 80 : 128;
}

/* A block of the direct kernel has so many warps, each with a patch of so many rows. */
enum { DIRECT_WARPS = 4, DIRECT_ROWS = 32, DIRECT_DEPTH = 16 };

typedef enum contract_kernel {
    KERNEL_TILED,
    KERNEL_SKINNY, /* the batch's axes are among those of M */
    KERNEL_STREAMED,
    KERNEL_DIRECT
} contract_kernel;

/* The last two are the steps of overflow.h. */
typedef enum contract_role { ROLE_MULTIPLY, ROLE_SHRINK_SUMS, ROLE_ADD_EXCESS } contract_role;

typedef struct contract_plan {
    contract_role role;
    contract_type type; /* in which the kernel multiplies */
    /* Each is `type`, except that c may be F32 if that has 16 bits, and one input may be real if
       that is complex. Such an input has no vectors, and a skinny plan with one has none at all. */
    contract_type stored_types[TENSORS];
    contract_kernel kernel;
    bool conjugates[2];
    bool runs_along_k[2];    /* the input's nearest elements do, so neighbouring threads should */
    bool is_vector[TENSORS]; /* a GPU may move whole aligned vectors of it */
    char *data[TENSORS];
    plan_group groups[GROUPS];

    /* The sum is cut into `splits` parts of `split_length` steps. If there are several, they go to
       partials[split][batch][n][m], and a second pass adds them in order. The streamed kernel swaps
       m and n there if c runs along n. */
    int64_t splits, split_length;
    void *partials;
    fast_count row_tiles, column_tiles;
    int64_t tasks; /* a GPU's blocks, or the CPU's pieces of work */

    union {
        struct {
            skinny_vectors vectors;
            bool is_outer;
            int k_lane_bits; /* 2^this threads share a sum */
        } skinny;
        struct {
            tile_kind kind;
            /* In a tile's index n rows + m, the bits along which c is contiguous. */
            int c_first_bit, c_bits;
        } tiled;
        struct {
            tile_kind kind;
            int used[2]; /* of a tile's rows and of its columns */
            bool c_runs_along_n;
            /* If above 1, a tile's rows are so many along a's nearest axis, by the rest along c's.
             */
            int piece_of_a;
            /* If not 0, c has runs of so many columns, and each row's continue the row's before. */
            int short_run;
        } streamed;
        struct {
            int columns; /* of a warp's patch: 16 or 32 */
            /* 2^this warps of a block share a patch's sum, and 2^this patches lie in a column. */
            int sharer_bits, row_bits;
        } direct;
        struct {
            int rows, columns, depth;
        } cpu;
        struct {
            int *any_marked;
            uint8_t *marks[2]; /* one for each of an input's early sums, or NULL if it has none */
            double weights[2]; /* what a marked sum has been divided by */
        } overflow;
    };
    scalar_program alpha, beta;
    plan_axis axes[CONTRACT_AXES];
} contract_plan;

CONTRACT_CONSTANT int64_t plan_outputs(const contract_plan *plan) {
    const plan_group *groups = plan->groups;
    return groups[GROUP_M].count * groups[GROUP_N].count * groups[GROUP_BATCH].count;
}

/* As device/contract/hopper/split.cuh describes. */
CONTRACT_CONSTANT bool plan_splits_floats(const contract_plan *plan) {
    return plan->kernel == KERNEL_STREAMED &&
           (plan->type == CONTRACT_F32 || plan->type == CONTRACT_C64);
}

SINTER_INLINE int direct_tile_rows(const contract_plan *plan) {
    return DIRECT_ROWS << plan->direct.row_bits;
}

SINTER_INLINE int direct_tile_columns(const contract_plan *plan) {
    return plan->direct.columns *
           (DIRECT_WARPS >> (plan->direct.sharer_bits + plan->direct.row_bits));
}

/* Whether a complex kernel must take the input's imaginary parts as 0. */
SINTER_INLINE bool plan_promotes(const contract_plan *plan, int input) {
    return plan->stored_types[input] != plan->type;
}

typedef struct tensor_offsets {
    int64_t of[TENSORS];
} tensor_offsets;

SINTER_INLINE void offsets_advance(tensor_offsets *at, const plan_axis *axis, int64_t position) {
    SINTER_UNROLL
    for (int t = 0; t < TENSORS; ++t)
        at->of[t] += position * axis->strides[t];
}

/* The index is below the group's count. The second loop is the first in 32 bits, which takes a GPU
 * half as long. */
SINTER_INLINE tensor_offsets plan_locate(const contract_plan *plan, int group, int64_t index) {
    int axis = plan->groups[group].first;
    const int last = axis + plan->groups[group].rank - 1;
    tensor_offsets at = {{0, 0, 0}};
    if (axis == last) {
        offsets_advance(&at, &plan->axes[axis], index);
        return at;
    }
    SINTER_NO_UNROLL
    for (; index >> 31; ++axis)
        offsets_advance(&at, &plan->axes[axis], take_digit(&index, plan->axes[axis].extent));
    uint32_t rest = (uint32_t)index;
    SINTER_NO_UNROLL
    for (; axis < last; ++axis) {
        const fast_count extent = plan->axes[axis].extent;
        const divisor by = {0, extent.magic, extent.shift};
        const uint32_t outer = quotient(rest, by);
        offsets_advance(&at, &plan->axes[axis], rest - outer * (uint32_t)extent.value);
        rest = outer;
    }
    offsets_advance(&at, &plan->axes[last], rest);
    return at;
}

/* cuBLASLt's answer when it is asked for its best kernel. */
typedef struct blas_kernel {
    bool is_known; /* or else cuBLAS's older interface must take the product */
    uint64_t algorithm[8];
} blas_kernel;

/* c = alpha op(a) op(b) + beta c for column-major matrices, as BLAS has it. */
typedef struct blas_plan {
    contract_type type, c_type; /* they differ only for an F32 c of 16-bit inputs */
    bool transposes[2], conjugates[2], allows_tf32;
    char *data[TENSORS];
    int64_t m, n, k, batch;
    int64_t leading[TENSORS], batch_strides[TENSORS]; /* in elements */
    scalar_program alpha, beta;
    /* On a GPU, BLAS_SCALAR_BYTES for alpha and beta, and then cuBLAS's own. */
    char *workspace;
    int64_t workspace_bytes;
    blas_kernel kernel; /* on a GPU, one that suits these addresses and scalars */
} blas_plan;

/* What a kernel of cuBLAS may count on in a run. */
typedef struct blas_promise {
    unsigned alignment; /* of all three addresses, in bytes */
    bool has_host_scalars;
} blas_promise;

enum { BLAS_SCALAR_BYTES = 256, CUBLAS_ADVISED_WORKSPACE = 32 << 20 };

SINTER_INLINE bool blas_has_host_scalars(const blas_plan *plan) {
    return scalar_is_constant(&plan->alpha) && scalar_is_constant(&plan->beta);
}

/* Writes alpha and beta 16 bytes apart, in the type of the sums. */
SINTER_INLINE void blas_store_scalars(const blas_plan *plan, double *place) {
    for (int s = 0; s < 2; ++s, place += 2) {
        const sinter_c128 value = scalar_evaluate(s ? &plan->beta : &plan->alpha, true);
        const float narrow[2] = {(float)value.re, (float)value.im};
        if (plan->type == CONTRACT_F64 || plan->type == CONTRACT_C128)
            memcpy(place, &value, sizeof value);
        else
            memcpy(place, narrow, sizeof narrow);
    }
}

/* See host/backend/operations.h. */
#define CONTRACT_OPERATIONS(PLAIN, HOSTED) \
    PLAIN(contract, contract_plan)         \
    HOSTED(multiply_matrices, blas_plan)

#endif
