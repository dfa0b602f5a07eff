/* The scalar part of GMRES: a least-squares problem, which Givens rotations keep triangular. It is
   complex for every type. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_GMRES_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_GMRES_H

#include "device/solvers/formulas/control.h"

typedef struct gmres_rotation {
    sinter_c128 sine;
    double cosine;
} gmres_rotation;

typedef struct gmres_state {
    krylov_control solve;
    int restart, parts; /* the latter counts the doubles in an entry of `dots` and `y` */
    int live;           /* the basis vectors that block calls take */
    int sound;          /* the first columns, which are well short of singular */
    double scale;       /* turns r into the next basis vector */
    double largest;     /* entry of any Hessenberg matrix so far */
    double *dots[2], *y;
    gmres_rotation *rotations;
    sinter_c128 *triangle, *rhs; /* the rotated least-squares problem; columns are packed */
    sinter_c128 *growth;         /* the y of krylov_condition */
    char *basis, *images;        /* the latter are what M made of the former, in flexible GMRES */
    int64_t pitch;               /* of both, in bytes */
    vector_address r, z, basis_slot, image_slot; /* the next of each goes from there to there */
} gmres_state;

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

/* r, whose norm is given, will be basis vector j. */
SINTER_INLINE void gmres_extend(gmres_state *state, int j, double norm) {
    state->scale = 1 / norm;
    state->basis_slot.data = state->basis + j * state->pitch;
    state->image_slot.data = state->images + j * state->pitch;
    state->live = j + 1;
}

SINTER_INLINE void gmres_start(gmres_state *state, double rr) {
    state->rhs[0] = sinter_c128_make(sqrt(rr), 0);
    state->sound = 0;
    gmres_extend(state, 0, sqrt(rr));
}

/* Applies the earlier rotations to column j, and returns its diagonal entry so far. *inherited is
   that column's dot with `growth`. */
SINTER_INLINE sinter_c128 gmres_rotate_column(gmres_state *shared, int j, sinter_c128 *inherited) {
    const gmres_state state = *shared;
    sinter_c128 *column = gmres_column(&state, j), top = gmres_projection(&state, 0), dot = {0, 0};
    double largest = state.largest;
    for (int i = 0; i < j; ++i) {
        const gmres_rotation turn = state.rotations[i];
        const sinter_c128 next = gmres_projection(&state, i + 1);
        const sinter_c128 entry = sinter_c128_mad(turn.sine, next, gmres_scaled(turn.cosine, top));
        top = sinter_c128_mad(sinter_c128_neg(sinter_c128_conjugate(turn.sine)), top,
                              gmres_scaled(turn.cosine, next));
        dot = sinter_c128_mad(sinter_c128_conjugate(entry), state.growth[i], dot);
        column[i] = entry;
        largest = fmax(largest, fabs(entry.re) + fabs(entry.im));
    }
    shared->largest = largest;
    *inherited = dot;
    return top;
}

SINTER_INLINE sinter_c128 gmres_phase(sinter_c128 value, double modulus) {
    return modulus > 0 ? sinter_c128_make(value.re / modulus, value.im / modulus)
                       : sinter_c128_make(1, 0);
}

SINTER_INLINE void gmres_end_iteration(gmres_state *state, double ww) {
    krylov_control *solve = &state->solve;
    const int j = solve->steps;
    sinter_c128 inherited;
    const sinter_c128 top = gmres_rotate_column(state, j, &inherited), before = state->rhs[j];
    const double below = sqrt(ww), size = sinter_c128_modulus(top),
                 diagonal = sinter_hypot(size, below);
    if (krylov_stops_for_units(solve, diagonal))
        return;
    if (!krylov_is_finite(diagonal)) {
        solve->stop = KRYLOV_NOT_FINITE;
        return;
    }
    const double inherited_size = sinter_c128_modulus(inherited);
    const double growth = (1 + inherited_size) / diagonal;
    state->largest = fmax(state->largest, diagonal);
    const double condition = krylov_condition(growth, state->largest, j);
    if (krylov_meets_null_direction(solve, condition))
        return;
    if (state->sound == j && sqrt(solve->rules.epsilon) * condition < 100)
        ++state->sound;
    const sinter_c128 phase = gmres_phase(top, size);
    const gmres_rotation turn = {gmres_scaled(below / diagonal, phase), size / diagonal};
    const sinter_c128 left =
        sinter_c128_neg(sinter_c128_mul(sinter_c128_conjugate(turn.sine), before));
    state->rotations[j] = turn;
    gmres_column(state, j)[j] = gmres_scaled(diagonal, phase);
    state->growth[j] =
        gmres_scaled(-growth, sinter_c128_mul(phase, gmres_phase(inherited, inherited_size)));
    state->rhs[j] = gmres_scaled(turn.cosine, before);
    state->rhs[j + 1] = left;
    gmres_extend(state, j + 1, below);
    const double residual = sinter_c128_modulus(left);
    krylov_end_iteration(solve, residual, residual,
                         j + 1 == state->restart ? KRYLOV_CYCLE_END : KRYLOV_RUNNING);
}

/* Solves the triangle for y, the step in the basis. The columns on the way to a null direction
   would only make x grow. */
SINTER_INLINE void gmres_end_cycle(gmres_state *shared) {
    const gmres_state state = *shared;
    const int count = shared->live =
        state.solve.met_null_direction ? state.sound : state.solve.steps;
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
