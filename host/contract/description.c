/* Puts a contraction's strategies into words. */
#include "host/contract/contraction.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static void say(sinter_contraction *contraction,
                                                      const char *format, ...) {
    const size_t used = strlen(contraction->description);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(contraction->description + used, sizeof contraction->description - used, format,
              arguments);
    va_end(arguments);
}

static void name_blas(sinter_contraction *contraction, const strategy *made) {
    const bool is_gpu = contraction->setting.is_gpu;
    say(contraction, is_gpu ? "cuBLAS" : "OpenBLAS");
    int answers = 0;
    for (int level = 0; level < BLAS_ALIGNMENTS; ++level)
        answers +=
            made->blas_kernels[level][false].is_known + made->blas_kernels[level][true].is_known;
    if (is_gpu && answers < 2 * BLAS_ALIGNMENTS)
        say(contraction, " with a kernel that it picks in %s",
            answers > 0 ? "some runs" : "each run");
    if (made->passes > 1)
        say(contraction, " in %" PRId64 " passes", made->passes);
}

static void name_own_kernel(sinter_contraction *contraction, const contract_plan *plan) {
    const bool is_gpu = contraction->setting.is_gpu;
    if (plan->kernel == KERNEL_SKINNY)
        say(contraction, "skinny %s",
            is_gpu && plan->skinny.is_outer ? "outer product"
            : plan->runs_along_k[TENSOR_A]  ? "along k"
                                            : "along m");
    else if (plan->kernel == KERNEL_STREAMED)
        say(contraction, "streamed tiles of %d x %d%s", plan->streamed.used[GROUP_M],
            plan->streamed.used[GROUP_N], plan_splits_floats(plan) ? " by split products" : "");
    else if (plan->kernel == KERNEL_DIRECT)
        say(contraction, "direct tiles of %d x %d summed in F64", direct_tile_rows(plan),
            direct_tile_columns(plan));
    else if (is_gpu)
        say(contraction, "tiles of %d x %d", tile_rows_of(plan->type, plan->tiled.kind),
            tile_columns_of(plan->type, plan->tiled.kind));
    else
        say(contraction, "tiles of %d x %d", plan->cpu.rows, plan->cpu.columns);
    if (plan->splits > 1)
        say(contraction, ", k in %" PRId64 " parts", plan->splits);
}

static void name_strategy(sinter_contraction *contraction, const strategy *made) {
    if (made->kind >= STRATEGY_BLAS)
        name_blas(contraction, made);
    else
        name_own_kernel(contraction, &made->plan);
    for (int t = 0, copies = 0; t < TENSORS; ++t)
        if (made->copies[t].is_used)
            say(contraction, "%s %c", copies++ > 0 ? "" : ", copying", 'a' + t);
    if (made->is_by_parts)
        say(contraction, ", in real arithmetic");
}

/* The calls that strategy_for passes on to the next strategy, or NULL if it passes on no product.
 */
static const char *calls_passed_on(const sinter_contraction *contraction, const strategy *made) {
    if (made->is_by_parts)
        return "complex scalars";
    return contraction->setting.is_gpu && made->kind >= STRATEGY_BLAS &&
                   made->blas.type >= CONTRACT_C64
               ? "elements that are not aligned as wholes"
               : NULL;
}

void contraction_describe(sinter_contraction *contraction) {
    contraction->description[0] = 0;
    if (contraction->strategy_count == 0) {
        say(contraction, "nothing, as c is empty");
        return;
    }
    name_strategy(contraction, contraction->strategies);
    if (contraction->early_bytes > 0)
        say(contraction, ", after an input's own sum");
    for (int s = 1; s < contraction->strategy_count; ++s) {
        const char *calls = calls_passed_on(contraction, &contraction->strategies[s - 1]);
        if (calls) {
            say(contraction, "; for %s, ", calls);
            name_strategy(contraction, &contraction->strategies[s]);
        }
    }
}
