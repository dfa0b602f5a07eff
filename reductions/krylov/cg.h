/* The scalar part of conjugate gradients. A definite matrix of either sign keeps the signs of
   <p, A p> and <r, M r>. */
#ifndef SINTER_REDUCTIONS_KRYLOV_CG_H
#define SINTER_REDUCTIONS_KRYLOV_CG_H

#include "reductions/krylov/control.h"

SINTER_INLINE bool cg_sign_changed(double before, double now) {
    return (before > 0 && now < 0) || (before < 0 && now > 0);
}

/* With a matrix that is only badly scaled, <r, M r> leaps and comes back within a few iterations.
 */
enum { CG_SUSPICIONS = 50 };

/* Takes the <r, M r> that the next direction is made from. It can grow by no more than the
   condition number, so lasting growth past 1 / epsilon shows a singular matrix. */
SINTER_INLINE krylov_stop cg_take_rz(krylov_control *solve, double rz, bool is_first) {
    cg_state *cg = &solve->cg;
    const double before = cg->rz;
    cg->beta = is_first ? 0 : rz / before;
    cg->rz = rz;
    cg->least_rz = is_first ? fabs(rz) : fmin(cg->least_rz, fabs(rz));
    solve->suspicions = solve->epsilon * fabs(rz) > cg->least_rz ? solve->suspicions + 1 : 0;
    if (!krylov_is_finite(rz))
        return KRYLOV_NOT_FINITE;
    if (cg_sign_changed(before, rz) || solve->suspicions >= CG_SUSPICIONS)
        return KRYLOV_INDEFINITE;
    return rz == 0 ? KRYLOV_BREAKDOWN : KRYLOV_RUNNING;
}

SINTER_INLINE void cg_take_deferred_rz(krylov_control *solve, double rz) {
    solve->stop = (int)cg_take_rz(solve, rz, solve->steps == 0);
}

SINTER_INLINE void cg_start(krylov_control *solve, double rz) {
    solve->cg.alpha = 0;
    krylov_start(solve, solve->cg.defers_rz ? KRYLOV_RUNNING : cg_take_rz(solve, rz, true));
}

SINTER_INLINE void cg_end_iteration(krylov_control *solve, double rr, double rz) {
    cg_state *cg = &solve->cg;
    const double pq = cg->pq[0], alpha = cg->rz / pq;
    const bool indefinite = pq == 0 || cg_sign_changed(cg->last_pq, pq);
    if (indefinite || !krylov_is_finite(pq) || !krylov_is_finite(alpha)) {
        cg->alpha = 0; /* x keeps its last good value */
        solve->stop = indefinite ? KRYLOV_INDEFINITE : KRYLOV_NOT_FINITE;
        return;
    }
    cg->last_pq = pq;
    cg->alpha = alpha;
    krylov_end_iteration(solve, sqrt(rr),
                         cg->defers_rz ? KRYLOV_RUNNING : cg_take_rz(solve, rz, false));
}

#endif
