/* CG's whole inner loop on a CSR matrix, as one operation. */
#ifndef SINTER_DEVICE_SOLVERS_RESIDENT_CG_H
#define SINTER_DEVICE_SOLVERS_RESIDENT_CG_H

#include "device/sparse/csr.h"
#include "reductions/krylov/control.h"

typedef struct resident_cg {
    reduce_order order;
    csr_view matrix;
    void *x, *r, *p;
    const void *inverse_diagonal; /* NULL without Jacobi */
    krylov_control *control;
    sinter_pair *partials;
} resident_cg;

#endif
