/* The scalar part of GMRES: a least-squares problem, which Givens rotations keep triangular. It is
   complex for every type.

   Each vector goes through classical Gram-Schmidt twice, but its second time is delayed by a step,
   after Bielich and others. So u has lost the basis V only once when the operator makes w of it.
   One reduction then gives c = V* u and s = V* w, and one update makes v = (u - V c) / alpha,  the
   next basis vector, and u = gain (w - V s - along v). A column of the Hessenberg matrix is thus
   opened in one step, and closed in the next. If closing it is likely to end the cycle, that step
   rests: it takes no product, and changes no vector.

   The columns are those of the u / alpha, and not of the v. That needs no correction along the way,
   only one of the solution at the end, and suits a preconditioner that varies. */
#ifndef SINTER_DEVICE_SOLVERS_FORMULAS_GMRES_H
#define SINTER_DEVICE_SOLVERS_FORMULAS_GMRES_H

#include "device/solvers/formulas/control.h"
#include "device/solvers/formulas/plan.h"

typedef struct gmres_rotation {
    sinter_c128 sine;
    double cosine;
} gmres_rotation;

/* What the least-squares problem has in each row, besides its triangle. */
typedef struct gmres_row {
    gmres_rotation turn; /* of this row and the next */
    sinter_c128 rhs, inverse_diagonal;
    sinter_c128 growth; /* the y of krylov_condition */
    sinter_c128 open;   /* its entry in the column that has yet to be closed */
} gmres_row;

typedef struct gmres_state {
    krylov_control solve;
    int restart, parts;       /* the latter counts the doubles in a dot, and in an entry of `y` */
    int live;                 /* the basis vectors so far */
    int sound;                /* the first columns, which are well short of singular */
    int used;                 /* the entries of `y` */
    int rests, keeps_vectors; /* the skip flags of the product and of the update */
    double gain;              /* what r was multiplied by */
    double unit;              /* turns the next dots with u into entries of the open column */
    double largest;           /* entry of any Hessenberg matrix so far */
    arnoldi_numbers *numbers;
    gmres_row *rows;
    sinter_c128 *triangle;        /* above the diagonal, as rotated; columns are packed */
    sinter_c128 *leanings;        /* likewise packed: c / alpha, and 1 / alpha on the diagonal */
    double *y;                    /* the step, in multiples of the basis or of the images */
    char *images;                 /* what M made of each u, or NULL */
    int64_t pitch;                /* of those, in bytes */
    vector_address z, image_slot; /* the next goes from there to there */
} gmres_state;

SINTER_INLINE sinter_c128 gmres_scaled(double factor, sinter_c128 value) {
    return sinter_c128_make(factor * value.re, factor * value.im);
}

SINTER_INLINE double gmres_add_square(double sum, sinter_c128 value) {
    return sum + (value.re * value.re + value.im * value.im);
}

SINTER_INLINE sinter_c128 *gmres_column(sinter_c128 *packed, int j) {
    return packed + j * (j + 1) / 2;
}

SINTER_INLINE sinter_c128 gmres_dot(const gmres_state *state, int index, int with) {
    return arnoldi_dot(state->numbers, state->parts, index, with);
}

/* The power of two that brings a vector of about this squared norm near 1. It rounds nothing. */
SINTER_INLINE double gmres_gain_for(const krylov_control *solve, double square) {
    const int exponent = square > 0 && krylov_is_finite(square) ? ilogb(square) / 2 : 0;
    const int limit = krylov_is_single(solve) ? FLT_MAX_EXP - 2 : DBL_MAX_EXP;
    return ldexp(1.0, exponent > limit ? -limit : exponent < -limit ? limit : -exponent);
}

/* r is about to become the first u. */
SINTER_INLINE void gmres_start(gmres_state *state, double rr) {
    state->gain = gmres_gain_for(&state->solve, rr);
    state->live = state->sound = state->rests = 0;
    state->image_slot.data = state->images;
}

/* What a rotation leaves below, of two entries of a column. */
SINTER_INLINE sinter_c128 gmres_turn_down(gmres_rotation turn, sinter_c128 top, sinter_c128 next) {
    return sinter_c128_mad(sinter_c128_neg(sinter_c128_conjugate(turn.sine)), top,
                           gmres_scaled(turn.cosine, next));
}

/* Completes column j and applies the earlier rotations. Returns its diagonal entry so far.
 *inherited is that column's dot with `growth`. */
