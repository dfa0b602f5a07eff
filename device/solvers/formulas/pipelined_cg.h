/* The scalar part of Ghysels and Vanroose's pipelined CG. <p, A p> comes from a recurrence, which
   rounding can lead astray. So whatever looks wrong only ends the cycle, and new products decide.
 */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_PIPELINED_CG_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_PIPELINED_CG_H

#include "device/solvers/formulas/cg.h"

typedef struct pipelined_state {
    cg_state cg;
    double alpha;
    int skips_trial; /* else cg.pq is computed afresh for the direction that was not taken */
} pipelined_state;

/* Takes the <p, A p> of the next step. */
SINTER_INLINE krylov_stop pipelined_take_pq(pipelined_state *state, double pq) {
    if (cg_looks_indefinite(&state->cg, pq))
        return KRYLOV_INDEFINITE;
    state->cg.last_pq = pq;
    state->alpha = state->cg.rz / pq;
    return krylov_is_finite(pq) && krylov_is_finite(state->alpha) ? KRYLOV_RUNNING
                                                                  : KRYLOV_NOT_FINITE;
}

SINTER_INLINE void pipelined_start(pipelined_state *state, double ru, double wu) {
    cg_state *cg = &state->cg;
    const krylov_stop verdict = !state->skips_trial && cg_looks_indefinite(cg, cg->pq[0])
                                    ? KRYLOV_INDEFINITE
                                    : cg_take_rz(cg, ru, true);
    cg->solve.stop = (int)(verdict == KRYLOV_RUNNING ? pipelined_take_pq(state, wu) : verdict);
    state->skips_trial = true;
    krylov_stops_for_units(&cg->solve, fabs(wu / ru));
}

/* `ps` measures the <p, A p> that the step has just used. Once they differ by a hundredth, going on
   gains less than a restart does. After a sudden fall, the recurrences hold only their rounding. */
SINTER_INLINE krylov_stop pipelined_plan_step(pipelined_state *state, double ru, double wu,
                                              double ps) {
    cg_state *cg = &state->cg;
    if (!(fabs(ps - cg->last_pq) <= 0.01 * fabs(cg->last_pq)) ||
        fabs(ru) <= cg->solve.rules.epsilon * fabs(cg->rz) || krylov_sign_changed(cg->rz, ru))
        return KRYLOV_CYCLE_END;
    const krylov_stop verdict = cg_take_rz(cg, ru, false);
    if (verdict != KRYLOV_RUNNING)
        return verdict;
    return pipelined_take_pq(state, wu - cg->beta * ru / state->alpha) == KRYLOV_RUNNING
               ? KRYLOV_RUNNING
               : KRYLOV_CYCLE_END;
}

SINTER_INLINE void pipelined_end_iteration(pipelined_state *state, double rr, double ss, double ru,
                                           double wu, double ps) {
    krylov_control *solve = &state->cg.solve;
    krylov_end_iteration(solve, sqrt(rr), sqrt(ss), pipelined_plan_step(state, ru, wu, ps));
    state->skips_trial = solve->stop != KRYLOV_CYCLE_END;
}

#endif
