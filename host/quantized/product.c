/* The fused product: checks a call, prepares what its kernel lacks, and submits it. The kernels add
   in 32 bits, so a product whose sums may not fit is cut along K into parts whose sums do. */
#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/quantized/stage_call.h"
#include "host/quantized/weights.h"
#include "reductions/counts.h"

typedef struct product_call {
    view a, b;
    const sinter_qgemm_weights *weights; /* or NULL */
    stage_call stage;
    qgemm_plan plan;
} product_call;

static sinter_status check_shapes(const product_call *call) {
    const sinter_tensor *a = call->a.tensor, *b = call->b.tensor, *c = call->stage.c.tensor;
    const int last = a->rank - 1;
    if (b->shape[b->rank - 2] != a->shape[last] ||
        (b->rank > 2 && (b->rank != a->rank || !extents_equal(a->shape, b->shape, last - 1))))
        return REFUSE_SHAPE(&call->b, &call->a,
                            "[K, N] or [batch..., K, N], for a's [batch..., M, K]");
    if (c->rank != a->rank || !extents_equal(a->shape, c->shape, last))
        return REFUSE_SHAPE(&call->stage.c, &call->a, "[batch..., M, N], for a's [batch..., M, K]");
    if (c->shape[last] != b->shape[b->rank - 1])
        return REFUSE_SHAPE(&call->stage.c, &call->b, "[batch..., M, N], for b's [K, N]");
    TRY(weights_check_extents(b));
    TRY(extent_check("M, the rows of a in all batches,", extents_product(a->shape, last)));
    return extent_check("the number of 16 x 32 tiles in c", extents_product(c->shape, last - 1) *
                                                                divide_up(c->shape[last - 1], 16) *
                                                                divide_up(c->shape[last], 32));
}

static sinter_status check(const sinter_context *ctx, const sinter_qgemm_options *options,
                           const sinter_tensor *a, const sinter_tensor *c, product_call *call) {
    stage_call *stage = &call->stage;
    TRY(typed_view_check(ctx, "a", a, TYPES_BYTES, 2, &call->a));
    TRY(stage_begin(stage, ctx, options, "c", c, false, &call->plan.stage));
    TRY(check_shapes(call));
    TRY(view_check_apart(&call->a, &stage->c));
    TRY(call->weights ? SINTER_OK : view_check_apart(&call->b, &stage->c));
    options = &stage->options;
    if (!options->a_zero_points)
        TRY(zero_point_check("a_zero_point", options->a_zero_point, &call->a));
    if (!options->b_zero_points)
        TRY(zero_point_check("b_zero_point", options->b_zero_point, &call->b));
    call->plan.depth = a->shape[a->rank - 1];
    return stage_take_zero_points(stage, call->plan.depth);
}

/* The farthest that an element can be from its zero point. */
static int64_t reach_of(const view *input, int32_t zero_point, const sinter_tensor *zero_points) {
    if (zero_points)
        return UINT8_MAX;
    const int32_t below = zero_point - lowest_of(input->tensor->dtype);
    return below > UINT8_MAX / 2 ? below : UINT8_MAX - below;
}

static int64_t largest_sum(const product_call *call) {
    const sinter_qgemm_options *options = &call->stage.options;
    return call->plan.depth * reach_of(&call->a, options->a_zero_point, options->a_zero_points) *
           reach_of(&call->b, options->b_zero_point, options->b_zero_points);
}

/* With one b for all batches, a is one tall matrix if its strides allow. */
static bool find_a(const sinter_context *ctx, const sinter_tensor *a, product_call *call,
                   int64_t *batches) {
    *batches = 1;
    if (call->b.tensor->rank == 2 && lines_as_matrix(ctx, a, true, &call->plan.a))
        return true;
    *batches = extents_product(a->shape, a->rank - 2);
    return lines_as_matrix(ctx, a, false, &call->plan.a);
}

enum { COPY_OF_A, COPY_OF_B, ROW_SUMS, COL_SUMS, PART_OF_C, TOTALS, AREAS };

/* The inputs' lines as the kernel reads them, and the scratch memory. */
typedef struct prepared {
    sinter_tensor a, b; /* b is not there if it is packed */
    int64_t batches;
    char *areas[AREAS];
} prepared;

