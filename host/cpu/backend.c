#include "host/cpu/backend.h"

#include "host/core/switches.h"
#include "host/cpu/operations.h"
#include "reductions/threads/cores.h"
#include "reductions/threads/workers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

/* Intel's cores hold a load back for a recent store whose physical address has the same low 20
   bits. In huge pages, malloc's own header would leave arrays of round sizes just that far apart,
   and a loop from one to the other would take up to four times as long. */
enum { APART = 16 << 10 };

/* It is only a hint, so failure is harmless. */
void cpu_prefer_huge_pages(void *data, size_t bytes) {
    const size_t lead = -(uintptr_t)data % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        madvise((char *)data + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static sinter_status cpu_allocate(sinter_context *ctx, size_t bytes, void **data) {
    (void)ctx;
    if (posix_memalign(data, bytes >= HUGE_PAGE ? APART : CACHE_LINE, bytes) != 0)
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory: the host has no room for %zu bytes",
                    bytes);
    cpu_prefer_huge_pages(*data, bytes);
    return SINTER_OK;
}

static sinter_status cpu_release(sinter_context *ctx, void *data, size_t bytes) {
    (void)ctx, (void)bytes;
    free(data);
    return SINTER_OK;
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

cpu_team cpu_team_of(const sinter_context *ctx) {
    return ctx->backend->close == cpu_close ? *(const cpu_team *)ctx->state : choose_team(1);
}

sinter_status cpu_team_borrow(const sinter_context *ctx, cpu_team *team) {
    *team = cpu_team_of(ctx);
    if (team->workers)
        return SINTER_OK;
    *team = choose_team(0);
    team->workers = workers_create(team->threads);
    return team->workers ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

void cpu_team_return(const sinter_context *ctx, const cpu_team *team) {
    if (ctx->backend->close != cpu_close)
        workers_destroy(team->workers);
}

sinter_status cpu_open(sinter_context *ctx, int threads) {
    static const backend table = {.runs = true,
                                  .close = cpu_close,
                                  .allocate = cpu_allocate,
                                  .release = cpu_release,
                                  .allocate_host = cpu_allocate,
                                  .release_host = release_host};
    static const char *const simd_names[SINTER_SIMD_LEVELS] = {"", ", AVX2", ", AVX-512"};
    cpu_team chosen = choose_team(threads);
    chosen.workers = workers_create(chosen.threads);
    cpu_team *team = malloc(sizeof *team);
    sinter_pair *partials = malloc(REDUCE_SCRATCH_BYTES + sizeof(late_faults));
    if (!chosen.workers || !team || !partials) {
        workers_destroy(chosen.workers);
        free(team);
        free(partials);
        return OUT_OF_HOST_MEMORY();
    }
    *team = chosen;
    ctx->backend = &table;
    ctx->operations = &cpu_operations;
    ctx->state = team;
    ctx->threads = team->threads;
    ctx->partials = partials;
    ctx->faults = (void *)((char *)partials + REDUCE_SCRATCH_BYTES);
    *ctx->faults = (late_faults){0};
    context_count_scratch(ctx, REDUCE_SCRATCH_BYTES);
    snprintf(ctx->device, sizeof ctx->device, "cpu:%d", team->threads);
    snprintf(ctx->name, sizeof ctx->name, "CPU (%d thread%s%s)", team->threads,
             team->threads == 1 ? "" : "s", simd_names[team->simd]);
    return SINTER_OK;
}
