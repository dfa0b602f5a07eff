/* Bad arguments are named. */
#include "tests/einsum/sample.h"

static sinter_tensor matrix_of(sinter_dtype dtype, int64_t rows, int64_t columns) {
    return sinter_matrix(NULL, dtype, rows, columns, columns, 1);
}

static sinter_status plan_three(sinter_context *ctx, const sinter_einsum_options *options,
                                const char *spec, sinter_tensor a, sinter_tensor b,
                                sinter_tensor output) {
    sinter_einsum_plan *plan;
    return sinter_einsum_create(ctx, options, spec, 3, (const sinter_tensor *[]){&a, &a, &b},
                                &output, &plan);
}

VALIDATION_TEST(refusals, name_the_index_and_the_operand) {
    const sinter_tensor x = matrix_of(SINTER_F32, 3, 3), wide = matrix_of(SINTER_F32, 3, 4),
                        row = matrix_of(SINTER_F32, 1, 3), half = matrix_of(SINTER_F16, 3, 3);
    OK(plan_three(ctx, NULL, "ij,jk,kl->il", x, wide, wide));
    REFUSED(plan_three(ctx, NULL, "ij,jk,lk->il", x, wide, x),
            "index k is 3 in inputs[1] but 4 in inputs[2]: inputs[1] is [3, 3]");
    REFUSED(plan_three(ctx, NULL, "ij,ij,jl->il", row, x, x),
            "i is 1 in inputs[1] but 3 in output");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kk->ij", x, wide, x), "k is both 3 and 4 in inputs[2]");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl->ii", x, x, x), "index i is in output twice");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl->iz", x, x, x),
            "index z is in output, but in no input");
    REFUSED(plan_three(ctx, NULL, "ij,jk->ik", x, x, x), "count is 3, but \"ij,jk->ik\" is for 2");
    REFUSED(plan_three(ctx, NULL, "ij,jk,k->ik", x, x, x), "gives inputs[2] the indices \"k\"");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl", x, half, x), "inputs[0] is F32 but inputs[2] is F16");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl", x, x, half), "output is F16: output must be F32");
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl", x, matrix_of(SINTER_C64, 3, 3), x),
            "inputs[2] is C64 but output is F32: output must be C64");
    REFUSED(plan_three(ctx, NULL, NULL, x, x, x), "spec is NULL");
}

VALIDATION_TEST(refusals, name_the_fault_in_an_order_or_a_limit) {
    const sinter_tensor x = matrix_of(SINTER_F32, 3, 3),
                        huge = matrix_of(SINTER_F64, 1 << 16, 1 << 16);
    sinter_einsum_options options = SINTER_EINSUM_OPTIONS_INIT;
    REFUSED(plan_three(ctx, NULL, "ij,jk,kl", huge, huge, huge),
            "needs 34359738368 bytes of workspace, but the limit is 8589934592");
    options.order = (const int[]){0, 3, 1, 2};
    REFUSED(plan_three(ctx, &options, "ij,jk,kl", x, x, x),
            "order[1] is 3, but the operands so far");
    options.order = (const int[]){0, 1, 3, 1};
    REFUSED(plan_three(ctx, &options, "ij,jk,kl", x, x, x),
            "order[3] uses operand 1 a second time");
    options.workspace_limit = -2;
    REFUSED(plan_three(ctx, &options, "ij,jk,kl", x, x, x), "workspace_limit is -2");
}

VALIDATION_TEST(refusals, name_a_tensor_that_does_not_suit_the_call) {
    const sinter_scalar one = sinter_real(1);
    sinter_tensor x, y;
    sinter_einsum_plan *plan;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 2, (int64_t[]){3, 3}, &x));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 2, (int64_t[]){3, 3}, &y));
    OK(sinter_fill(ctx, one, &x));
    const sinter_tensor turned = sinter_matrix(x.data, SINTER_F64, 3, 3, 1, 3);
    const sinter_tensor *inputs[] = {&x, &x, &x};
    OK(sinter_einsum_create(ctx, NULL, "ij,jk,kl", 3, inputs, &y, &plan));
    OK(sinter_einsum_run(ctx, plan, one, inputs, sinter_real(0), &y));
    REFUSED(sinter_einsum(ctx, "ij", one, 0, inputs, one, &y),
            "count is 0, but must be from 1 to 32");
    REFUSED(sinter_einsum(ctx, "ij", one, 33, inputs, one, &y), "count is 33");
    REFUSED(sinter_einsum(ctx, "ij", one, 1, NULL, one, &y), "inputs is NULL");
    REFUSED(sinter_einsum_run(ctx, NULL, one, inputs, one, &y), "plan is NULL");
    REFUSED(sinter_einsum_run(ctx, plan, one, inputs, one, &x), "overlaps inputs[0]");
    inputs[2] = &turned;
    REFUSED(sinter_einsum_run(ctx, plan, one, inputs, one, &y), "inputs[2] has another stride");
    inputs[1] = NULL;
    REFUSED(sinter_einsum_run(ctx, plan, one, inputs, one, &y), "inputs[1] is NULL");
}
