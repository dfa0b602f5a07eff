#include "host/reducers/reducer.h"

#include "host/core/overlap.h"
#include "host/core/shapes.h"
#include "host/graph/submit.h"

#include <inttypes.h>

typedef uint64_t axis_set; /* bit a stands for axis a */

/* A call on its way to a plan. */
typedef struct planning {
    const sinter_context *ctx;
    const reducer_call *call;
    view x;
    axis_set reduced;
    reducer_results results;
    sinter_tensor kept[REDUCER_VIEWS]; /* x and each result, with only the axes that are kept */
    reducer_plan *plan;
} planning;

static sinter_status find_reduced_axes(const reducer_call *call, axis_set *reduced) {
    const int rank = call->x->rank;
    *reduced = call->along_axes ? 0 : (UINT64_C(1) << rank) - 1;
    if (call->axis_count < 0 || call->axis_count > rank)
        return REFUSE("axis_count is %d, but x has rank %d", call->axis_count, rank);
    if (call->axis_count > 0 && !call->axes)
        return REFUSE("axes is NULL");
    for (int i = 0; i < call->axis_count; ++i) {
        const int given = call->axes[i], axis = given < 0 ? given + rank : given;
        if (axis < 0 || axis >= rank)
            return REFUSE("axes[%d] is %d, but x has rank %d, so an axis is %d to %d", i, given,
                          rank, -rank, rank - 1);
        if (*reduced >> axis & 1)
            return REFUSE("axes[%d] is %d, which names axis %d a second time", i, given, axis);
        *reduced |= UINT64_C(1) << axis;
    }
    return SINTER_OK;
}

/* Copies the shape and strides of some axes, and returns how many elements they span. */
static int64_t select_axes(const view *from, axis_set axes, sinter_tensor *selected) {
    int64_t count = 1;
    selected->rank = 0;
    for (int axis = 0; axis < from->tensor->rank; ++axis) {
        if (!(axes >> axis & 1))
            continue;
        const int64_t extent = selected->shape[selected->rank] = from->tensor->shape[axis];
        count *= extent;
        /* Nothing has checked the strides that lead to no element. */
        selected->strides[selected->rank++] =
            from->count > 0 && extent > 1 ? from->tensor->strides[axis] : 0;
    }
    return count;
}

static bool is_global(const sinter_context *ctx, const reducer_call *call) {
    return context_sums_span_ranks(ctx) && !call->along_axes;
}

static sinter_status check_not_empty(const planning *self) {
    if (!FOLD_NEEDS_AN_ELEMENT(self->plan->args.method.variant.fold) ||
        is_global(self->ctx, self->call))
        return SINTER_OK;
    for (int axis = 0; axis < self->x.tensor->rank; ++axis)
        if ((self->reduced >> axis & 1) && self->x.tensor->shape[axis] == 0)
            return REFUSE("x has extent 0 on axis %d, and nothing has no minimum or maximum", axis);
    return SINTER_OK;
}

/* A complex result is a call's only one, and takes two targets. */
static void aim(reducer_args *args, int result, void *data, sinter_dtype dtype, bool to_host) {
    const int parts = dtype_is_complex(dtype) ? 2 : 1,
              bytes = (int)sinter_dtype_size(dtype) / parts;
    for (int part = 0; part < parts && data; ++part)
        args->targets[result + part] =
            (reducer_target){(char *)data + part * bytes, bytes, to_host};
}

static sinter_status check_pointer(planning *self, int r) {
    const sinter_context *ctx = self->ctx;
    const reducer_results *results = &self->results;
    const char *name = results->names[r];
    void *pointer = self->call->pointers[r];
    if (!pointer)
        return results->count == 1 && ctx->backend->runs ? REFUSE("%s is NULL", name) : SINTER_OK;
    const uintptr_t start = (uintptr_t)pointer;
    const size_t bytes = sinter_dtype_size(results->dtypes[r]);
    const size_t alignment = bytes >> dtype_is_complex(results->dtypes[r]);
    bool on_host;
    TRY(either_side_check(ctx, name, (region){pointer, (int64_t)bytes, alignment}, &on_host));
    if (view_overlaps_bytes(&self->x, pointer, (int64_t)bytes))
        return REFUSE("%s overlaps x", name);
    for (int earlier = 0; earlier < r; ++earlier) {
        const uintptr_t other = (uintptr_t)self->call->pointers[earlier];
        if (other && other < start + bytes &&
            start < other + sinter_dtype_size(results->dtypes[earlier]))
            return REFUSE("%s overlaps %s", name, results->names[earlier]);
    }
    aim(&self->plan->args, r, pointer, results->dtypes[r], on_host);
    return SINTER_OK;
}

static bool has_shape_of(const sinter_tensor *tensor, const sinter_tensor *other) {
    return tensor->rank == other->rank && extents_equal(tensor->shape, other->shape, other->rank);
}

static sinter_status check_result_shape(const planning *self, const view *result) {
    if (has_shape_of(result->tensor, self->kept))
        return SINTER_OK;
    sinter_tensor with_ones = *self->x.tensor;
    for (int axis = 0; axis < with_ones.rank; ++axis)
        if (self->reduced >> axis & 1)
            with_ones.shape[axis] = 1;
    if (has_shape_of(result->tensor, &with_ones))
        return SINTER_OK;
    char wanted[2 * sizeof(shape_text) + sizeof " or "];
    snprintf(wanted, sizeof wanted, "%s%s%s", shape_text_of(self->kept).text,
             self->reduced ? " or " : "", self->reduced ? shape_text_of(&with_ones).text : "");
    return REFUSE_SHAPE(result, &self->x, wanted);
}

