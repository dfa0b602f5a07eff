/* Each of SUNDIALS' packages, with each solver, must reach the serial vector's answer. */
#include "tests/sundials/integration.h"

#include <arkode/arkode_arkstep.h>
#include <ida/ida.h>
#include <kinsol/kinsol.h>

#if SUNDIALS_VERSION_MAJOR == 6 || SUNDIALS_VERSION_MINOR == 0
#define ARK(name) ARKStep##name
#else
#define ARK(name) ARKode##name
#endif

static const brusselator small = {8, 6, 100};

BACKEND_TEST(cvode, reaches_the_serial_answer_in_as_many_steps) {
    const brusselator grid = {32, 24, 300};
    integration serial = open_integration(NULL, grid, SPGMR, SUN_PREC_NONE);
    const long serial_steps = integrate_with_cvode(&serial, RTOL, false);
    for (solver_choice choice = SPGMR; choice <= SPARSE_LU; ++choice) {
        integration run = open_integration(ctx, grid, choice, SUN_PREC_NONE);
        const long steps = integrate_with_cvode(&run, RTOL, false);
        require_near(run.y, serial.y, 50 * RTOL);
        cr_assert(is_close((double)steps, (double)serial_steps, 0.25),
                  "solver %d took %ld steps, and the serial vector %ld", choice, steps,
                  serial_steps);
        close_integration(&run);
    }
    close_integration(&serial);
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}

/* `integrate` runs on a serial vector with SPGMR, and then with each choice of Sinter's. */
static void compare_package(sinter_context *ctx, void (*integrate)(integration *), int pretype) {
    const solver_choice choices[] = {SPGMR, MATRIX_FREE, SPARSE_AUTO, SPARSE_LU};
    integration serial = open_integration(NULL, small, SPGMR, pretype);
    integrate(&serial);
    for (size_t c = 0; c < COUNT_OF(choices); ++c) {
        integration run = open_integration(ctx, small, choices[c], pretype);
        integrate(&run);
        require_near(run.y, serial.y, 50 * RTOL);
        close_integration(&run);
    }
    close_integration(&serial);
}

static void integrate_with_constraints(integration *run) {
    integrate_with_cvode(run, RTOL, true);
}

BACKEND_TEST(cvode, takes_constraints) {
    compare_package(ctx, integrate_with_constraints, SUN_PREC_NONE);
}

/* ---- ARKODE ---- */

static int arkode_jacobian(sunrealtype t, N_Vector y, N_Vector rates, SUNMatrix matrix, void *user,
                           N_Vector work1, N_Vector work2, N_Vector work3) {
    (void)t, (void)rates, (void)work1, (void)work2, (void)work3;
    integration_jacobian(user, y, 0, 1, matrix);
    return 0;
}

static void integrate_with_arkode(integration *run) {
    void *arkode = ARKStepCreate(NULL, integration_rates, 0, run->y, sundials());
    SUCCEEDS(ARK(SetUserData)(arkode, run));
    SUCCEEDS(ARK(SStolerances)(arkode, RTOL, RTOL / 100));
    SUCCEEDS(ARK(SetLinearSolver)(arkode, run->solver, run->matrix));
    if (run->matrix)
        SUCCEEDS(ARK(SetJacFn)(arkode, arkode_jacobian));
    SUCCEEDS(ARK(SetStopTime)(arkode, END_TIME));
    sunrealtype t;
    cr_assert_geq(ARK(Evolve)(arkode, END_TIME, run->y, &t, ARK_NORMAL), 0);
    ARK(Free)(&arkode);
}

BACKEND_TEST(arkode, reaches_the_serial_answer) {
    compare_package(ctx, integrate_with_arkode, SUN_PREC_NONE);
}

/* ---- IDA, on y' - f(y) = 0 ---- */

static int ida_residual(sunrealtype t, N_Vector y, N_Vector slope, N_Vector residual, void *user) {
    integration_rates(t, y, residual, user);
    N_VLinearSum(1, slope, -1, residual, residual);
    return 0;
}