SINTER_INLINE sinter_c128 gmres_rotate_column(gmres_state *state, int j, sinter_c128 *inherited) {
    const gmres_row *__restrict rows = state->rows;
    const arnoldi_numbers *__restrict numbers = state->numbers;
    sinter_c128 *__restrict column = gmres_column(state->triangle, j);
    const int parts = state->parts;
    const double unit = state->unit;
    sinter_c128 top = sinter_c128_add(
                    rows->open,
                    gmres_scaled(unit, arnoldi_dot(numbers, parts, ARNOLDI_BASIS, ARNOLDI_U))),
                dot = {0, 0};
    double largest = state->largest;
    for (int i = 0; i < j; ++i) {
        const gmres_rotation turn = rows[i].turn;
        const sinter_c128 next = sinter_c128_add(
            rows[i + 1].open,
            gmres_scaled(unit, arnoldi_dot(numbers, parts, ARNOLDI_BASIS + i + 1, ARNOLDI_U)));
        const sinter_c128 entry = sinter_c128_mad(turn.sine, next, gmres_scaled(turn.cosine, top));
        top = gmres_turn_down(turn, top, next);
        dot = sinter_c128_mad(sinter_c128_conjugate(entry), rows[i].growth, dot);
        column[i] = entry;
        largest = fmax(largest, fabs(entry.re) + fabs(entry.im));
    }
    state->largest = largest;
    *inherited = dot;
    return top;
}

SINTER_INLINE sinter_c128 gmres_phase(sinter_c128 value, double modulus) {
    return modulus > 0 ? sinter_c128_make(value.re / modulus, value.im / modulus)
                       : sinter_c128_make(1, 0);
}

/* The basis `is_spent` if u was mostly rounding that lay within it. */
SINTER_INLINE void gmres_close_column(gmres_state *state, double alpha, bool is_spent) {
    krylov_control *solve = &state->solve;
    const int j = solve->steps;
    gmres_row *row = state->rows + j;
    sinter_c128 inherited;
    const sinter_c128 top = gmres_rotate_column(state, j, &inherited), before = row->rhs;
    const double below = alpha * state->unit, size = sinter_c128_modulus(top),
                 diagonal = sinter_hypot(size, below);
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
    row->turn = turn;
    row->inverse_diagonal = gmres_scaled(1 / diagonal, sinter_c128_conjugate(phase));
    row->growth =
        gmres_scaled(-growth, sinter_c128_mul(phase, gmres_phase(inherited, inherited_size)));
    row->rhs = gmres_scaled(turn.cosine, before);
    row[1].rhs = left;
    const double residual = sinter_c128_modulus(left);
    krylov_end_iteration(solve, residual, residual,
                         j + 1 == state->restart || is_spent ? KRYLOV_CYCLE_END : KRYLOV_RUNNING);
}

/* Whether the iteration will stop at a column whose rotated end has these squares. A wrong guess
   changes no result. */
SINTER_INLINE bool gmres_foresees_a_stop(const gmres_state *state, sinter_c128 rhs, double top,
                                         double below) {
    const krylov_control *solve = &state->solve;
    const int64_t iterations = solve->found.iterations + 1;
    const double before = gmres_add_square(0, gmres_scaled(solve->estimate_unit, rhs));
    return solve->steps + 1 == state->restart || iterations >= solve->rules.max_iterations ||
           iterations >= solve->rules.pause_at ||
           before * below <= solve->target * solve->target * (top + below);
}

