/* The scalar part of BiCGStab. The shadow is the residual at the last start. If that is at right
   angles to its own image v, the next start mixes v into the shadow. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_BICGSTAB_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_BICGSTAB_H

#include "device/solvers/formulas/control.h"

typedef struct bicgstab_state {
    krylov_control solve;
    sinter_c128 rho, alpha, omega, beta;
    double shadow_norm, v_norm;
    double mix;       /* the multiple of v in the next shadow */
    double gain;      /* the most that A M has stretched a direction */
    double least;     /* estimate */
    int early_losses; /* of the shadow, each within two steps of a start, since the last new low */
    int null_steps, wild_steps; /* see bicgstab_judge_progress */
    bool has_mixed_shadow;
} bicgstab_state;

/* Whether the shadow's dot with a vector of this norm is below rounding level. */
SINTER_INLINE bool bicgstab_is_noise(const bicgstab_state *state, sinter_c128 dot, double norm) {
    return sinter_c128_modulus(dot) <= state->solve.rules.epsilon * state->shadow_norm * norm;
}

SINTER_INLINE void bicgstab_start(bicgstab_state *state, sinter_c128 rho, double ss) {
    state->rho = rho;
    state->beta = sinter_c128_make(0, 0);
    state->shadow_norm = sqrt(ss);
    state->has_mixed_shadow = state->mix != 0;
    state->mix = 0;
    state->least = fmin(state->least, state->solve.estimate);
}

/* A new shadow is no cure if it is lost at once, time after time. */
SINTER_INLINE krylov_stop bicgstab_lose_shadow(bicgstab_state *state) {
    enum { EARLY = 2, TRIES = 3 };
    state->early_losses += state->solve.steps < EARLY && !state->solve.rules.is_fixed_count;
    return state->early_losses > 2 * TRIES ? KRYLOV_BREAKDOWN : KRYLOV_RESTART;
}

SINTER_INLINE void bicgstab_take_alpha(bicgstab_state *state, sinter_c128 shadow_v, double vv) {
    krylov_control *solve = &state->solve;
    state->v_norm = sqrt(vv);
    if (krylov_stops_for_units(solve, state->v_norm / state->shadow_norm))
        return;
    if (!krylov_is_finite(vv)) {
        solve->stop = KRYLOV_NOT_FINITE;
    } else if (vv > 0 && !bicgstab_is_noise(state, shadow_v, state->v_norm)) {
        state->alpha = sinter_c128_divide(state->rho, shadow_v);
    } else if (solve->steps == 0 && (vv == 0 || state->has_mixed_shadow)) {
        solve->stop = KRYLOV_BREAKDOWN;
    } else {
        state->mix = solve->steps == 0 ? state->shadow_norm / state->v_norm : 0;
        solve->stop = (int)bicgstab_lose_shadow(state);
    }
}

/* t = 0 is no fault: the half step may have solved the system. */
SINTER_INLINE void bicgstab_take_omega(bicgstab_state *state, sinter_c128 ts, double tt) {
    if (!krylov_is_finite(tt))
        state->solve.stop = KRYLOV_NOT_FINITE;
    state->omega = tt > 0 ? sinter_c128_make(ts.re / tt, ts.im / tt) : sinter_c128_make(0, 0);
}

/* It could go on until it overflowed. The signs are that the residual outgrows every digit of its
   least, or that A M sends p to rounding level. A matrix that is only badly scaled shows them too,
   but its residual keeps finding new lows. */
SINTER_INLINE krylov_stop bicgstab_judge_progress(bicgstab_state *state, double stretch,
                                                  double estimate) {
    enum { WILD_STEPS = 100, NULL_STEPS = 200 };
    const double epsilon = state->solve.rules.epsilon;
    state->gain = fmax(state->gain, stretch);
    state->wild_steps += epsilon * estimate > state->least;
    state->null_steps += stretch <= epsilon * state->gain;
    if (estimate < 0.9 * state->least) {
        state->least = estimate;
        state->wild_steps = state->null_steps = state->early_losses = 0;
    }
    if (state->solve.rules.is_fixed_count)
        return KRYLOV_RUNNING;
    return state->wild_steps >= WILD_STEPS   ? KRYLOV_DIVERGED
           : state->null_steps >= NULL_STEPS ? KRYLOV_STAGNATION
                                             : KRYLOV_RUNNING;
}

SINTER_INLINE void bicgstab_end_iteration(bicgstab_state *state, sinter_c128 rho, double rr,
                                          double pp) {
    const double residual = sqrt(rr);
    state->beta = sinter_c128_mul(sinter_c128_divide(rho, state->rho),
                                  sinter_c128_divide(state->alpha, state->omega));
    state->rho = rho;
    krylov_stop verdict = bicgstab_judge_progress(state, state->v_norm / sqrt(pp),
                                                  residual * state->solve.estimate_unit);
    const bool is_lost = bicgstab_is_noise(state, rho, residual) ||
                         !krylov_is_finite(state->beta.re + state->beta.im);
    if (is_lost && verdict == KRYLOV_RUNNING)
        verdict = bicgstab_lose_shadow(state);
    krylov_end_iteration(&state->solve, residual, residual, verdict);
}

#endif
