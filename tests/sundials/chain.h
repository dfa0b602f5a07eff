/* A tridiagonal system for the linear solvers, with all of its arithmetic on the host. */
#ifndef TESTS_SUNDIALS_CHAIN_H
#define TESTS_SUNDIALS_CHAIN_H

#include "tests/sundials/support.h"

typedef struct chain {
    sunindextype order;
    sunrealtype below, above; /* beside the diagonal; equal in a symmetric matrix */
    sunrealtype shift;        /* the diagonal is this, plus 2 to 5 */
    N_Vector b, x, left_scale, right_scale;
    /* For the callbacks. The one that is named gives `answer`, from its call `fails_at` on. */
    int products, preconditionings, set_ups, sides;
    const int *failing_count;
    int fails_at, answer;
} chain;

/* With serial vectors if `ctx` is NULL. x is 0. */
chain open_chain(sinter_context *ctx, sunindextype order, bool is_symmetric);
void close_chain(chain *a);

/* SUNDIALS' callbacks, for which `user` is the chain. They fail the test if their input is 0 or not
   finite. The preconditioner on either side divides by the diagonal's root. */
int chain_multiply(void *user, N_Vector x, N_Vector y);
int chain_set_up(void *user);
int chain_precondition(void *user, N_Vector r, N_Vector z, sunrealtype tol, int side);

/* `layout` is CSR_MAT or CSC_MAT. Zeros beside the diagonal are left out. */
SUNMatrix chain_matrix(const chain *a, int layout);

/* |S1 inv(P1) (b - A x)|, where either factor may be left out. */
double chain_residual(const chain *a, bool is_scaled, bool is_preconditioned);

#endif
