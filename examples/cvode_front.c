/* CVODE follows a travelling front of Fisher's equation, u_t = u_xx + u (1 - u), on Sinter's vector
   and linear solver, and on a GPU if there is one. The exact speed is 5 / sqrt(6) = 2.04.

   cc -O2 cvode_front.c $(pkg-config --cflags --libs sinter-sundials) -lsundials_cvode -o front */
#include <sinter/sundials.h>

#include <cvode/cvode.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 2001
#define SPACING 0.05
#define END_TIME 10

// clang-format off
SINTER_FUNCTOR(fisher, types(F32, F64), reads(left, u, right), writes(rate),
    op(rate = (left - 2 * u + right) / (real)(SPACING * SPACING) + u * (1 - u);))
// clang-format on

static void check(int is_good) {
    if (!is_good) {
        fprintf(stderr, "failed: %s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

/* All points but the two ends, moved by `shift`. */
static sinter_tensor interior(N_Vector v, int shift) {
    sunrealtype *data = (sunrealtype *)N_VGetTensor_Sinter(v)->data;
    return sinter_vector(data + 1 + shift, SINTER_SUNREAL, POINTS - 2);
}

static int right_hand_side(sunrealtype t, N_Vector y, N_Vector ydot, void *user) {
    const sinter_tensor left = interior(y, -1), u = interior(y, 0), right = interior(y, 1);
    sinter_tensor rate = interior(ydot, 0);
    (void)t, (void)user;
    N_VConst(0, ydot); /* the ends stay as they are */
    return fisher(N_VGetContext_Sinter(y), &left, &u, &right, &rate) == SINTER_OK ? 0 : -1;
}

int main(void) {
    SUNContext sunctx;
#if SUNDIALS_VERSION_MAJOR >= 7
    check(SUNContext_Create(SUN_COMM_NULL, &sunctx) == 0);
#else
    check(SUNContext_Create(NULL, &sunctx) == 0);
#endif
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx) == SINTER_OK);
    N_Vector y = N_VNew_Sinter(ctx, POINTS, sunctx);
    check(y != NULL);
    sinter_context_release(ctx); /* it lasts as long as the vectors do */

    static sunrealtype start[POINTS];
    for (int i = 0; i < POINTS; ++i)
        start[i] = (sunrealtype)pow(1 + exp((i * SPACING - 40) / sqrt(6)), -2);
    check(N_VCopyFromHost_Sinter(y, start) == SINTER_OK);
    const double first_position = N_VL1Norm(y) * SPACING;

    void *cvode = CVodeCreate(CV_BDF, sunctx);
    SUNLinearSolver solver = SUNLinSol_Sinter(y, SINTER_GMRES, SUN_PREC_NONE, 30, sunctx);
    check(cvode && solver);
    check(CVodeInit(cvode, right_hand_side, 0, y) == CV_SUCCESS);
    check(CVodeSStolerances(cvode, (sunrealtype)1e-5, (sunrealtype)1e-8) == CV_SUCCESS);
    check(CVodeSetLinearSolver(cvode, solver, NULL) == CV_SUCCESS);
    sunrealtype t;
    const int flag = CVode(cvode, END_TIME, y, &t, CV_NORMAL);
    check(N_VGetFailure_Sinter(y) == SINTER_OK && flag == CV_SUCCESS);

    long steps;
    CVodeGetNumSteps(cvode, &steps);
    printf("the front moved at a speed of %.2f, in %ld steps on %s\n",
           (N_VL1Norm(y) * SPACING - first_position) / t, steps,
           sinter_context_name(N_VGetContext_Sinter(y)));

    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    N_VDestroy(y);
    SUNContext_Free(&sunctx);
    return 0;
}
