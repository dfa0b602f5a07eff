/* Making a sinter_contraction, and what it says of itself. */
#include "host/contract/contraction.h"

#include "host/backend/operations.h"
#include "host/core/overlap.h"
#include "host/core/sized.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static sinter_contraction_kernel kernel_of(strategy_kind kind) {
    return kind == STRATEGY_SKINNY          ? SINTER_KERNEL_SKINNY
           : kind == STRATEGY_BLAS          ? SINTER_KERNEL_BLAS
           : kind == STRATEGY_COPY_AND_BLAS ? SINTER_KERNEL_COPY_AND_BLAS
                                            : SINTER_KERNEL_TILED;
}

bool contraction_try(const sinter_contraction *contraction, strategy_kind kind, strategy *made) {
    return (contraction->wanted == SINTER_KERNEL_ANY || contraction->wanted == kernel_of(kind)) &&
           strategy_make(&contraction->problem, &contraction->setting, kind, made);
}

sinter_status strategy_load(sinter_context *ctx, strategy_kind kind, bool *can_run) {
    *can_run = true;
    return kind >= STRATEGY_BLAS && ctx->backend->runs ? ctx->operations->load_blas(ctx, can_run)
                                                       : SINTER_OK;
}

void contraction_adopt(sinter_contraction *contraction, const strategy *made) {
    const contract_plan *plan = &made->plan;
    char kernel[48], split[48] = "", copies[32] = "";
    if (made->kind >= STRATEGY_BLAS)
        snprintf(kernel, sizeof kernel, "%s", contraction->setting.is_gpu ? "cuBLAS" : "OpenBLAS");
    else if (made->kind == STRATEGY_SKINNY)
        snprintf(kernel, sizeof kernel, "skinny %s",
                 contraction->setting.is_gpu && plan->skinny.is_outer ? "outer product"
                 : plan->runs_along_k[TENSOR_A]                       ? "along k"
                                                                      : "along m");
    else if (contraction->setting.is_gpu)
        snprintf(kernel, sizeof kernel, "tiles of %d x %d",
                 tile_rows_of(plan->type, plan->tiled.kind),
                 tile_columns_of(plan->type, plan->tiled.kind));
    else
        snprintf(kernel, sizeof kernel, "tiles of %d x %d", plan->cpu.rows, plan->cpu.columns);
    if (made->kind < STRATEGY_BLAS && plan->splits > 1)
        snprintf(split, sizeof split, ", k in %" PRId64 " parts", plan->splits);
    if (made->passes > 1)
        snprintf(split, sizeof split, " in %" PRId64 " passes", made->passes);
    for (int t = 0; t < TENSORS; ++t) {
        const size_t used = strlen(copies);
        if (made->copies[t].is_used)
            snprintf(copies + used, sizeof copies - used, "%s %c", used ? "" : ", copying",
                     'a' + t);
    }
    snprintf(contraction->description, sizeof contraction->description, "%s%s%s%s", kernel, split,
             copies, contraction->early_bytes ? ", after an input's own sum" : "");
    contraction->chosen = *made;
}

int64_t contraction_workspace_bytes(const sinter_contraction *contraction, const strategy *taken) {
    int64_t most = taken->workspace_bytes;
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        if (contraction->early[t].is_used && contraction->early[t].sum.workspace_bytes > most)
            most = contraction->early[t].sum.workspace_bytes;
    return contraction->early_bytes + most;
}

static sinter_status choose_strategy(sinter_context *ctx, sinter_contraction *contraction) {
    double least = INFINITY;
    bool can_run;
    for (strategy_kind kind = 0; kind < STRATEGY_KINDS; ++kind) {
        strategy made;
        if (!contraction_try(contraction, kind, &made))
            continue;
        const double estimate =
            strategy_estimate(&made, &contraction->problem, &contraction->setting);
        if (estimate >= least)
            continue;
        TRY(strategy_load(ctx, kind, &can_run));
        if (can_run) {
            least = estimate;
            contraction_adopt(contraction, &made);
        }
    }
    if (least < INFINITY)
        return SINTER_OK;
    if (contraction->wanted < SINTER_KERNEL_BLAS)
        return REFUSE("the contraction is too large: it needs more than 2^31 blocks of threads");
    TRY(strategy_load(ctx, STRATEGY_BLAS, &can_run));
    if (!can_run)
        return REFUSE("options->kernel asks for %s, which cannot be loaded",
                      contraction->setting.is_gpu ? "cuBLAS" : "OpenBLAS's OpenMP build");
    if (!contraction->setting.is_gpu && contraction->problem.type < CONTRACT_F32)
        return REFUSE("options->kernel asks for BLAS, which takes 16-bit types only on a GPU");
    return REFUSE("options->kernel asks for BLAS %s, which does not suit these tensors or the "
                  "workspace limit",
                  contraction->wanted == SINTER_KERNEL_BLAS ? "without copies" : "with copies");
}

/* `given` may be NULL. */
static sinter_status read_options(const sinter_contraction_options *given,
                                  sinter_contraction_options *options) {
    *options = (sinter_contraction_options)SINTER_CONTRACTION_OPTIONS_INIT;
    if (given)
        TRY(sized_read(
            "options", given,
            SIZED_LAYOUT(sinter_contraction_options, conjugates_b, SINTER_CONTRACTION_OPTIONS_INIT),
            options));
    if (options->workspace_limit < -1)
        return REFUSE("options->workspace_limit is %" PRId64 ", but must be a size or -1",
                      options->workspace_limit);
    if ((unsigned)options->kernel > SINTER_KERNEL_COPY_AND_BLAS)
        return REFUSE("options->kernel is %d, which is no kernel", (int)options->kernel);
    return SINTER_OK;
}