static int ida_jacobian(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector slope,
                        N_Vector residual, SUNMatrix matrix, void *user, N_Vector work1,
                        N_Vector work2, N_Vector work3) {
    (void)t, (void)slope, (void)residual, (void)work1, (void)work2, (void)work3;
    integration_jacobian(user, y, cj, -1, matrix);
    return 0;
}

static int ida_precondition(sunrealtype t, N_Vector y, N_Vector slope, N_Vector residual,
                            N_Vector r, N_Vector z, sunrealtype cj, sunrealtype tol, void *user) {
    (void)t, (void)y, (void)slope, (void)residual, (void)tol, (void)user;
    N_VScale(1 / cj, r, z);
    return 0;
}

static void integrate_with_ida(integration *run) {
    N_Vector slope = N_VClone(run->y);
    integration_rates(0, run->y, slope, run);
    void *ida = IDACreate(sundials());
    SUCCEEDS(IDAInit(ida, ida_residual, 0, run->y, slope));
    SUCCEEDS(IDASetUserData(ida, run));
    SUCCEEDS(IDASStolerances(ida, RTOL, RTOL / 100));
    SUCCEEDS(IDASetLinearSolver(ida, run->solver, run->matrix));
    SUCCEEDS(run->matrix ? IDASetJacFn(ida, ida_jacobian)
                         : IDASetPreconditioner(ida, NULL, ida_precondition));
    sunrealtype t;
    SUCCEEDS(IDASolve(ida, END_TIME, &t, run->y, slope, IDA_NORMAL));
    IDAFree(&ida);
    N_VDestroy(slope);
}

BACKEND_TEST(ida, reaches_the_serial_answer) {
    compare_package(ctx, integrate_with_ida, SUN_PREC_LEFT);
}

/* ---- KINSOL, on one step of backward Euler: y - h f(y) = y0 ---- */

#define EULER_STEP SUN_RCONST(0.02)

typedef struct euler_step {
    integration *run;
    N_Vector start;
} euler_step;

static int kinsol_residual(N_Vector y, N_Vector residual, void *user) {
    const euler_step *step = user;
    integration_rates(0, y, residual, step->run);
    return N_VLinearCombination(3, (sunrealtype[]){-EULER_STEP, 1, -1},
                                (N_Vector[]){residual, y, step->start}, residual);
}

static int kinsol_jacobian(N_Vector y, N_Vector residual, SUNMatrix matrix, void *user,
                           N_Vector work1, N_Vector work2) {
    (void)residual, (void)work1, (void)work2;
    integration_jacobian(((euler_step *)user)->run, y, 1, -EULER_STEP, matrix);
    return 0;
}

static int kinsol_precondition(N_Vector y, N_Vector y_scale, N_Vector residual,
                               N_Vector residual_scale, N_Vector v, void *user) {
    (void)y, (void)y_scale, (void)residual, (void)residual_scale, (void)user;
    N_VScale((sunrealtype)(1 / (1 + 4 * small.coupling * EULER_STEP)), v, v);
    return 0;
}

static void solve_with_kinsol(integration *run) {
    euler_step step = {run, N_VClone(run->y)};
    N_Vector ones = N_VClone(run->y);
    N_VScale(1, run->y, step.start);
    N_VConst(1, ones);
    void *kinsol = KINCreate(sundials());
    SUCCEEDS(KINInit(kinsol, kinsol_residual, run->y));
    SUCCEEDS(KINSetUserData(kinsol, &step));
    SUCCEEDS(KINSetFuncNormTol(kinsol, RTOL));
    SUCCEEDS(KINSetScaledStepTol(kinsol, SUN_UNIT_ROUNDOFF));
    SUCCEEDS(KINSetLinearSolver(kinsol, run->solver, run->matrix));
    SUCCEEDS(run->matrix ? KINSetJacFn(kinsol, kinsol_jacobian)
                         : KINSetPreconditioner(kinsol, NULL, kinsol_precondition));
    SUCCEEDS(KINSol(kinsol, run->y, KIN_LINESEARCH, ones, ones));
    KINFree(&kinsol);
    DESTROY(ones, step.start);
}

BACKEND_TEST(kinsol, reaches_the_serial_answer) {
    compare_package(ctx, solve_with_kinsol, SUN_PREC_RIGHT);
}
