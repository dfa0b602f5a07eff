/* A solver's functor has no strided kernel, so both back ends must refuse it a strided vector. */
#include "host/reduce/fused.h"
#include "reductions/builtin/builtin.h"
#include "tests/support/placed.h"

#include "device/solvers/formulas/scaling.def"

static sinter_status weigh(sinter_context *ctx, const placed *weights, const placed *y) {
    const sinter_tensor *const vectors[] = {&weights->view, &y->view};
    const sinter_scalar gain = sinter_real(2);
    RETURN_CALL(ctx,
                fused_run(ctx, &(fused_call){&functor_weigh_rows, 1, &gain, .vectors = vectors}));
}

BACKEND_TEST(contiguous_functors, refuse_strides) {
    const placed weights = place_doubles(ctx, 2, (double[]){3, 5});
    const placed y = place_doubles(ctx, 2, (double[]){1, 10});
    const placed strided = place(ctx, SINTER_F64, spaced(2, 2, 0), NULL);
    double got[2];
    OK(weigh(ctx, &weights, &y));
    fetch_raw(&y, got);
    cr_assert(got[0] == 6 && got[1] == 100);
    REFUSED(weigh(ctx, &weights, &strided), "weigh_rows takes only contiguous vectors");
}
