/* The scalar part of BiCGStab. The shadow is the residual at the last start. */
#ifndef SINTER_REDUCTIONS_KRYLOV_BICGSTAB_H
#define SINTER_REDUCTIONS_KRYLOV_BICGSTAB_H

#include "reductions/krylov/control.h"

/* Whether the shadow's dot with a vector of this norm is below rounding level. */
SINTER_INLINE bool bicgstab_is_noise(const krylov_control *solve, sinter_c128 dot, double norm) {
    return sinter_c128_modulus(dot) <= solve->epsilon * solve->bicgstab.shadow_norm * norm;
}

SINTER_INLINE void bicgstab_start(krylov_control *solve, double rr) {
    bicgstab_state *state = &solve->bicgstab;
    state->rho = sinter_c128_make(rr, 0);
    state->beta = sinter_c128_make(0, 0);
    state->shadow_norm = solve->true_residual;
    krylov_start(solve, krylov_is_finite(rr) ? KRYLOV_RUNNING : KRYLOV_NOT_FINITE);
}

SINTER_INLINE void bicgstab_take_alpha(krylov_control *solve, sinter_c128 shadow_v, double vv) {
    solve->bicgstab.v_norm = sqrt(vv);
    if (!krylov_is_finite(vv))
        solve->stop = KRYLOV_NOT_FINITE;
    else if (bicgstab_is_noise(solve, shadow_v, sqrt(vv)))
        solve->stop = solve->steps == 0 ? KRYLOV_BREAKDOWN : KRYLOV_RESTART;
    else
        solve->bicgstab.alpha = sinter_c128_divide(solve->bicgstab.rho, shadow_v);
}

/* t = 0 is no fault: the half step may have solved the system. */
SINTER_INLINE void bicgstab_take_omega(krylov_control *solve, sinter_c128 ts, double tt) {
    if (!krylov_is_finite(tt))
        solve->stop = KRYLOV_NOT_FINITE;
    solve->bicgstab.omega =
        tt > 0 ? sinter_c128_make(ts.re / tt, ts.im / tt) : sinter_c128_make(0, 0);
}

/* On a singular matrix it could go on until it overflowed. The signs are that A M sends p to
   rounding level, or that the residual outgrows every digit of its least. A matrix that is only
   badly scaled shows them too, but its residual keeps finding new lows. */
SINTER_INLINE bool bicgstab_looks_singular(krylov_control *solve, double stretch, double residual) {
    enum { SUSPICIONS = 200 };
    bicgstab_state *state = &solve->bicgstab;
    state->gain = fmax(state->gain, stretch);
    solve->suspicions += stretch <= solve->epsilon * state->gain ||
                         solve->epsilon * residual > state->least_residual;
    if (residual < 0.9 * state->least_residual) {
        state->least_residual = residual;
        solve->suspicions = 0;
    }
    return solve->suspicions >= SUSPICIONS;
}

SINTER_INLINE void bicgstab_end_iteration(krylov_control *solve, sinter_c128 rho, double rr,
                                          double pp) {
    bicgstab_state *state = &solve->bicgstab;
    const double residual = sqrt(rr);
    state->beta = sinter_c128_mul(sinter_c128_divide(rho, state->rho),
                                  sinter_c128_divide(state->alpha, state->omega));
    state->rho = rho;
    const bool is_lost = bicgstab_is_noise(solve, rho, residual) ||
                         !krylov_is_finite(state->beta.re + state->beta.im);
    const bool is_singular = bicgstab_looks_singular(solve, state->v_norm / sqrt(pp), residual);
    krylov_end_iteration(solve, residual,
                         is_singular ? KRYLOV_STAGNATION
                         : is_lost   ? KRYLOV_RESTART
                                     : KRYLOV_RUNNING);
}

#endif