/* An area that has no bytes gets NULL. */
static sinter_status take_scratch(sinter_context *ctx, const int64_t bytes[AREAS],
                                  char *areas[AREAS]) {
    enum { ALIGNMENT = 256 };
    const int64_t beyond_any_memory = INT64_C(1) << 60;
    int64_t offsets[AREAS + 1] = {0};
    for (int p = 0; p < AREAS; ++p)
        offsets[p + 1] =
            offsets[p] + divide_up(least_of(bytes[p], beyond_any_memory), ALIGNMENT) * ALIGNMENT;
    void *start = NULL;
    if (offsets[AREAS] > 0)
        TRY(workspace_take(ctx, offsets[AREAS], &start));
    for (int p = 0; p < AREAS; ++p)
        areas[p] = bytes[p] > 0 ? (char *)start + offsets[p] : NULL;
    return SINTER_OK;
}

/* VNNI multiplies only signed by unsigned, so the CPU gives a like-signed a an offset. */
static bool needs_col_sums(const sinter_context *ctx, const product_call *call) {
    return stage_needs_col_sums(&call->stage) ||
           (!context_is_gpu(ctx) && call->a.tensor->dtype == call->b.tensor->dtype);
}

/* Takes scratch memory, and copies the inputs that the kernel cannot read where they lie. */
static sinter_status prepare(sinter_context *ctx, product_call *call, bool has_parts,
                             prepared *ready) {
    qgemm_plan *plan = &call->plan;
    const sinter_qgemm_weights *weights = call->weights;
    sinter_tensor *a = &ready->a, *b = &ready->b;
    *a = *call->a.tensor;
    *b = lines_of_b(call->b.tensor);
    const int64_t rows = extents_product(a->shape, a->rank - 1);
    const int64_t columns = weights ? 0 : extents_product(b->shape, b->rank - 1);
    const int64_t outputs = has_parts ? call->stage.c.count : 0;
    const int64_t bytes[AREAS] = {
        [COPY_OF_A] = find_a(ctx, a, call, &ready->batches) ? 0 : rows * lines_pitch(a),
        [COPY_OF_B] = lines_as_matrix(ctx, b, false, &plan->b) ? 0 : columns * lines_pitch(b),
        [ROW_SUMS] = stage_needs_row_sums(&call->stage) ? rows * (int64_t)sizeof(int32_t) : 0,
        [COL_SUMS] = needs_col_sums(ctx, call) ? columns * (int64_t)sizeof(int32_t) : 0,
        [PART_OF_C] = outputs * (int64_t)sizeof(int32_t),
        [TOTALS] = outputs * (int64_t)sizeof(int64_t)};
    TRY(take_scratch(ctx, bytes, ready->areas));
    if (ready->areas[COPY_OF_A]) {
        TRY(lines_move(ctx, a, ready->areas[COPY_OF_A]));
        find_a(ctx, a, call, &ready->batches);
    }
    if (ready->areas[COPY_OF_B]) {
        TRY(lines_move(ctx, b, ready->areas[COPY_OF_B]));
        lines_as_matrix(ctx, b, false, &plan->b);
    }
    plan->b_is_in_panels = weights && ctx->operations->pack_panels;
    plan->b_is_settled = weights != NULL; /* packing ends with a kernel that only reads it */
    if (weights)
        plan->b = weights->matrix;
    return weights ? weights_keep_if_recorded(ctx, weights) : SINTER_OK;
}

/* Takes the sums that the kernel needs, and submits it. `packed_sums` are the weights', if any. */
static sinter_status submit_prepared(sinter_context *ctx, product_call *call, const prepared *ready,
                                     const sinter_tensor *packed_sums) {
    sinter_tensor row_sums, col_sums;
    if (ready->areas[ROW_SUMS]) {
        TRY(lines_sum_into(ctx, &ready->a, ready->areas[ROW_SUMS], &row_sums));
        TRY(stage_take_row_sums(&call->stage, &row_sums));
    }
    if (ready->areas[COL_SUMS])
        TRY(lines_sum_into(ctx, &ready->b, ready->areas[COL_SUMS], &col_sums));
    if (needs_col_sums(ctx, call))
        TRY(stage_take_col_sums(&call->stage, call->weights ? packed_sums : &col_sums));
    call->plan.stage.batches = ready->batches;
    call->plan.stage.rows = extents_product(ready->a.shape, ready->a.rank - 1) / ready->batches;
    stage_end(&call->stage);
    return submit_qgemm(ctx, &call->plan);
}

