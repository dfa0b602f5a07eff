/* The scalar part of Paige and Saunders' MINRES: reflections keep the Lanczos matrix triangular,
   with three entries in a column. All of it is real, since A and M are Hermitian. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_MINRES_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_MINRES_H

#include "device/solvers/formulas/control.h"

typedef struct minres_state {
    krylov_control solve;
    double alpha[2], beta; /* the Lanczos matrix's latest entries; the product writes the former */
    double sign;           /* of M, which is taken as positive */
    double cosine, sine;   /* of the latest reflection */
    double above[2];       /* the next column, one and two rows above its diagonal, so far */
    double left;           /* the residual's norm under M */
    double largest, growth[2]; /* for krylov_condition; the latest growth comes first */
    double condition, reviewed_condition;
    /* The scalars of minres_step. */
    double to_v, to_u, by_u, by_d, by_old_d, length, shrink, pull;
} minres_state;

/* The next Lanczos vector has the norm `beta`. */
SINTER_INLINE void minres_normalize(minres_state *state, double beta) {
    state->beta = beta;
    state->to_v = beta > 0 ? 1 / beta : 0;
    state->to_u = state->sign * state->to_v;
}

SINTER_INLINE void minres_start(minres_state *state, double rz) {
    if (!krylov_is_finite(rz) || rz == 0)
        state->solve.stop = rz == 0 ? KRYLOV_BREAKDOWN : KRYLOV_NOT_FINITE;
    state->sign = rz < 0 ? -1 : 1;
    state->left = sqrt(fabs(rz));
    minres_normalize(state, state->left);
    state->cosine = -1;
    state->reviewed_condition = 0.001 / sqrt(state->solve.rules.epsilon);
    state->beta = state->sine = state->above[0] = state->above[1] = 0;
    state->growth[0] = state->growth[1] = 0;
}

/* `qz` is the next Lanczos vector's square under M. */
SINTER_INLINE void minres_reflect(minres_state *state, double qz) {
    krylov_control *solve = &state->solve;
    const double alpha = state->alpha[0], beta = sqrt(fabs(qz));
    if (krylov_stops_for_units(solve, fabs(alpha) + beta))
        return;
    if (!krylov_is_finite(alpha + beta) || state->sign * qz < 0) {
        solve->stop = krylov_is_finite(alpha + beta) ? KRYLOV_INDEFINITE : KRYLOV_NOT_FINITE;
        return;
    }
    const double near = state->cosine * state->above[0] + state->sine * alpha,
                 far = state->above[1];
    const double top = state->sine * state->above[0] - state->cosine * alpha;
    const double diagonal = sinter_hypot(top, beta);
    const double inherited = near * state->growth[0] + far * state->growth[1];
    const double growth = -(inherited + copysign(1.0, inherited)) / diagonal;
    state->largest = fmax(state->largest, fmax(diagonal, fabs(near)));
    state->condition = krylov_condition(fabs(growth), state->largest, solve->steps);
    if (krylov_meets_null_direction(solve, state->condition))
        return;
    state->growth[1] = state->growth[0];
    state->growth[0] = growth;
    state->above[1] = state->sine * beta;
    state->above[0] = -state->cosine * beta;
    state->cosine = top / diagonal;
    state->sine = beta / diagonal;
    state->by_u = 1 / diagonal;
    state->by_d = -near / diagonal;
    state->by_old_d = -far / diagonal;
    state->length = state->cosine * state->left;
    state->shrink = state->sine * state->sine;
    state->pull = -state->length / diagonal;
    state->left *= state->sine;
    minres_normalize(state, beta);
}

/* The true residual parts from the recurrence by ε times the square of the condition number, and
   the estimate does not show it. So x is checked whenever that number has grown much. */
SINTER_INLINE void minres_end_iteration(minres_state *state, double rr, double ss) {
    const bool is_in_doubt =
        state->condition > 30 * state->reviewed_condition && !state->solve.rules.is_fixed_count;
    if (is_in_doubt)
        state->reviewed_condition = state->condition;
    krylov_end_iteration(&state->solve, sqrt(rr), sqrt(ss),
                         state->beta == 0 ? KRYLOV_CYCLE_END
                         : is_in_doubt    ? KRYLOV_REVIEW
                                          : KRYLOV_RUNNING);
}

#endif
