/* Which of cuBLAS's functions the run of a plan calls. A fault at each call in turn names them. */
#include "tests/faults/faults.h"
#include "tests/support/backends.h"

#include <string.h>

enum { SIDE = 64, BATCH = 3, ROOM = BATCH * SIDE * SIDE + SIDE };

static void assert_that_the_run_asks_nothing(sinter_context *ctx, const sinter_contraction *plan,
                                             sinter_scalar alpha, const sinter_tensor *a,
                                             sinter_tensor *c) {
    int products = 0;
    for (int64_t after = 0;; ++after) {
        fault_arm(FAILS_ONCE, after);
        (void)sinter_contraction_run(ctx, plan, alpha, a, a, sinter_real(0), c);
        const char *called = fault_disarm();
        if (!called)
            break;
        cr_assert(!strstr(called, "Heuristic") && !strstr(called, "Gemm"), "it calls %s", called);
        products += strcmp(called, "cublasLtMatmul") == 0;
    }
    cr_assert_eq(products, 1);
}

Test(cpu_pretend_blas, a_run_only_names_the_kernel_that_its_plan_found) {
    pretend_to_have_a_gpu();
    sinter_context *ctx = open_backend("cuda");
    sinter_tensor all;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){2 * ROOM}, &all));
    double *data = all.data;
    sinter_contraction_options options = SINTER_CONTRACTION_OPTIONS_INIT;
    options.kernel = SINTER_KERNEL_BLAS;
    for (int64_t batch = 1; batch <= BATCH; batch += BATCH - 1) {
        sinter_tensor a = {NULL, SINTER_F64, 3, {batch, SIDE, SIDE}, {SIDE * SIDE, SIDE, 1}}, c = a;
        sinter_contraction *plan;
        OK(sinter_contraction_create(ctx, &options, "bik,bkj->bij", &a, &a, &c, &plan));
        for (int shift = 0; shift <= 2; ++shift) {
            a.data = data + shift;
            c.data = data + ROOM;
            OK(sinter_contraction_run(ctx, plan, sinter_real(1), &a, &a, sinter_real(0), &c));
            assert_that_the_run_asks_nothing(ctx, plan, sinter_real(1), &a, &c);
            assert_that_the_run_asks_nothing(ctx, plan, sinter_real_at(data), &a, &c);
        }
    }
    sinter_context_destroy(ctx);
}
