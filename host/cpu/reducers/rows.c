/* Threads share out groups of rows. Each takes its own in batches, and then stores their answers.
 */
#include "host/cpu/reducers/rows.h"

#ifdef __x86_64__
#include "host/cpu/reducers/row_loops.h"
#include "reductions/cpu/gather.h"

enum {
    BATCH_BYTES = 32 << 10,       /* a second pass finds this much in the cache */
    SMALL_GROUP_BYTES = 64 << 10, /* too little for several threads */
};

/* Moves rows that are shorter than a vector to where one that ends with them can be read. */
static row_batch padded(row_batch rows, int row_bytes, char *room) {
    char *first = room + VECTOR_BYTES;
    memset(room, 0, VECTOR_BYTES);
    if (rows.step == row_bytes)
        memcpy(first, rows.first, (size_t)rows.count * (size_t)row_bytes);
    else
        for (int r = 0; r < rows.count; ++r)
            memcpy(first + r * row_bytes, rows.first + r * rows.step, (size_t)row_bytes);
    return (row_batch){first, row_bytes, rows.count, rows.length};
}

static void find_answers(const reducer_args *args, row_batch rows,
                         uint64_t answers[REDUCER_WORDS][BATCH_ROWS]) {
    const reducer_method *method = &args->method;
    const reducer_target *targets = args->targets;
    const reducer_fold fold = method->variant.fold;
    if (fold == FOLD_INTEGER_SUM)
        sum_integer_rows(method, rows, answers[0]);
    else if (fold == FOLD_REAL_SUM)
        sum_real_rows(method, &args->order, rows, answers[0]);
    else
        for (int w = 0; w < FOLD_WORDS(fold); w += 2) {
            const uint64_t flip = fold == FOLD_EXTREME ? method->flip : w == 0 ? UINT64_MAX : 0;
            if (targets[w].data || targets[w + 1].data)
                find_row_extremes(method, flip, rows, answers[w],
                                  targets[w + 1].data ? answers[w + 1] : NULL);
        }
}

/* `offsets` are the first row's, in x and in each target. */
static void take_batch(const reducer_plan *plan, const int64_t *offsets, int count) {
    const reducer_args *args = &plan->args;
    const int width = args->method.variant.width, length = (int)args->order.length;
    row_batch rows = {(const char *)args->x + offsets[0] * width, plan->kept.strides[0][0] * width,
                      count, length};
    char room[VECTOR_BYTES * (1 + BATCH_ROWS)];
    if (length * width < VECTOR_BYTES)
        rows = padded(rows, length * width, room);
    uint64_t answers[REDUCER_WORDS][BATCH_ROWS];
    find_answers(args, rows, answers);
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        const reducer_target *target = &args->targets[w];
        if (target->data) /* from the low bytes of each word */
            copy_elements((char *)target->data + offsets[1 + w], plan->kept.strides[1 + w][0],
                          (const char *)answers[w], sizeof answers[w][0], target->bytes, count);
    }
}

static int64_t group_bytes(const reducer_args *args) {
    return ROW_GROUP * args->order.length * args->method.variant.width;
}

static void run_share(const void *argument, int64_t share, int64_t shares) {
    const reducer_plan *plan = argument;
    const int64_t outputs = plan->args.order.outputs, groups = divide_up(outputs, ROW_GROUP);
    const int64_t end = least_of(ROW_GROUP * share_start(groups, share + 1, shares), outputs);
    const int64_t most =
        least_of(ROW_GROUP * divide_up(BATCH_BYTES, group_bytes(&plan->args)), BATCH_ROWS);
    for (int64_t row = ROW_GROUP * share_start(groups, share, shares); row < end;) {
        int64_t offsets[REDUCER_VIEWS];
        const int64_t evenly_spaced =
            layout_locate(&plan->kept.shape, plan->kept.strides, REDUCER_VIEWS, row, offsets);
        const int count = (int)least_of(least_of(evenly_spaced, most), end - row);
        take_batch(plan, offsets, count);
        row += count;
    }
}

static bool has_row_loops(reducer_fold fold) {
    return fold == FOLD_REAL_SUM || fold == FOLD_INTEGER_SUM || fold == FOLD_EXTREME ||
           fold == FOLD_BOTH_EXTREMES;
}

bool try_reducing_rows(const cpu_team *team, const reducer_plan *plan) {
    const reducer_args *args = &plan->args;
    const reducer_order *order = &args->order;
    const bool are_contiguous = plan->reduced.shape.rank == 1 && plan->reduced.strides[0][0] == 1;
    if (team->simd == SINTER_SIMD_BASELINE || !has_row_loops(args->method.variant.fold) ||
        !are_contiguous || order->length < 1 || order->length > LONGEST_ROW ||
        order->outputs < ROW_GROUP)
        return false;
    /* No row is split here, so a few long ones would leave threads idle. */
    const int64_t groups = divide_up(order->outputs, ROW_GROUP);
    if (groups < team->threads && group_bytes(args) > SMALL_GROUP_BYTES)
        return false;
    team_run(team, groups, (double)groups * (double)group_bytes(args), run_share, plan);
    return true;
}

#else

bool try_reducing_rows(const cpu_team *team, const reducer_plan *plan) {
    (void)team;
    (void)plan;
    return false;
}

#endif
