/* CG's whole inner loop on a CSR matrix, as one operation. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_PLAN_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_PLAN_H

#include "device/sparse/formulas/csr.h"

typedef struct resident_cg_plan {
    reduce_order order;
    csr_view matrix;
    void *x, *r, *p;
    const void *diagonal; /* M, or NULL for the identity */
    const void *weights;  /* of the rows, or NULL; only with a diagonal */
    struct cg_state *state;
    sinter_pair *partials;
} resident_cg_plan;

#endif
