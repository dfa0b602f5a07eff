/* The scalar part of Ghysels and Vanroose's pipelined CG, in the state of plain CG. <p, A p> comes
   from a recurrence, which rounding can lead astray. So whatever looks wrong only ends the cycle,
   and the fresh products of the next start decide. */
#ifndef SINTER_REDUCTIONS_KRYLOV_PIPELINED_CG_H
#define SINTER_REDUCTIONS_KRYLOV_PIPELINED_CG_H

#include "reductions/krylov/cg.h"

SINTER_INLINE bool pipelined_looks_indefinite(const cg_state *cg, double pq) {
    return pq == 0 || cg_sign_changed(cg->last_pq, pq);
}

/* Takes the <p, A p> of the next step. */
SINTER_INLINE krylov_stop pipelined_take_pq(cg_state *cg, double pq) {
    if (pipelined_looks_indefinite(cg, pq))
        return KRYLOV_INDEFINITE;
    cg->last_pq = pq;
    cg->alpha = cg->rz / pq;
    return krylov_is_finite(pq) && krylov_is_finite(cg->alpha) ? KRYLOV_RUNNING : KRYLOV_NOT_FINITE;
}

/* After a cycle, cg.pq has been computed afresh for the direction that was not taken. */
SINTER_INLINE void pipelined_start(krylov_control *solve, double ru, double wu) {
    cg_state *cg = &solve->cg;
    if (solve->stop == KRYLOV_CYCLE_END && pipelined_looks_indefinite(cg, cg->pq[0]))
        solve->stop = KRYLOV_INDEFINITE;
    const krylov_stop verdict = cg_take_rz(solve, ru, true);
    krylov_start(solve, verdict == KRYLOV_RUNNING ? pipelined_take_pq(cg, wu) : verdict);
}

/* `ps` measures the <p, A p> that the step has just used. Once they differ by a hundredth, going on
   gains less than a restart does. */
SINTER_INLINE krylov_stop pipelined_plan_step(krylov_control *solve, double ru, double wu,
                                              double ps) {
    cg_state *cg = &solve->cg;
    if (!(fabs(ps - cg->last_pq) <= 0.01 * fabs(cg->last_pq)) || ru == 0 ||
        cg_sign_changed(cg->rz, ru))
        return KRYLOV_CYCLE_END;
    const krylov_stop verdict = cg_take_rz(solve, ru, false);
    if (verdict != KRYLOV_RUNNING)
        return verdict;
    return pipelined_take_pq(cg, wu - cg->beta * ru / cg->alpha) == KRYLOV_RUNNING
               ? KRYLOV_RUNNING
               : KRYLOV_CYCLE_END;
}

SINTER_INLINE void pipelined_end_iteration(krylov_control *solve, double rr, double ru, double wu,
                                           double ps) {
    krylov_end_iteration(solve, sqrt(rr), pipelined_plan_step(solve, ru, wu, ps));
}

#endif
