/* No failure of an operation is lost, though most of them return no error. */
#include "tests/sundials/support.h"

#include <cvode/cvode.h>
#include <string.h>

static const sunrealtype three[] = {1, 2, 3};

BACKEND_TEST(failures, leave_nan_and_a_cause) {
    sinter_context *other = open_backend("cpu:1");
    const struct {
        N_Vector v;
        const char *cause;
    } misfits[] = {{new_vector(NULL, 3, three), "not a Sinter vector"},
                   {new_vector(other, 3, three), "different contexts"},
                   {new_vector(ctx, 1, three), "the lengths 3 and 1"},
                   {N_VNewEmpty_Sinter(ctx, 3, sundials()), "NULL"}};
    for (size_t m = 0; m < COUNT_OF(misfits); ++m) {
        N_Vector bad = misfits[m].v, x = new_vector(ctx, 3, three), z = N_VClone(x);
        N_VConst(0, z);
        N_VLinearSum(1, x, 1, bad, z);
        cr_assert(isnan(N_VL1Norm(z)));
        cr_assert(isnan(N_VDotProd(bad, x)) && isnan(N_VMinQuotient(x, bad)));
        cr_assert(!N_VInvTest(bad, z) && !N_VConstrMask(bad, x, z));

        REFUSED(N_VGetFailure_Sinter(x), "N_VLinearSum: ");
        cr_assert(strstr(sinter_last_error(), misfits[m].cause), "%s", sinter_last_error());
        OK(N_VGetFailure_Sinter(z));
        cr_assert_eq(N_VL1Norm(x), 6, "the inputs are as they were");
        DESTROY(bad, x, z);
    }
    sinter_context_destroy(other);
}

BACKEND_TEST(failures, of_fused_operations_reach_every_output) {
    N_Vector x = new_vector(ctx, 3, three), y = new_vector(ctx, 3, three),
             z = new_vector(ctx, 3, three), bad = new_vector(ctx, 2, three);
    sunrealtype c[] = {1, 1, 1}, dots[2];
    cr_assert_eq(N_VDotProdMulti(2, x, (N_Vector[]){y, bad}, dots), BAD_INPUT);
    cr_assert(isnan(dots[0]) && isnan(dots[1]));
    cr_assert_eq(N_VScaleAddMulti(2, c, x, (N_Vector[]){y, bad}, (N_Vector[]){y, z}), BAD_INPUT);
    cr_assert(isnan(N_VMin(y)) && isnan(N_VMin(z)));
    cr_assert_eq(N_VLinearCombination(3, c, (N_Vector[]){x, x, z}, z), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(z), "may only be the first");
    cr_assert_eq(N_VLinearCombination(0, c, &x, z), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(z), "is 0, but must be at least 1");
    DESTROY(x, y, z, bad);
}

BACKEND_TEST(failures, include_a_reduction_in_a_recording) {
    N_Vector x = new_vector(ctx, 3, three), z = N_VClone(x);
    sunrealtype dot;
    OK(sinter_graph_begin(ctx, NULL));
    cr_assert(isnan(N_VDotProd(x, x)) && isnan(N_VWrmsNorm(x, x)) && isnan(N_VMaxNorm(x)));
    cr_assert(isnan(N_VMin(x)) && isnan(N_VL1Norm(x)) && isnan(N_VMinQuotient(x, x)));
    cr_assert(!N_VInvTest(x, z) && !N_VConstrMask(x, x, z));
    cr_assert_eq(N_VDotProdMulti(1, x, &x, &dot), BAD_INPUT);
    REFUSED(N_VGetFailure_Sinter(x), "N_VDotProd: it waits for a result");
    N_VScale(2, x, z); /* an update can be recorded */
    sinter_graph *graph;
    OK(sinter_graph_end(ctx, &graph));
    OK(sinter_graph_launch(ctx, graph));
    cr_assert_eq(N_VL1Norm(z), 12);
    sinter_graph_destroy(graph);
    DESTROY(x, z);
}

static int decay_then_fail(sunrealtype t, N_Vector y, N_Vector ydot, void *misfit) {
    N_VScale(-1, t < 0.5 ? y : misfit, ydot);
    return 0;
}

BACKEND_TEST(failures, stop_an_integrator) {
    N_Vector y = new_vector(ctx, 3, three), misfit = new_vector(ctx, 2, three);
    SUNLinearSolver solver = SUNLinSol_Sinter(y, SINTER_GMRES, SUN_PREC_NONE, 0, sundials());
    void *cvode = CVodeCreate(CV_BDF, sundials());
    SUCCEEDS(CVodeInit(cvode, decay_then_fail, 0, y));
    SUCCEEDS(CVodeSetUserData(cvode, misfit));
    SUCCEEDS(CVodeSStolerances(cvode, SUN_RCONST(1e-4), SUN_RCONST(1e-6)));
    SUCCEEDS(CVodeSetLinearSolver(cvode, solver, NULL));
    SUCCEEDS(CVodeSetMinStep(cvode, SUN_RCONST(1e-4)));
    sunrealtype t;
    cr_assert_lt(CVode(cvode, 1, y, &t, CV_NORMAL), 0);
    cr_assert_leq(t, 0.5);
    REFUSED(N_VGetFailure_Sinter(y), "N_VScale: the operands have the lengths 3 and 2");
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    DESTROY(misfit, y);
}

#if SUNDIALS_VERSION_MAJOR >= 7
static void count_error(int line, const char *call, const char *file, const char *message,
                        SUNErrCode code, void *count, SUNContext sunctx) {
    (void)line, (void)file, (void)sunctx;
    cr_assert_str_eq(call, "N_VAbs");
    cr_assert(strstr(message, "the lengths 3 and 2") && code == SUN_ERR_ARG_INCOMPATIBLE);
    ++*(int *)count;
}

BACKEND_TEST(failures, reach_the_error_handlers) {
    N_Vector z = new_vector(ctx, 3, three), misfit = new_vector(ctx, 2, three);
    int count = 0;
    SUCCEEDS(SUNContext_PushErrHandler(sundials(), count_error, &count));
    N_VAbs(z, z);
    N_VAbs(misfit, z);
    SUCCEEDS(SUNContext_PopErrHandler(sundials()));
    cr_assert_eq(count, 1);
    N_Vector *clones = N_VCloneVectorArray(2, z);
    cr_assert_not_null(clones, "the SUNContext must go on working");
    N_VDestroyVectorArray(clones, 2);
    DESTROY(misfit, z);
}
#endif
