/* The scalar part of conjugate gradients. A definite matrix of either sign keeps the signs of
   <p, A p> and <r, M r>. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_CG_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_CG_H

#include "device/solvers/formulas/control.h"

typedef struct cg_state {
    krylov_control solve;
    double pq[2], last_pq; /* <p, A p>, written by the product */
    double rz, least_rz;   /* <r, M r>, and its least size since the start */
    double beta, least_alpha;
    int suspicions; /* iterations in a row with <r, M r> far above its least */
    bool defers_rz; /* M is no diagonal, so <r, M r> comes when the next iteration begins */
} cg_state;

/* With a matrix that is only badly scaled, <r, M r> leaps and comes back within a few iterations.
 */
enum { CG_SUSPICIONS = 50 };

/* Takes the <r, M r> that the next direction is made from. With a definite matrix it can grow by no
   more than the condition number. */
SINTER_INLINE krylov_stop cg_take_rz(cg_state *cg, double rz, bool is_first) {
    const double before = cg->rz;
    cg->beta = is_first ? 0 : rz / before;
    cg->rz = rz;
    cg->least_rz = is_first ? fabs(rz) : fmin(cg->least_rz, fabs(rz));
    cg->suspicions = cg->solve.rules.epsilon * fabs(rz) > cg->least_rz ? cg->suspicions + 1 : 0;
    if (!krylov_is_finite(rz))
        return KRYLOV_NOT_FINITE;
    if (krylov_sign_changed(before, rz))
        return KRYLOV_INDEFINITE;
    if (cg->suspicions >= CG_SUSPICIONS)
        return KRYLOV_DIVERGED;
    return rz == 0 ? KRYLOV_BREAKDOWN : KRYLOV_RUNNING;
}

SINTER_INLINE void cg_take_deferred_rz(cg_state *cg, double rz) {
    cg->solve.stop = (int)cg_take_rz(cg, rz, cg->solve.steps == 0);
}

SINTER_INLINE void cg_start(cg_state *cg, double rz) {
    if (!cg->defers_rz)
        cg->solve.stop = (int)cg_take_rz(cg, rz, true);
}

SINTER_INLINE bool cg_looks_indefinite(const cg_state *cg, double pq) {
    return pq == 0 || krylov_sign_changed(cg->last_pq, pq);
}

/* 1 / alpha lies among the eigenvalues of M A, and seldom near their ends. So this much of a spread
   shows a null direction. */
SINTER_INLINE void cg_watch_alpha(cg_state *cg, double alpha) {
    if (cg->least_alpha == 0 || fabs(alpha) < cg->least_alpha)
        cg->least_alpha = fabs(alpha);
    else if (fabs(alpha) > (krylov_is_single(&cg->solve) ? 1e6 : 1e12) * cg->least_alpha)
        cg->solve.met_null_direction = true;
}

/* `rr` and `ss` are the squares of the residual's plain and scaled norms. */
SINTER_INLINE void cg_end_iteration(cg_state *cg, double rr, double ss, double rz) {
    const double pq = cg->pq[0], alpha = cg->rz / pq;
    if (cg->solve.facts.is_unprobed && krylov_stops_for_units(&cg->solve, fabs(pq / cg->rz)))
        return;
    const bool is_indefinite = cg_looks_indefinite(cg, pq);
    if (is_indefinite || !krylov_is_finite(pq) || !krylov_is_finite(alpha)) {
        cg->solve.pending = 0; /* x keeps its last good value */
        cg->solve.stop = is_indefinite ? KRYLOV_INDEFINITE : KRYLOV_NOT_FINITE;
        return;
    }
    cg_watch_alpha(cg, alpha);
    cg->last_pq = pq;
    cg->solve.pending = alpha;
    const double plain = sqrt(rr);
    krylov_end_iteration(&cg->solve, plain, cg->solve.rules.weighs ? sqrt(ss) : plain,
                         cg->defers_rz ? KRYLOV_RUNNING : cg_take_rz(cg, rz, false));
}

#endif
