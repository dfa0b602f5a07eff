/* The CPU back end. Its calls run before they return. */
#include "host/cpu/backend.h"

#include "host/core/device_choice.h"
#include "host/cpu/contract/contract.h"
#include "host/cpu/copy.h"
#include "host/cpu/quantized/quantized.h"
#include "host/cpu/sparse.h"
#include "host/graph/graph.h"
#include "reductions/block/cpu.h"
#include "reductions/cpu/cores.h"
#include "reductions/cpu/gather.h"
#include "reductions/cpu/workers.h"
#include "reductions/reducers/cpu/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static sinter_status cpu_allocate(sinter_context *ctx, size_t bytes, void **data) {
    (void)ctx;
    if (posix_memalign(data, CACHE_LINE, bytes) != 0)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory: the host has no room for %zu bytes",
                    bytes);
    /* Huge pages spare long vectors most TLB misses. It is only a hint, so failure is harmless. */
    const size_t lead = -(uintptr_t)*data % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        madvise((char *)*data + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return SINTER_OK;
}

static sinter_status cpu_release(sinter_context *ctx, void *data, size_t bytes) {
    (void)ctx, (void)bytes;
    free(data);
    return SINTER_OK;
}

static sinter_status cpu_transfer(sinter_context *ctx, const transfer_plan *plan) {
    (void)ctx;
    cpu_copy_view(plan->direction, &plan->layout, 0, plan->data, plan->element_bytes, 0,
                  plan->count, plan->host);
    return SINTER_OK;
}

/* An operation that hands its plan to the team, and cannot fail. */
#define TEAM_OPERATION(name, type, run)                                \
    static sinter_status name(sinter_context *ctx, const type *plan) { \
        IN_IEEE_MODE(run(ctx->state, plan));                           \
        return SINTER_OK;                                              \
    }
TEAM_OPERATION(reduce, reduce_plan, cpu_reduce)
TEAM_OPERATION(block_dot, block_tile, cpu_block_dot)
TEAM_OPERATION(block_axpy, block_update, cpu_block_axpy)
TEAM_OPERATION(copy, copy_plan, cpu_copy)
TEAM_OPERATION(copy_indexed, indexed_copy, cpu_copy_indexed)
TEAM_OPERATION(csr_multiply, csr_product, cpu_csr_multiply)
TEAM_OPERATION(subtract_product, csr_residual, cpu_csr_subtract)
TEAM_OPERATION(survey_matrix, csr_survey, cpu_csr_survey)
TEAM_OPERATION(run_reducer, reducer_plan, cpu_reducer)
TEAM_OPERATION(contract, contract_job, cpu_contract)
TEAM_OPERATION(multiply_matrices, blas_product, cpu_multiply_matrices)
TEAM_OPERATION(qgemm, qgemm_job, cpu_qgemm)
TEAM_OPERATION(pack_panels, panel_job, cpu_pack_panels)
TEAM_OPERATION(run_stage, stage_job, cpu_stage)
TEAM_OPERATION(sum_rows, sums_job, cpu_sum_rows)
TEAM_OPERATION(quantize, quantize_job, cpu_quantize)

static sinter_status store_scalar(sinter_context *ctx, const scalar_store_plan *plan) {
    (void)ctx;
    if (!plan->io.skip || !*plan->io.skip)
        IN_IEEE_MODE(scalar_store(&plan->scalar, plan->io.result));
    return SINTER_OK;
}

static sinter_status store_short(sinter_context *ctx, const short_store *store) {
    (void)ctx;
    memcpy(store->to, store->words, (size_t)store->count * sizeof *store->words);
    return SINTER_OK;
}

static sinter_status copy_indirect(sinter_context *ctx, const indirect_copy *copy) {
    cpu_copy_indirect(ctx->state, copy);
    return SINTER_OK;
}

static sinter_status load_blas(sinter_context *ctx, bool *is_there) {
    (void)ctx;
    *is_there = cpu_load_blas();
    return SINTER_OK;
}