static sinter_status check_tensors(planning *self) {
    view views[REDUCER_WORDS];
    for (int r = 0; r < self->results.count; ++r) {
        const sinter_tensor *tensor = self->call->tensors[r];
        view *result = &views[r];
        if (!tensor && self->results.count > 1)
            continue;
        TRY(view_check(self->ctx, self->results.names[r], tensor, result));
        TRY(reducer_accept_type(result, self->results.dtypes[r], &self->plan->args.method));
        TRY(check_result_shape(self, result));
        TRY(view_check_output(&self->x, result));
        for (int earlier = 0; earlier < r; ++earlier)
            if (self->call->tensors[earlier])
                TRY(view_check_apart(&views[earlier], result));

        const sinter_dtype dtype = result->tensor->dtype;
        const bool keeps_axes = result->tensor->rank == self->x.tensor->rank;
        sinter_tensor *kept = &self->kept[1 + r];
        select_axes(result, keeps_axes ? ~self->reduced : UINT64_MAX, kept);
        for (int axis = 0; axis < kept->rank; ++axis)
            kept->strides[axis] *= result->element_bytes;
        if (dtype_is_complex(dtype))
            kept[1] = kept[0];
        aim(&self->plan->args, r, result->tensor->data, dtype, false);
    }
    return SINTER_OK;
}

/* Whether the innermost axis that counts is kept. */
static bool has_columns(const sinter_tensor *x, axis_set reduced) {
    int axis = x->rank - 1;
    while (axis >= 0 && x->shape[axis] == 1)
        --axis;
    return axis >= 0 && !(reduced >> axis & 1);
}

/* A floating extreme needs positions even without an index, to choose between -0 and +0. With
   ranks, another may want the index. */
static bool needs_positions(const planning *self) {
    const reducer_args *args = &self->plan->args;
    const reducer_variant variant = args->method.variant;
    return variant.is_float ||
           (FOLD_NEEDS_AN_ELEMENT(variant.fold) && is_global(self->ctx, self->call)) ||
           args->targets[1].data || args->targets[3].data ||
           (variant.fold == FOLD_SEARCH && !args->method.is_logical);
}

/* A stride of 0 counts as the longest, because repeating a whole row is what reads best. */
static uint64_t length_of(int64_t stride) {
    return (uint64_t)imaxabs(stride) - 1;
}

/* Puts the longest strides first, so that a transposed view is read in memory's order. */
static void sort_axes(sinter_tensor *tensor) {
    for (int sorted = 1; sorted < tensor->rank; ++sorted) {
        const int64_t extent = tensor->shape[sorted], stride = tensor->strides[sorted];
        int axis = sorted;
        for (; axis > 0 && length_of(tensor->strides[axis - 1]) < length_of(stride); --axis) {
            tensor->shape[axis] = tensor->shape[axis - 1];
            tensor->strides[axis] = tensor->strides[axis - 1];
        }
        tensor->shape[axis] = extent;
        tensor->strides[axis] = stride;
    }
}

static void lay_out(planning *self, int64_t outputs) {
    reducer_plan *plan = self->plan;
    sinter_tensor reduced;
    const int64_t length = select_axes(&self->x, self->reduced, &reduced);
    if (!needs_positions(self))
        sort_axes(&reduced);
    layout_join(&(view){.tensor = &reduced, .count = length}, 1, &plan->reduced);
    view views[REDUCER_VIEWS];
    for (int v = 0; v < REDUCER_VIEWS; ++v) { /* x stands in for the results that are left out */
        const bool is_given = v > 0 && plan->args.targets[v - 1].data && self->call->along_axes;
        views[v] = (view){.tensor = &self->kept[is_given ? v : 0], .count = outputs};
    }
    layout_join(views, REDUCER_VIEWS, &plan->kept);

    const int64_t along = imaxabs(plan->reduced.strides[0][0]);
    plan->by_columns = outputs > 1 && (length <= 1 || imaxabs(plan->kept.strides[0][0]) < along);
    /* Strides may shape the order only where it does not show. */
    const reducer_variant variant = plan->args.method.variant;
    plan->args.order = reducer_order_choose(variant, outputs, length,
                                            FOLD_IS_ORDERED(variant.fold)
                                                ? has_columns(self->x.tensor, self->reduced)
                                                : plan->by_columns);
}

sinter_status reducer_make_plan(const sinter_context *ctx, const reducer_call *call,
                                reducer_plan *plan) {
    planning self; /* not cleared, because it is long and short calls notice */
    self.ctx = ctx;
    self.call = call;
    self.plan = plan;
    TRY(view_check(ctx, "x", call->x, &self.x));
    plan->args = (reducer_args){.partials = ctx->partials, .x = call->x->data};
    TRY(reducer_describe(call->kind, call->x->dtype, &plan->args.method, &self.results));
    TRY(find_reduced_axes(call, &self.reduced));
    TRY(check_not_empty(&self));
    const int64_t outputs = select_axes(&self.x, ~self.reduced, self.kept);
    if (call->along_axes)
        TRY(check_tensors(&self));
    else
        for (int r = 0; r < self.results.count; ++r)
            TRY(check_pointer(&self, r));
    lay_out(&self, outputs);
    return SINTER_OK;
}

sinter_status reducer_run(sinter_context *ctx, const reducer_call *call) {
    if (is_global(ctx, call))
        return global_reducer(ctx, call);
    reducer_plan plan;
    TRY(reducer_make_plan(ctx, call, &plan));
    for (reducer_target *target = plan.args.targets; target < plan.args.targets + REDUCER_WORDS;
         ++target)
        if (target->to_host) {
            TRY(aim_at_host(ctx, &target->data, (size_t)target->bytes, &target->to_host));
            context_report_faults(ctx);
        }
    return submit_reducer(ctx, &plan);
}
