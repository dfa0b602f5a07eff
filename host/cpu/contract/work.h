/* What the CPU's contraction loops share: moving elements between tensors and arrays of reals. */
#ifndef HOST_CPU_CONTRACT_WORK_H
#define HOST_CPU_CONTRACT_WORK_H

#include "host/cpu/contract/simd.h"
#include "reductions/counts.h"

typedef struct contract_work {
    const contract_plan *plan;
    const simd_loops *loops;
    int64_t real_bytes, parts; /* a sum is that many reals */
    sinter_c128 alpha, beta;
} contract_work;

/* Elements at base + offsets[i], or without offsets at base + i step. */
typedef struct element_run {
    contract_type type;
    char *base;
    const int64_t *offsets;
    int64_t step, count;
} element_run;

/* A run in one of the plan's tensors. */
static inline element_run even_run(const contract_work *work, int tensor, char *base, int64_t step,
                                   int64_t count) {
    return (element_run){work->plan->stored_types[tensor], base, NULL, step, count};
}

/* Whether the run is an array of reals already. */
static inline bool run_is_plain(const contract_work *work, element_run run) {
    return (run.type == CONTRACT_F32 || run.type == CONTRACT_F64) && !run.offsets &&
           (run.step == work->real_bytes || run.count == 1);
}

/* to[i spacing] = that part of element i, or its negative. A real element's second part is 0. */
void gather_part(element_run from, int64_t part, bool negates, char *to, int64_t spacing);

/* c = alpha sum + beta c. The parts of sum i are sums[i spacing] and `part_spacing` reals later. */
void store_sums(const contract_work *work, element_run c, const char *sums, int64_t spacing,
                int64_t part_spacing);

/* The same into the plan's partial sums, from row m of column n on. */
void store_partial_sums(const contract_work *work, int64_t split_and_batch, int64_t n, int64_t m,
                        int64_t count, const char *sums, int64_t spacing, int64_t part_spacing);

/* Each does a share of the plan's tasks, given a contract_work. */
void skinny_share(const void *argument, int64_t share, int64_t shares);
void tiled_share(const void *argument, int64_t share, int64_t shares);

#endif