sinter_status contraction_make(sinter_context *ctx, const sinter_contraction_options *wishes,
                               labels *given, const view views[TENSORS],
                               sinter_contraction *contraction) {
    const int64_t boundless = INT64_C(1) << 60; /* three such sizes can be added */
    sinter_contraction_options options;
    TRY(read_options(wishes, &options));
    given->conjugates[TENSOR_A] |= options.conjugates_a != 0;
    given->conjugates[TENSOR_B] |= options.conjugates_b != 0;
    TRY(view_check_writable(&views[TENSOR_C]));
    TRY(problem_bind(given, views, &contraction->problem));
    int64_t own_size = 0;
    for (int t = 0; t < TENSORS; ++t) {
        contraction->layouts[t] = *views[t].tensor;
        own_size +=
            views[t].count > 0 ? least_of(tensor_bytes(&contraction->problem, t), boundless) : 0;
    }
    contraction->wanted = options.kernel;
    contraction->setting = (strategy_setting){
        context_is_gpu(ctx), options.allows_tf32 != 0, ctx->threads,
        least_of(options.workspace_limit < 0 ? own_size : options.workspace_limit, boundless)};
    if (views[TENSOR_C].count == 0) {
        snprintf(contraction->description, sizeof contraction->description,
                 "nothing, as c is empty");
        return SINTER_OK;
    }
    plan_early_sums(contraction);
    return choose_strategy(ctx, contraction);
}

static void destroy(context_child *child) {
    LIST_REMOVE(child, link);
    free(child);
}

static sinter_status measure_all(const sinter_tensor *a, const sinter_tensor *b,
                                 const sinter_tensor *c, view views[TENSORS]) {
    TRY(view_measure("a", a, &views[TENSOR_A]));
    TRY(view_measure("b", b, &views[TENSOR_B]));
    return view_measure("c", c, &views[TENSOR_C]);
}

static sinter_status create(sinter_context *ctx, const sinter_contraction_options *options,
                            labels *given, const view views[TENSORS], sinter_contraction **out) {
    if (!out)
        return REFUSE("plan is NULL");
    sinter_contraction *contraction = calloc(1, sizeof *contraction);
    if (!contraction)
        return OUT_OF_HOST_MEMORY();
    const sinter_status status = contraction_make(ctx, options, given, views, contraction);
    if (status != SINTER_OK) {
        free(contraction);
        return status;
    }
    context_adopt(ctx, &contraction->child, destroy);
    *out = contraction;
    return SINTER_OK;
}

static sinter_status create_from_spec(sinter_context *ctx,
                                      const sinter_contraction_options *options, const char *spec,
                                      const sinter_tensor *a, const sinter_tensor *b,
                                      const sinter_tensor *c, sinter_contraction **contraction) {
    view views[TENSORS];
    labels given;
    if (!spec)
        return REFUSE("spec is NULL");
    TRY(measure_all(a, b, c, views));
    TRY(labels_from_spec(spec, views, &given));
    return create(ctx, options, &given, views, contraction);
}

sinter_status sinter_contraction_create(sinter_context *ctx,
                                        const sinter_contraction_options *options, const char *spec,
                                        const sinter_tensor *a, const sinter_tensor *b,
                                        const sinter_tensor *c, sinter_contraction **plan) {
    RETURN_CALL(ctx, create_from_spec(ctx, options, spec, a, b, c, plan));
}

static sinter_status create_from_labels(sinter_context *ctx,
                                        const sinter_contraction_options *options,
                                        const int *const lists[TENSORS], const sinter_tensor *a,
                                        const sinter_tensor *b, const sinter_tensor *c,
                                        sinter_contraction **contraction) {
    view views[TENSORS];
    labels given = {0};
    TRY(measure_all(a, b, c, views));
    for (int t = 0; t < TENSORS; ++t)
        for (int axis = 0; axis < views[t].tensor->rank; ++axis) {
            if (!lists[t])
                return REFUSE("%s_labels is NULL", views[t].name);
            given.of[t][axis] = lists[t][axis];
        }
    return create(ctx, options, &given, views, contraction);
}

sinter_status sinter_contraction_create_labelled(sinter_context *ctx,
                                                 const sinter_contraction_options *options,
                                                 const int *a_labels, const int *b_labels,
                                                 const int *c_labels, const sinter_tensor *a,
                                                 const sinter_tensor *b, const sinter_tensor *c,
                                                 sinter_contraction **plan) {
    const int *const lists[TENSORS] = {a_labels, b_labels, c_labels};
    RETURN_CALL(ctx, create_from_labels(ctx, options, lists, a, b, c, plan));
}

void sinter_contraction_destroy(sinter_contraction *plan) {
    if (plan)
        destroy(&plan->child);
}

static sinter_status get_info(const sinter_contraction *contraction,
                              sinter_contraction_info *info) {
    if (!contraction)
        return REFUSE("plan is NULL");
    TRY(sized_check("info", info,
                    SIZED_LAYOUT(sinter_contraction_info, seconds, SINTER_CONTRACTION_INFO_INIT)));
    const contract_problem *problem = &contraction->problem;
    const sinter_contraction_info whole = {
        sizeof whole,
        kernel_of(contraction->chosen.kind),
        contraction->description,
        contraction_workspace_bytes(contraction, &contraction->chosen),
        group_count(problem, GROUP_BATCH),
        group_count(problem, GROUP_M),
        group_count(problem, GROUP_N),
        group_count(problem, GROUP_K),
        contraction->seconds};
    sized_write(&whole, info);
    return SINTER_OK;
}

sinter_status sinter_contraction_get_info(const sinter_contraction *plan,
                                          sinter_contraction_info *info) {
    RETURN_SCOPED(get_info(plan, info));
}
