/* The scalars and the decisions of conjugate gradients. They live in the back end's memory, and the
   finish hooks of CG's functors advance them, so an iteration needs no launch or wait for them. */
#ifndef SINTER_REDUCTIONS_BUILTIN_CG_CONTROL_H
#define SINTER_REDUCTIONS_BUILTIN_CG_CONTROL_H

#include <sinter/functor/portable.h>

typedef enum cg_stop {
    CG_RUNNING = 0,
    CG_PAUSED, /* at iteration pause_at; it can go on */
    CG_SMALL_RESIDUAL,
    CG_INDEFINITE,
    CG_BREAKDOWN,
    CG_NOT_FINITE
} cg_stop;

typedef struct cg_control {
    int stop; /* a cg_stop, and the skip flag of the iteration's launches */
    int64_t iterations, pause_at;
    double tolerance, absolute_tolerance, epsilon; /* the last is the vectors' */
    double threshold, target;                      /* for the true residual, and the recurrence's */
    double b_norm, true_residual;                  /* written by norm2 */
    double residual;                               /* by the recurrence */
    double pq[2], last_pq;                         /* <p, A p>, written by the product */
    double rz;                                     /* <r, M r> */
    double alpha, beta;                            /* x still lacks alpha p */
} cg_control;

SINTER_INLINE bool cg_is_finite(double value) {
    return fabs(value) < HUGE_VAL;
}

SINTER_INLINE bool cg_sign_changed(double before, double now) {
    return (before > 0 && now < 0) || (before < 0 && now > 0);
}

/* What follows once `residual` and <r, M r> are known. */
SINTER_INLINE cg_stop cg_decide(const cg_control *cg, double rz) {
    if (!cg_is_finite(cg->residual))
        return CG_NOT_FINITE;
    if (cg->residual <= cg->target)
        return CG_SMALL_RESIDUAL;
    if (!cg_is_finite(rz))
        return CG_NOT_FINITE;
    if (cg_sign_changed(cg->rz, rz))
        return CG_INDEFINITE;
    if (rz == 0)
        return CG_BREAKDOWN;
    return cg->iterations >= cg->pause_at ? CG_PAUSED : CG_RUNNING;
}

/* Starts, or restarts, from a recomputed residual. */
SINTER_INLINE void cg_control_start(cg_control *cg, double rz) {
    cg->threshold = fmax(cg->tolerance * cg->b_norm, cg->absolute_tolerance);
    /* Below rounding level the recurrence says nothing, so an unreachable tolerance ends there. */
    const double noise = fmin(cg->epsilon * cg->b_norm, cg->true_residual) / 16;
    cg->target = fmax(cg->threshold, noise);
    cg->residual = cg->true_residual;
    cg->alpha = cg->beta = 0;
    /* With b = 0 the answer is x = 0, whatever the guess. */
    cg->stop = (int)(cg->b_norm == 0 ? CG_SMALL_RESIDUAL : cg_decide(cg, rz));
    cg->rz = rz;
}

/* Ends an iteration. A definite matrix of either sign keeps the sign of <p, A p>. */
SINTER_INLINE void cg_control_step(cg_control *shared, double rr, double rz) {
    cg_control cg = *shared; /* one round of loads, not a chain of them */
    const double pq = cg.pq[0], alpha = cg.rz / pq;
    const bool indefinite = pq == 0 || cg_sign_changed(cg.last_pq, pq);
    if (indefinite || !cg_is_finite(pq) || !cg_is_finite(alpha)) {
        shared->alpha = 0; /* x keeps its last good value */
        shared->stop = indefinite ? CG_INDEFINITE : CG_NOT_FINITE;
        return;
    }
    shared->iterations = ++cg.iterations;
    shared->residual = cg.residual = sqrt(rr);
    shared->last_pq = pq;
    shared->alpha = alpha;
    shared->beta = rz / cg.rz;
    shared->rz = rz;
    shared->stop = (int)cg_decide(&cg, rz);
}

#endif
