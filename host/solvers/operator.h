/* The operator that a method iterates on: A, in units and with rows that suit the arithmetic. */
#ifndef HOST_SOLVERS_OPERATOR_H
#define HOST_SOLVERS_OPERATOR_H

#include "host/solvers/steps.h"

typedef struct linear_operator {
    sinter_csr *matrix; /* or else `apply` */
    sinter_apply apply;
    void *apply_user;
    int gain_exponent;                /* it is A times that power of two */
    const sinter_tensor *row_weights; /* and times these, if it has a matrix; may be NULL */
    bool finds_ghosts;                /* in the margins of each x, where the method has put them */
} linear_operator;

/* y = A x. With `dot`, which has room for two, dot[0] also takes the real part of <x,y>. */
sinter_status operator_multiply(executor *run, const linear_operator *a, const sinter_tensor *x,
                                const sinter_tensor *y, double *dot);

static inline bool operator_is_bare_matrix(const linear_operator *a) {
    return a->matrix && a->gain_exponent == 0 && !a->row_weights;
}

#endif
