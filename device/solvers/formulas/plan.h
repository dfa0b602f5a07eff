/* The operations that serve one method alone. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_PLAN_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_PLAN_H

#include "device/sparse/formulas/csr.h"

/* CG's whole inner loop on a CSR matrix. */
typedef struct resident_cg_plan {
    reduce_order order;
    csr_view matrix;
    void *x, *r, *p;
    const void *diagonal; /* M, or NULL for the identity */
    const void *weights;  /* of the rows, or NULL; only with a diagonal */
    struct cg_state *state;
    sinter_pair *partials;
} resident_cg_plan;

/* GMRES's two passes over its basis: see gmres.h. These numbers lead from the first to the second.
   The dots follow them in memory: with u and with w, of u, of w, and of each basis vector. */
typedef struct arnoldi_numbers {
    int64_t basis_count; /* that the second pass reads, before the one that it writes */
    double to_basis, gain;
    sinter_c128 along;
} arnoldi_numbers;

enum { ARNOLDI_U, ARNOLDI_W, ARNOLDI_BASIS };

typedef struct arnoldi_plan {
    const int *skip;
    int type, restart;
    reduce_order order;
    void *u, *w;
    char *basis;
    int64_t pitch; /* of the basis, in bytes */
    const arnoldi_numbers *numbers;
    /* For the first pass alone, which also advances the state. */
    struct gmres_state *state;
    sinter_pair *partials; /* on a GPU, for each double of the dots and each of arnoldi_chains */
} arnoldi_plan;

SINTER_INLINE void *arnoldi_vector(const arnoldi_plan *plan, int64_t index) {
    return index == ARNOLDI_U   ? plan->u
           : index == ARNOLDI_W ? plan->w
                                : plan->basis + (index - ARNOLDI_BASIS) * plan->pitch;
}

/* `parts` counts the doubles in a dot. */
SINTER_INLINE sinter_c128 arnoldi_dot(const arnoldi_numbers *numbers, int parts, int64_t index,
                                      int with) {
    const double *dot = (const double *)(numbers + 1) + (2 * index + with) * parts;
    return sinter_c128_make(dot[0], parts == 2 ? dot[1] : 0);
}

static inline SINTER_UNUSED int arnoldi_chains(const reduce_order *order) {
    return order->blocks < ORDER_LANES ? order->blocks : ORDER_LANES;
}

/* See host/backend/operations.h. */
#define SOLVERS_OPERATIONS(PLAIN, HOSTED) \
    PLAIN(arnoldi_project, arnoldi_plan)  \
    PLAIN(arnoldi_extend, arnoldi_plan)

#endif
