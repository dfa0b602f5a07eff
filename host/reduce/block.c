#include "host/reduce/block.h"

#include "host/core/overlap.h"
#include "host/graph/submit.h"
#include "host/graph/workspace.h"
#include "host/reduce/fused.h"
#include "host/reduce/global.h"
#include "host/transfer/result.h"
#include "reductions/builtin/builtin.h"
#include "reductions/share.h"

#include <sinter/block.h>

#include <stdlib.h>
#include <string.h>

/* The vectors of x, then those of y. */
typedef struct operands {
    int count, type;
    bool contiguous;
    int in_place_count; /* of the x that are the very same view as a y, which are marked here */
    bool is_in_place[SINTER_MAX_BLOCK];
    view views[2 * SINTER_MAX_BLOCK];
    char names[2 * SINTER_MAX_BLOCK][sizeof "x[1023]"];
} operands;

/* By hand, because snprintf would be most of a short call. */
static const char *write_name(char *name, char letter, int index) {
    char *end = name;
    *end++ = letter;
    *end++ = '[';
    for (int unit = 1000; unit > 0; unit /= 10)
        if (index >= unit || unit == 1)
            *end++ = (char)('0' + index / unit % 10);
    memcpy(end, "]", sizeof "]");
    return name;
}

static sinter_status check_side(const sinter_context *ctx, char letter, int count,
                                const sinter_tensor *tensors, operands *all) {
    if (count < 0 || count > SINTER_MAX_BLOCK)
        return REFUSE("n%c is %d, but must be 0 to %d", letter, count, SINTER_MAX_BLOCK);
    if (count > 0 && !tensors)
        return REFUSE("%c is NULL", letter);
    for (int i = 0; i < count; ++i) {
        view *checked = &all->views[all->count];
        joint_layout layout;
        TRY(view_check(ctx, write_name(all->names[all->count++], letter, i), &tensors[i], checked));
        TRY(view_check_same_shape(all->views, checked));
        TRY(element_type_of(checked->name, tensors[i].dtype, &all->type));
        all->contiguous &= layout_join(checked, 1, &layout);
    }
    return SINTER_OK;
}

static sinter_status check_vectors(const sinter_context *ctx, const block_call *call,
                                   operands *all) {
    all->count = 0;
    all->contiguous = true;
    TRY(check_side(ctx, 'x', call->nx, call->x, all));
    return check_side(ctx, 'y', call->ny, call->y, all);
}

/* Cuts `length` into nearly equal parts of at most `most`, and gives their size. */
static int part_size(int length, int most) {
    if (length <= most)
        return length;
    const int parts = (length + most - 1) / most;
    return (length + parts - 1) / parts;
}

typedef struct cutting {
    const block_call *call;
    const operands *all;
    int rows, columns; /* of a whole part */
    int i, j;          /* where the current one starts */
} cutting;

static cutting first_part(const block_call *call, const operands *all) {
    const int most = !all->contiguous                 ? 1
                     : call->nx == 1 || call->ny == 1 ? BLOCK_PLAN_PAIRS
                                                      : BLOCK_PLAN_SQUARE;
    return (cutting){call, all, part_size(call->nx, most), part_size(call->ny, most), 0, 0};
}

/* In the order of i for each j, which is the order of an update's additions. */
static bool next_part(cutting *at) {
    at->i += at->rows;
    if (at->i >= at->call->nx) {
        at->i = 0;
        at->j += at->columns;
    }
    return at->j < at->call->ny;
}

static int64_t first_entry(const cutting *at) {
    return ((int64_t)at->i * at->call->ny + at->j) * at->call->parts;
}

static block_plan plan_part(const cutting *at, launch_io io, bool has_sums) {
    const block_call *call = at->call;
    const view *first = at->all->views;
    block_plan plan = {.io = io,
                       .order = order_choose(first->count, first->element_bytes, 1, has_sums),
                       .type = at->all->type,
                       .element_bytes = first->element_bytes,
                       .nx = call->nx - at->i < at->rows ? call->nx - at->i : at->rows,
                       .ny = call->ny - at->j < at->columns ? call->ny - at->j : at->columns,
                       .parts = call->parts,
                       .pitch = call->ny * call->parts,
                       .live = call->live,
                       .first_x = at->i};
    plan.io.skip = call->skip;
    uintptr_t address_bits = 0;
    for (int i = 0; i < plan.nx; ++i)
        address_bits |= (uintptr_t)(plan.x[i] = call->x[at->i + i].data);
    for (int j = 0; j < plan.ny; ++j)
        address_bits |= (uintptr_t)(plan.y[j] = call->y[at->j + j].data);
    plan.aligned = address_bits % ORDER_PACK_BYTES == 0;
    return plan;
}

