/* Conjugate gradients, plain or with Jacobi, on any back end. */
#ifndef HOST_SOLVERS_CG_H
#define HOST_SOLVERS_CG_H

#include "host/ops/csr.h"
#include "reductions/builtin/cg_control.h"

#include <sinter/solver.h>

/* x is the solver's own, so the recorded loop serves any caller's vectors. */
enum { CG_X, CG_R, CG_P, CG_Q, CG_INVERSE_DIAGONAL, CG_VECTORS };

typedef struct cg_solver {
    sinter_context *ctx;
    const sinter_csr *matrix;
    bool uses_jacobi;
    sinter_tensor vectors[CG_VECTORS];
    cg_control *control; /* in the context's memory */
    reduce_plan start, direction, residual;
    csr_product product;
    device_loop loop;
} cg_solver;

/* `cg` starts zeroed. Call cg_release even if this fails. */
sinter_status cg_prepare(cg_solver *cg, const sinter_csr *matrix, bool uses_jacobi);
void cg_release(cg_solver *cg);

/* The arguments have been validated. */
sinter_status cg_solve(cg_solver *cg, const sinter_solve_options *options, const sinter_tensor *b,
                       const sinter_tensor *x, sinter_solve_report *report);

#endif
