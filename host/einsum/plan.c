/* Making a sinter_einsum_plan, and what it says of itself. */
#include "host/einsum/plan.h"

#include "host/core/overlap.h"
#include "host/core/sized.h"

#include <inttypes.h>
#include <stdlib.h>

/* Fixed, so that every device takes the same order. */
#define DEFAULT_LIMIT (INT64_C(8) << 30)
/* Sizes are exact as doubles up to here. */
#define HIGHEST_LIMIT (INT64_C(1) << 53)

/* `given` may be NULL. */
static sinter_status read_options(const sinter_einsum_options *given,
                                  sinter_einsum_options *options) {
    TRY(sized_read_options(given, &einsum_options_layout, options));
    const int64_t limit = options->workspace_limit;
    if (limit < -1)
        return REFUSE("options->workspace_limit is %" PRId64 ", but must be a size or -1", limit);
    options->workspace_limit = limit < 0 ? DEFAULT_LIMIT : least_of(limit, HIGHEST_LIMIT);
    return SINTER_OK;
}

static sinter_status choose_order(const sinter_einsum_options *options, const network *net,
                                  order *tree) {
    const double limit = (double)options->workspace_limit,
                 header = (double)bytes_for_number_one(net);
    TRY(options->order ? order_read(net, options->order, tree)
                       : order_find(net, limit - header, tree));
    const char *which = options->order ? "the given order" : "the leanest order found";
    const double needed = header + cost_of_order(tree).peak_bytes;
    if (isinf(needed))
        return REFUSE("%s has an intermediate too large for a tensor of %d axes", which,
                      SINTER_MAX_RANK);
    if (needed > limit)
        return REFUSE("%s needs %.17g bytes of workspace, but the limit is %" PRId64, which, needed,
                      options->workspace_limit);
    return SINTER_OK;
}

sinter_status einsum_plan_make(sinter_context *ctx, const sinter_einsum_options *options,
                               const plan_request *request, sinter_einsum_plan **plan) {
    sinter_einsum_options settled;
    network net;
    order tree;
    TRY(read_options(options, &settled));
    TRY(view_check_writable(&request->views[request->count]));
    TRY(network_bind(request, &net));
    TRY(choose_order(&settled, &net, &tree));

    const int step_count = einsum_step_count(&net);
    sinter_einsum_plan *made = calloc(1, sizeof *made + (size_t)step_count * sizeof *made->steps);
    if (!made)
        return OUT_OF_HOST_MEMORY();
    made->count = request->count;
    made->step_count = step_count;

    for (int t = 0; t <= request->count; ++t) {
        made->layouts[t] = *request->views[t].tensor;
        made->has_no_terms |= request->views[t].count == 0;
    }
    sinter_status status = einsum_plan_steps(ctx, &settled, &net, &tree, made);
    if (status == SINTER_OK)
        status = replays_create(ctx, made);
    if (status == SINTER_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void einsum_plan_free(sinter_einsum_plan *plan) {
    replays_free(plan->replays);
    free(plan);
}

static void destroy(context_child *child) {
    LIST_REMOVE(child, link);
    einsum_plan_free((sinter_einsum_plan *)child);
}

static sinter_status create(sinter_context *ctx, const sinter_einsum_options *options,
                            const char *spec, int count, const sinter_tensor *const *inputs,
                            const sinter_tensor *output, sinter_einsum_plan **plan) {
    einsum_call call;
    if (!spec || !plan)
        return REFUSE("%s is NULL", spec ? "plan" : "spec");
    TRY(einsum_call_measure(count, inputs, output, &call));
    TRY(einsum_plan_make(ctx, options, &(plan_request){spec, count, call.views}, plan));
    context_adopt(ctx, &(*plan)->child, destroy);
    return SINTER_OK;
}

sinter_status sinter_einsum_create(sinter_context *ctx, const sinter_einsum_options *options,
                                   const char *spec, int count, const sinter_tensor *const *inputs,
                                   const sinter_tensor *output, sinter_einsum_plan **plan) {
    RETURN_CALL(ctx,
                context_count_handle(ctx, create(ctx, options, spec, count, inputs, output, plan)));
}

void sinter_einsum_destroy(sinter_einsum_plan *plan) {
    context_take_back(__func__, (context_child *)plan, destroy);
}

static sinter_status get_info(const sinter_einsum_plan *plan, sinter_einsum_info *info) {
    if (!plan)
        return REFUSE("plan is NULL");
    TRY(sized_check("info", info, &einsum_info_layout));
    const sinter_einsum_info whole = {sizeof whole, plan->count - 1, plan->order, plan->operations,
                                      plan->workspace_bytes};
    sized_write(&whole, info);
    return SINTER_OK;
}

sinter_status sinter_einsum_get_info(const sinter_einsum_plan *plan, sinter_einsum_info *info) {
    RETURN_SCOPED(get_info(plan, info));
}