static sinter_status scan_matrix(sinter_context *ctx, const csr_scan *scan, int64_t *first_fault) {
    *first_fault = cpu_csr_scan(ctx->state, scan);
    return SINTER_OK;
}

static sinter_status run_loop(sinter_context *ctx, const graph_node *loop) {
    for (bool is_first = true, goes_on;; is_first = false) {
        IN_IEEE_MODE(goes_on = loop_goes_on((const loop_test *)loop->plan, is_first));
        if (!goes_on)
            return SINTER_OK;
        TRY(graph_walk(ctx, loop->body, run_loop));
    }
}

static sinter_status graph_run(sinter_context *ctx, const sinter_graph *graph) {
    return graph_walk(ctx, graph->first, run_loop);
}

static void release_host(sinter_context *ctx, void *data) {
    (void)cpu_release(ctx, data, 0);
}

static void cpu_close(sinter_context *ctx) {
    cpu_team *team = ctx->state;
    workers_destroy(team->workers);
    free(team);
    free(ctx->partials);
}

cpu_team cpu_team_of(const sinter_context *ctx) {
    return ctx->backend->close == cpu_close ? *(const cpu_team *)ctx->state
                                            : (cpu_team){.threads = 1};
}

static cpu_team choose_team(int threads) {
    cpu_team team = {.threads = threads > 0 ? threads : default_thread_count(MAX_THREADS),
                     .simd = SINTER_SIMD_BASELINE};
#ifdef __x86_64__
    if (!portable_path_is_forced() && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        team.simd = SINTER_SIMD_AVX2;
    if (team.simd == SINTER_SIMD_AVX2 && !switch_is_on("SINTER_NO_AVX512") &&
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        team.simd = SINTER_SIMD_AVX512;
#endif
    return team;
}

sinter_status cpu_open(sinter_context *ctx, int threads) {
    static const backend table = {.runs = true,
                                  .close = cpu_close,
                                  .allocate = cpu_allocate,
                                  .release = cpu_release,
                                  .transfer = cpu_transfer,
                                  .copy = copy,
                                  .reduce = reduce,
                                  .block_dot = block_dot,
                                  .block_axpy = block_axpy,
                                  .store_scalar = store_scalar,
                                  .csr_multiply = csr_multiply,
                                  .csr_subtract = subtract_product,
                                  .csr_survey = survey_matrix,
                                  .run_reducer = run_reducer,
                                  .contract = contract,
                                  .load_blas = load_blas,
                                  .multiply_matrices = multiply_matrices,
                                  .qgemm = qgemm,
                                  .pack_panels = pack_panels,
                                  .run_stage = run_stage,
                                  .sum_rows = sum_rows,
                                  .quantize = quantize,
                                  .csr_scan = scan_matrix,
                                  .store_short = store_short,
                                  .copy_indirect = copy_indirect,
                                  .copy_indexed = copy_indexed,
                                  .allocate_host = cpu_allocate,
                                  .release_host = release_host,
                                  .graph_run = graph_run};
    static const char *const simd_names[SINTER_SIMD_LEVELS] = {"", ", AVX2", ", AVX-512"};
    cpu_team chosen = choose_team(threads);
    chosen.workers = workers_create(chosen.threads);
    cpu_team *team = malloc(sizeof *team);
    sinter_pair *partials = malloc(REDUCE_SCRATCH_BYTES);
    if (!chosen.workers || !team || !partials) {
        workers_destroy(chosen.workers);
        free(team);
        free(partials);
        return OUT_OF_HOST_MEMORY();
    }
    *team = chosen;
    ctx->backend = &table;
    ctx->state = team;
    ctx->threads = team->threads;
    ctx->partials = partials;
    context_count_scratch(ctx, REDUCE_SCRATCH_BYTES);
    snprintf(ctx->device, sizeof ctx->device, "cpu:%d", team->threads);
    snprintf(ctx->name, sizeof ctx->name, "CPU (%d thread%s%s)", team->threads,
             team->threads == 1 ? "" : "s", simd_names[team->simd]);
    return SINTER_OK;
}