/* Strided vectors take the plain functor, which has the same bits. */
static sinter_status run_pair(sinter_context *ctx, const cutting *at, const sinter_functor *functor,
                              const sinter_scalar *scalar, launch_io io) {
    const sinter_tensor *const pair[] = {&at->call->x[at->i], &at->call->y[at->j]};
    reduce_plan plan;
    TRY(fused_plan(ctx, &(fused_call){functor, 1, scalar, pair, io.result, .skip = at->call->skip},
                   &plan));
    if (io.is_share)
        plan.args.io = io;
    return submit_reduce(ctx, &plan);
}

static sinter_status submit_dots(sinter_context *ctx, const block_call *call, const operands *all,
                                 launch_io io) {
    double *first = io.result;
    const int doubles_in_a_sum = io.is_share ? sizeof(rank_share) / sizeof(double) : 1;
    cutting at = first_part(call, all);
    do {
        io.result = first ? first + first_entry(&at) * doubles_in_a_sum : NULL;
        if (all->contiguous) {
            const block_plan plan = plan_part(&at, io, true);
            TRY(submit_block_dot(ctx, &plan));
        } else {
            TRY(run_pair(ctx, &at, call->parts == 2 ? &functor_cdot : &functor_dot, NULL, io));
        }
    } while (next_part(&at));
    return SINTER_OK;
}

sinter_status block_dot(sinter_context *ctx, const block_call *call, double *result) {
    if (context_sums_span_ranks(ctx)) {
        TRY(ranks_agree_if_called_back(ctx));
        return global_block_dot(ctx, call, result, SINTER_OK);
    }
    operands all;
    launch_io io = {.result = result};
    TRY(check_vectors(ctx, call, &all));
    if (call->nx == 0 || call->ny == 0)
        return SINTER_OK;
    const int doubles = call->nx * call->ny * call->parts;
    TRY(all.contiguous ? result_plan(ctx, result, doubles, all.views, all.count, &io)
                       : result_check(ctx, result, doubles, all.views, all.count, &io.to_host));
    return submit_dots(ctx, call, &all, io);
}

sinter_status block_dot_share(sinter_context *ctx, const block_call *call, const double *result,
                              block_summary *summary) {
    operands all;
    TRY(check_vectors(ctx, call, &all));
    if (call->nx == 0 || call->ny == 0)
        return SINTER_OK;
    *summary =
        (block_summary){call->nx * call->ny * call->parts, all.type, all.views->count, false};
    TRY(result_check(ctx, result, summary->sums, all.views, all.count, &summary->to_host));
    TRY(reserve_shares(ctx, (size_t)summary->sums * sizeof(rank_share)));
    const launch_io io = {
        .result = (double *)ctx->ranks->shares, .partials = ctx->partials, .is_share = true};
    return summary->length > 0 ? submit_dots(ctx, call, &all, io) : SINTER_OK;
}

static sinter_status check_written(const block_call *call, operands *all,
                                   const scalar_program *alpha, const double *a) {
    const int64_t a_bytes = (int64_t)call->nx * call->ny * call->parts * (int64_t)sizeof *a;
    all->in_place_count = 0;
    memset(all->is_in_place, 0, (size_t)call->nx * sizeof *all->is_in_place);
    for (const view *y = all->views + call->nx; y < all->views + all->count; ++y) {
        TRY(view_check_writable(y));
        for (int v = 0; all->views + v < y; ++v) {
            if (!views_overlap(&all->views[v], y))
                continue;
            if (v >= call->nx || !views_coincide(&all->views[v], y))
                return REFUSE_OVERLAP(y, "%s", all->views[v].name);
            all->is_in_place[v] = true;
            ++all->in_place_count;
        }
        TRY(scalar_check_apart("alpha", alpha, y));
        if (view_overlaps_bytes(y, a, a_bytes))
            return REFUSE_OVERLAP(y, "%s", "a");
    }
    return SINTER_OK;
}

static sinter_status check_coefficients(const sinter_context *ctx, const block_call *call,
                                        operands *all, const scalar_program *alpha, const double *a,
                                        bool *on_host) {
    TRY(scalar_check_for(ctx, "alpha", alpha, all->views));
    if (alpha->step_count + 2 > SCALAR_MAX_OPERANDS)
        return REFUSE("alpha combines more than %d scalars: save a part with sinter_scalar_store",
                      SCALAR_MAX_OPERANDS - 1);
    if (call->parts == 2 && all->type < SINTER_TYPE_C64)
        return REFUSE("a is complex but x[0] is %s", sinter_dtype_name(call->x->dtype));
    TRY(either_side_check(ctx, "a", doubles_at(a, (int64_t)call->nx * call->ny * call->parts),
                          on_host));
    return check_written(call, all, alpha, a);
}

static sinter_scalar entry_scalar(const double *entry, int parts, bool on_host) {
    if (on_host)
        return parts == 2 ? sinter_complex(entry[0], entry[1]) : sinter_real(entry[0]);
    return parts == 2 ? sinter_complex_at(entry) : sinter_real_at(entry);
}