/* The product of the part that begins at step k, with the zero points and nothing else. */
static sinter_status submit_part(sinter_context *ctx, const product_call *whole,
                                 const prepared *ready, int64_t k, const sinter_tensor *sums) {
    product_call call = *whole;
    prepared part = *ready;
    sinter_tensor packed_sums;
    part.a = lines_part(&ready->a, k);
    call.plan.a.data = part.a.data;
    call.plan.depth = part.a.shape[part.a.rank - 1];
    if (call.weights) {
        weights_part(ctx, call.weights, k, &call.plan.b, &packed_sums);
    } else {
        part.b = lines_part(&ready->b, k);
        call.plan.b.data = part.b.data;
    }
    const sinter_qgemm_options *given = &whole->stage.options;
    sinter_qgemm_options options = SINTER_QGEMM_OPTIONS_INIT;
    options.a_zero_point = given->a_zero_point;
    options.b_zero_point = given->b_zero_point;
    options.a_zero_points = given->a_zero_points;
    options.b_zero_points = given->b_zero_points;
    TRY(stage_begin(&call.stage, ctx, &options, "c", sums, false, &call.plan.stage));
    TRY(stage_take_zero_points(&call.stage, call.plan.depth));
    return submit_prepared(ctx, &call, &part, &packed_sums);
}

static sinter_status submit_in_parts(sinter_context *ctx, product_call *call,
                                     const prepared *ready) {
    sinter_tensor sums = *call->stage.c.tensor;
    sums.data = ready->areas[PART_OF_C];
    sums.dtype = SINTER_I32;
    make_dense(&sums, sums.rank, 1);
    view acc;
    TRY(view_measure("the sums", &sums, &acc));
    stage_take_acc(&call->stage, &acc);
    stage_end(&call->stage);
    stage_plan *stage = &call->plan.stage;
    stage->totals = (int64_t *)ready->areas[TOTALS];
    for (int64_t k = 0; k < call->plan.depth; k += PART_DEPTH) {
        TRY(submit_part(ctx, call, ready, k, &sums));
        stage->wide = k == 0                              ? WIDE_FIRST_PART
                      : k + PART_DEPTH < call->plan.depth ? WIDE_MIDDLE_PART
                                                          : WIDE_LAST_PART;
        TRY(submit_stage(ctx, stage));
    }
    return SINTER_OK;
}

static sinter_status multiply(sinter_context *ctx, const sinter_qgemm_options *options,
                              const sinter_tensor *a, const sinter_tensor *c, product_call *call) {
    TRY(check(ctx, options, a, c, call));
    if (call->stage.c.count == 0)
        return SINTER_OK;
    stage_plan *stage = &call->plan.stage;
    if (call->plan.depth == 0 || !ctx->backend->runs) {
        stage_end(&call->stage);
        return call->plan.depth > 0 ? submit_qgemm(ctx, &call->plan) : submit_stage(ctx, stage);
    }
    const int64_t room = stage->rule.wraps ? UINT32_MAX : INT32_MAX - largest_sum(call);
    prepared ready;
    TRY(prepare(ctx, call, room < 0, &ready));
    if (room < 0)
        return submit_in_parts(ctx, call, &ready);
    stage->bias_room = (uint32_t)room;
    return submit_prepared(ctx, call, &ready, call->weights ? &call->weights->col_sums : NULL);
}

static sinter_status multiply_views(sinter_context *ctx, const sinter_qgemm_options *options,
                                    const sinter_tensor *a, const sinter_tensor *b,
                                    const sinter_tensor *c) {
    product_call call = {.weights = NULL};
    TRY(typed_view_check(ctx, "b", b, TYPES_BYTES, 2, &call.b));
    return multiply(ctx, options, a, c, &call);
}

sinter_status sinter_qgemm(sinter_context *ctx, const sinter_qgemm_options *options,
                           const sinter_tensor *a, const sinter_tensor *b, sinter_tensor *c) {
    RETURN_CALL(ctx, multiply_views(ctx, options, a, b, c));
}

static sinter_status multiply_packed(sinter_context *ctx, const sinter_qgemm_options *options,
                                     const sinter_tensor *a, const sinter_qgemm_weights *b,
                                     const sinter_tensor *c) {
    if (!b)
        return REFUSE("b is NULL");
    if (b->child.ctx != ctx)
        return REFUSE("b belongs to another context");
    product_call call = {.b = {.tensor = &b->shape, .name = "b"}, .weights = b};
    return multiply(ctx, options, a, c, &call);
}

sinter_status sinter_qgemm_packed(sinter_context *ctx, const sinter_qgemm_options *options,
                                  const sinter_tensor *a, const sinter_qgemm_weights *b,
                                  sinter_tensor *c) {
    RETURN_CALL(ctx, multiply_packed(ctx, options, a, b, c));
}
