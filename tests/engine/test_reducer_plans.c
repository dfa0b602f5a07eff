/* What only the library's own callers can ask of a reducer's plan. */
#include "host/backend/operations.h"
#include "host/reducers/reducer.h"
#include "tests/support/placed.h"

/* A plan is plain data, so a copy runs after the call's arguments are gone. */
static sinter_status run_copy(sinter_context *ctx, reducer_plan plan, const int *skip) {
    plan.args.skip = skip;
    RETURN_CALL(ctx, ctx->operations->reducer(ctx, &plan));
}

static sinter_status plan_max_loc(sinter_context *ctx, void *element, void *value, void *index,
                                  reducer_plan *plan) {
    const sinter_tensor x = sinter_matrix(element, SINTER_F64, 100, 100, 0, 0);
    RETURN_CALL(ctx,
                reducer_make_plan(
                    ctx, &(reducer_call){REDUCER_MAX_LOC, &x, .pointers = {value, index}}, plan));
}

BACKEND_TEST(reducer_plans, the_skip_flag_leaves_results_alone) {
    placed x = place_doubles(ctx, 1, &(double){5});
    placed flags = place_raw(ctx, SINTER_I32, dense(2), (int[]){1, 0});
    placed index = place_raw(ctx, SINTER_I64, dense(1), &(int64_t){7});
    double value = 7;
    reducer_plan plan;
    OK(plan_max_loc(ctx, x.view.data, &value, index.view.data, &plan));
    for (int runs = 0; runs <= 1; ++runs) {
        int64_t got;
        OK(run_copy(ctx, plan, (const int *)flags.view.data + runs));
        fetch_raw(&index, &got);
        cr_assert(runs ? value == 5 && got == 0 : value == 7 && got == 7);
    }
}
