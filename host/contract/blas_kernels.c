/* cuBLAS's best kernel depends on the data's alignment and on where the scalars are, which a plan
   cannot know. So the plan asks about each case, and a run only looks up its answer. */
#include "host/backend/operations.h"
#include "host/contract/contraction.h"

/* From the strictest to the loosest. */
static unsigned alignment_at(const blas_plan *plan, int level) {
    const unsigned alignments[BLAS_ALIGNMENTS] = {256, 16, (unsigned)element_bytes_of(plan->type)};
    return alignments[level];
}

sinter_status ask_for_blas_kernels(sinter_context *ctx, strategy *made) {
    if (made->kind < STRATEGY_BLAS || !ctx->operations->find_blas_kernel)
        return SINTER_OK;
    for (int level = 0; level < BLAS_ALIGNMENTS; ++level)
        for (int on_host = 0; on_host < 2; ++on_host) {
            const blas_promise promise = {alignment_at(&made->blas, level), on_host};
            TRY(ctx->operations->find_blas_kernel(ctx, &made->blas, promise,
                                                  &made->blas_kernels[level][on_host]));
        }
    return SINTER_OK;
}

blas_kernel blas_kernel_for(const strategy *taken, const blas_plan *plan) {
    uintptr_t addresses = 0;
    for (int t = 0; t < TENSORS; ++t)
        addresses |= (uintptr_t)plan->data[t];
    int level = 0;
    while (level < BLAS_ALIGNMENTS - 1 && addresses % alignment_at(plan, level) != 0)
        ++level;
    return taken->blas_kernels[level][blas_has_host_scalars(plan)];
}