static sinter_status update_part(sinter_context *ctx, const cutting *at,
                                 const scalar_program *alpha, const double *entry, bool on_host) {
    block_plan plan = plan_part(at, (launch_io){0}, false);
    block_coefficients a = {.alpha = *alpha, .address = on_host ? NULL : entry};
    a.alpha.is_complex |= plan.parts == 2;
    if (on_host) {
        const int width = plan.ny * plan.parts;
        for (int i = 0; i < plan.nx; ++i)
            memcpy(a.copy + i * width, entry + i * plan.pitch, (size_t)width * sizeof *entry);
        plan.pitch = width;
    }
    return submit_block_axpy(ctx, &(block_axpy_plan){plan, a});
}

static sinter_status submit_updates(sinter_context *ctx, const block_call *call,
                                    const operands *all, sinter_scalar alpha, const double *a,
                                    bool on_host) {
    const scalar_program program = scalar_open(alpha);
    cutting at = first_part(call, all);
    do {
        const double *entry = a + first_entry(&at);
        if (all->contiguous) {
            TRY(update_part(ctx, &at, &program, entry, on_host));
        } else {
            const sinter_scalar factor =
                sinter_mul(alpha, entry_scalar(entry, call->parts, on_host));
            TRY(run_pair(ctx, &at, &functor_axpy, &factor, (launch_io){0}));
        }
    } while (next_part(&at));
    return SINTER_OK;
}

/* An x that is also a y would change while later terms still need it. This copies each to the
   workspace, and points its entry of `x` there. */
static sinter_status set_aside(sinter_context *ctx, const block_call *call, const operands *all,
                               sinter_tensor *x) {
    const int64_t bytes = all->views->count * all->views->element_bytes,
                  pitch = bytes + (-bytes & (ORDER_PACK_BYTES - 1));
    int64_t all_bytes;
    if (__builtin_mul_overflow(pitch, all->in_place_count, &all_bytes))
        return FAIL(SINTER_OUT_OF_MEMORY, "out of memory: copies of %d vectors overflow 64 bits",
                    all->in_place_count);
    void *spare;
    TRY(workspace_take(ctx, all_bytes, &spare));
    for (int i = 0; i < call->nx; ++i) {
        x[i] = call->x[i];
        if (!all->is_in_place[i])
            continue;
        x[i].data = spare;
        spare = (char *)spare + pitch;
        int64_t stride = 1;
        for (int axis = x[i].rank - 1; axis >= 0; --axis) {
            x[i].strides[axis] = stride;
            stride *= x[i].shape[axis];
        }
        const sinter_tensor *const pair[] = {&call->x[i], &x[i]};
        TRY(fused_run(ctx, &(fused_call){&functor_assign, 1, NULL, pair, .skip = call->skip}));
    }
    return SINTER_OK;
}

sinter_status block_axpy(sinter_context *ctx, const block_call *call, sinter_scalar alpha,
                         const double *a) {
    const scalar_program program = scalar_open(alpha);
    operands all;
    bool on_host;
    TRY(check_vectors(ctx, call, &all));
    if (call->nx == 0 || call->ny == 0)
        return SINTER_OK;
    TRY(check_coefficients(ctx, call, &all, &program, a, &on_host));
    if (!a || all.views->count == 0) /* only "check" accepts the former */
        return SINTER_OK;
    on_host &= context_is_gpu(ctx); /* the CPU reads its own memory when it runs */
    if (all.in_place_count == 0 || !ctx->backend->runs)
        return submit_updates(ctx, call, &all, alpha, a, on_host);

    sinter_tensor *x = malloc((size_t)call->nx * sizeof *x);
    if (!x)
        return OUT_OF_HOST_MEMORY();
    block_call apart = *call;
    apart.x = x;
    sinter_status status = set_aside(ctx, call, &all, x);
    if (status == SINTER_OK)
        status = submit_updates(ctx, &apart, &all, alpha, a, on_host);
    free(x);
    return status;
}

sinter_status sinter_block_dot(sinter_context *ctx, int nx, int ny, const sinter_tensor *x,
                               const sinter_tensor *y, double *result) {
    RETURN_CALL(ctx, block_dot(ctx, &(block_call){nx, ny, x, y, .parts = 1}, result));
}

sinter_status sinter_block_cdot(sinter_context *ctx, int nx, int ny, const sinter_tensor *x,
                                const sinter_tensor *y, double *result) {
    RETURN_CALL(ctx, block_dot(ctx, &(block_call){nx, ny, x, y, .parts = 2}, result));
}

sinter_status sinter_block_axpy(sinter_context *ctx, int nx, int ny, sinter_scalar alpha,
                                const double *a, const sinter_tensor *x, sinter_tensor *y) {
    RETURN_CALL(ctx, block_axpy(ctx, &(block_call){nx, ny, x, y, .parts = 1}, alpha, a));
}

sinter_status sinter_block_caxpy(sinter_context *ctx, int nx, int ny, sinter_scalar alpha,
                                 const double *a, const sinter_tensor *x, sinter_tensor *y) {
    RETURN_CALL(ctx, block_axpy(ctx, &(block_call){nx, ny, x, y, .parts = 2}, alpha, a));
}
