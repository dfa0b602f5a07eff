/* Making a sinter_contraction, and what it says of itself. */
#include "host/contract/contraction.h"

#include "host/core/overlap.h"
#include "host/core/sized.h"

#include <inttypes.h>
#include <stdlib.h>

int64_t contraction_workspace_bytes(const sinter_contraction *contraction) {
    int64_t most = 0;
    for (int s = 0; s < contraction->strategy_count; ++s)
        if (contraction->strategies[s].workspace_bytes > most)
            most = contraction->strategies[s].workspace_bytes;
    for (int t = TENSOR_A; t <= TENSOR_B; ++t)
        if (contraction->early[t].is_used && contraction->early[t].sum.workspace_bytes > most)
            most = contraction->early[t].sum.workspace_bytes;
    return contraction->early_bytes + most;
}

/* `given` may be NULL. */
static sinter_status read_options(const sinter_contraction_options *given,
                                  sinter_contraction_options *options) {
    TRY(sized_read_options(given, &contraction_options_layout, options));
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
        least_of(options.workspace_limit < 0 ? own_size : options.workspace_limit, boundless),
        ctx->hopper};
    if (views[TENSOR_C].count == 0) {
        contraction_describe(contraction);
        return SINTER_OK;
    }
    plan_early_sums(contraction);
    return contraction_choose(ctx, contraction);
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
    RETURN_CALL(ctx,
                context_count_handle(ctx, create_from_spec(ctx, options, spec, a, b, c, plan)));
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
    RETURN_CALL(ctx,
                context_count_handle(ctx, create_from_labels(ctx, options, lists, a, b, c, plan)));
}

void sinter_contraction_destroy(sinter_contraction *plan) {
    context_take_back(__func__, (context_child *)plan, destroy);
}

static sinter_status get_info(const sinter_contraction *contraction,
                              sinter_contraction_info *info) {
    if (!contraction)
        return REFUSE("plan is NULL");
    TRY(sized_check("info", info, &contraction_info_layout));
    const contract_problem *problem = &contraction->problem;
    const sinter_contraction_info whole = {sizeof whole,
                                           contraction->strategy_count > 0
                                               ? kernel_of(contraction->strategies->kind)
                                               : SINTER_KERNEL_ANY,
                                           contraction->description,
                                           contraction_workspace_bytes(contraction),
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