/* Pythagoras tells how much of w will be left, to half the digits. */
SINTER_INLINE void gmres_open_column(gmres_state *state, double alpha) {
    const int j = state->live, parts = state->parts;
    const double to_basis = 1 / alpha, ww = gmres_dot(state, ARNOLDI_W, ARNOLDI_W).re,
                 noise = 16 * state->solve.rules.epsilon * ww;
    if (j == 0 && krylov_stops_for_units(&state->solve, sqrt(ww) * to_basis))
        return;
    gmres_row *__restrict rows = state->rows;
    arnoldi_numbers *__restrict numbers = state->numbers;
    sinter_c128 *__restrict leaning = gmres_column(state->leanings, j);
    sinter_c128 along = arnoldi_dot(numbers, parts, ARNOLDI_U, ARNOLDI_W), top = {0, 0};
    gmres_rotation turn = {{0, 0}, 1};
    double taken = 0;
    for (int i = 0; i < j; ++i) {
        const sinter_c128 c = arnoldi_dot(numbers, parts, ARNOLDI_BASIS + i, ARNOLDI_U),
                          s = arnoldi_dot(numbers, parts, ARNOLDI_BASIS + i, ARNOLDI_W);
        along = sinter_c128_mad(sinter_c128_neg(sinter_c128_conjugate(c)), s, along);
        taken = gmres_add_square(taken, s);
        top = gmres_turn_down(turn, top, s);
        turn = rows[i].turn;
        rows[i].open = gmres_scaled(to_basis, s);
        leaning[i] = gmres_scaled(to_basis, c);
    }
    along = gmres_scaled(to_basis, along);
    rows[j].open = gmres_scaled(to_basis, along);
    leaning[j] = sinter_c128_make(to_basis, 0);
    if (j == 0)
        rows->rhs = sinter_c128_make(alpha / state->gain, 0);
    const sinter_c128 rhs = rows[j].rhs;
    const double left = ww - gmres_add_square(taken, along),
                 gain = gmres_gain_for(&state->solve, fmax(left, noise));
    const arnoldi_numbers next = {j, to_basis, gain, along};
    *numbers = next;
    state->unit = to_basis / gain;
    state->live = j + 1;
    state->image_slot.data = state->images ? state->images + (j + 1) * state->pitch : NULL;
    state->keeps_vectors = false;
    state->rests =
        gmres_foresees_a_stop(state, rhs, gmres_add_square(0, gmres_turn_down(turn, top, along)),
                              fmax(left - noise, 0.0));
}

/* The one reduction of a step has come. */
SINTER_INLINE void gmres_take_dots(gmres_state *state) {
    const bool has_rested = state->rests;
    const double uu = gmres_dot(state, ARNOLDI_U, ARNOLDI_U).re;
    double within = 0;
    for (int i = 0; i < state->live; ++i)
        within = gmres_add_square(within, gmres_dot(state, ARNOLDI_BASIS + i, ARNOLDI_U));
    const double alpha = within > uu ? 0 : sqrt(uu - within);
    state->rests = state->keeps_vectors = true;
    if (state->solve.steps < state->live)
        gmres_close_column(state, alpha, 16 * alpha * alpha < uu);
    if (!state->solve.stop && has_rested)
        state->rests = false;
    else if (!state->solve.stop)
        gmres_open_column(state, alpha);
    /* The columns on the way to a null direction would only make x grow. */
    state->used = state->solve.met_null_direction ? state->sound : state->solve.steps;
}

#ifdef SINTER_DEVICE_CODE
#define gmres_await_lanes() __syncthreads()
#else
#define gmres_await_lanes() ((void)0)
#endif

/* Finds y, once the iteration has stopped, and leaves it free to go on. No column is open then, so
   that is its scratch. A GPU's block shares the work among its `lanes`. */
SINTER_INLINE void gmres_find_step(const gmres_state *state, int lane, int lanes) {
    const int count = state->used;
    gmres_row *rows = state->rows;
    for (int i = lane; i < count; i += lanes)
        rows[i].open = rows[i].rhs;
    for (int j = count - 1; j > 0; --j) {
        gmres_await_lanes();
        const sinter_c128 *column = gmres_column(state->triangle, j);
        const sinter_c128 own =
            sinter_c128_neg(sinter_c128_mul(rows[j].inverse_diagonal, rows[j].open));
        for (int i = lane; i < j; i += lanes)
            rows[i].open = sinter_c128_mad(column[i], own, rows[i].open);
    }
    gmres_await_lanes();
    for (int i = lane; i < count; i += lanes)
        rows[i].open = sinter_c128_mul(rows[i].inverse_diagonal, rows[i].open);
    gmres_await_lanes();
    for (int i = lane; i < count; i += lanes) {
        sinter_c128 y = state->images
                            ? gmres_scaled(gmres_column(state->leanings, i)[i].re, rows[i].open)
                            : rows[i].open;
        for (int j = state->images ? count : i + 1; j < count; ++j)
            y = sinter_c128_mad(gmres_column(state->leanings, j)[i], rows[j].open, y);
        state->y[i * state->parts] = y.re;
        if (state->parts == 2)
            state->y[2 * i + 1] = y.im;
    }
}

#ifndef SINTER_DEVICE_CODE
/* All that follows the reduction, on one thread. */
SINTER_INLINE void gmres_advance(gmres_state *state) {
    gmres_take_dots(state);
    if (state->solve.stop)
        gmres_find_step(state, 0, 1);
}
#endif

#endif
