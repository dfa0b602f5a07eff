/* The scalar part of GMRES: a least-squares problem, which Givens rotations keep triangular. It is
   complex for every type. */
#ifndef SINTER_REDUCTIONS_KRYLOV_GMRES_H
#define SINTER_REDUCTIONS_KRYLOV_GMRES_H

#include "reductions/krylov/control.h"

typedef struct gmres_rotation {
    sinter_c128 sine;
    double cosine;
} gmres_rotation;

SINTER_INLINE sinter_c128 gmres_scaled(double factor, sinter_c128 value) {
    return sinter_c128_make(factor * value.re, factor * value.im);
}

SINTER_INLINE sinter_c128 *gmres_column(const gmres_state *state, int j) {
    return state->triangle + j * (j + 1) / 2;
}

/* What both passes of Gram-Schmidt took off along basis vector i. */
SINTER_INLINE sinter_c128 gmres_projection(const gmres_state *state, int i) {
    const double *first = state->dots[0] + i * state->parts,
                 *second = state->dots[1] + i * state->parts;
    return sinter_c128_make(first[0] + second[0], state->parts == 2 ? first[1] + second[1] : 0);
}

SINTER_INLINE void gmres_start(krylov_control *solve) {
    gmres_state *state = &solve->gmres;
    state->rhs[0] = sinter_c128_make(solve->true_residual, 0);
    state->scale = 1 / solve->true_residual;
    state->slot.data = state->basis;
    state->live = 1;
    state->largest = 0;
    krylov_start(solve, KRYLOV_RUNNING);
}

/* Applies the earlier rotations to column j, and returns its diagonal entry so far. */
SINTER_INLINE sinter_c128 gmres_rotate_column(gmres_state *shared, int j) {
    const gmres_state state = *shared;
    sinter_c128 *column = gmres_column(&state, j), top = gmres_projection(&state, 0);
    double largest = state.largest;
    for (int i = 0; i < j; ++i) {
        const gmres_rotation turn = state.rotations[i];
        const sinter_c128 next = gmres_projection(&state, i + 1);
        const sinter_c128 entry = sinter_c128_mad(turn.sine, next, gmres_scaled(turn.cosine, top));
        top = sinter_c128_mad(sinter_c128_neg(sinter_c128_conjugate(turn.sine)), top,
                              gmres_scaled(turn.cosine, next));
        column[i] = entry;
        largest = fmax(largest, fabs(entry.re) + fabs(entry.im));
    }
    shared->largest = largest;
    return top;
}

SINTER_INLINE void gmres_end_iteration(krylov_control *solve, double ww) {
    gmres_state *state = &solve->gmres;
    const int j = solve->steps;
    const sinter_c128 top = gmres_rotate_column(state, j), before = state->rhs[j];
    const double below = sqrt(ww), size = sinter_c128_modulus(top),
                 diagonal = sinter_hypot(size, below);
    if (!krylov_is_finite(diagonal)) {
        solve->stop = KRYLOV_NOT_FINITE;
        return;
    }
    if (diagonal <= solve->epsilon * state->largest) { /* A is singular on this basis */
        solve->stop = j == 0 ? KRYLOV_BREAKDOWN : KRYLOV_CYCLE_END;
        return;
    }
    const sinter_c128 phase =
        size > 0 ? sinter_c128_make(top.re / size, top.im / size) : sinter_c128_make(1, 0);
    const gmres_rotation turn = {gmres_scaled(below / diagonal, phase), size / diagonal};
    const sinter_c128 left =
        sinter_c128_neg(sinter_c128_mul(sinter_c128_conjugate(turn.sine), before));
    state->rotations[j] = turn;
    gmres_column(state, j)[j] = gmres_scaled(diagonal, phase);
    state->rhs[j] = gmres_scaled(turn.cosine, before);
    state->rhs[j + 1] = left;
    state->largest = fmax(state->largest, diagonal);
    state->scale = 1 / below;
    state->slot.data = state->basis + (j + 1) * state->pitch;
    state->live = j + 2;
    krylov_end_iteration(solve, sinter_c128_modulus(left),
                         j + 1 == state->restart ? KRYLOV_CYCLE_END : KRYLOV_RUNNING);
}

/* Solves the triangle for y, the step in the basis. */
SINTER_INLINE void gmres_end_cycle(krylov_control *solve) {
    const gmres_state state = solve->gmres;
    const int count = solve->gmres.live = solve->steps;
    for (int i = count - 1; i >= 0; --i) {
        sinter_c128 rest = state.rhs[i];
        for (int j = count - 1; j > i; --j)
            rest = sinter_c128_mad(sinter_c128_neg(gmres_column(&state, j)[i]), state.rhs[j], rest);
        const sinter_c128 y = state.rhs[i] = sinter_c128_divide(rest, gmres_column(&state, i)[i]);
        state.y[i * state.parts] = y.re;
        if (state.parts == 2)
            state.y[2 * i + 1] = y.im;
    }
}

#endif
