/* BiCGStab, preconditioned on the right:
     p = r + beta p;  v = A M p;  alpha = rho / <shadow, v>
     s = r - alpha v; t = A M s;  omega = <t,s> / N(t)
     x += alpha M p + omega M s;  r = s - omega t;  p -= omega v;  rho = <shadow, r>
   s lives in r, and t in q. */
#include "host/solvers/krylov.h"

enum { P, V, SHADOW, MP, MS };

static bool is_preconditioned(const krylov *solver) {
    return solver->setup.preconditioner != SINTER_PRECONDITIONER_NONE;
}

static sinter_status prepare(krylov *solver) {
    solver->first_state.bicgstab.least_residual = HUGE_VAL;
    for (int v = P; v <= (is_preconditioned(solver) ? MS : SHADOW); ++v)
        TRY(krylov_take_vector(solver, &solver->own[v]));
    return SINTER_OK;
}

static sinter_status start(const krylov *solver) {
    return krylov_run(solver, &functor_bicgstab_start, NULL,
                      VECTORS(&solver->r, &solver->own[SHADOW], &solver->own[P]));
}

static sinter_scalar scalar_at(const krylov *solver, const sinter_c128 *value) {
    const double *parts = (const double *)value;
    return krylov_is_complex(solver) ? sinter_complex_at(parts) : sinter_real_at(parts);
}

static sinter_status iterate(const krylov *solver) {
    const bicgstab_state *state = &solver->control->bicgstab;
    const sinter_scalar alpha = scalar_at(solver, &state->alpha),
                        omega = scalar_at(solver, &state->omega);
    const sinter_tensor *r = &solver->r, *t = &solver->q, *p = &solver->own[P],
                        *v = &solver->own[V];
    const sinter_tensor *shadow = &solver->own[SHADOW], *mp = p, *ms = r;
    TRY(krylov_run(solver, &functor_axpby, SCALARS(sinter_real(1), scalar_at(solver, &state->beta)),
                   VECTORS(r, p)));
    TRY(krylov_precondition(solver, &mp, &solver->own[MP]));
    TRY(krylov_multiply(solver, mp, v, NULL));
    TRY(krylov_run(solver, &functor_bicgstab_alpha, NULL, VECTORS(shadow, v)));

    TRY(krylov_run(solver, &functor_axpy, SCALARS(sinter_neg(alpha)), VECTORS(v, r)));
    TRY(krylov_precondition(solver, &ms, &solver->own[MS]));
    TRY(krylov_multiply(solver, ms, t, NULL));
    TRY(krylov_run(solver, &functor_bicgstab_omega, NULL, VECTORS(t, r)));

    return krylov_run(solver,
                      is_preconditioned(solver) ? &functor_pbicgstab_step : &functor_bicgstab_step,
                      SCALARS(alpha, omega), VECTORS(shadow, v, t, &solver->x, r, p, mp, ms));
}

const krylov_method bicgstab_method = {.prepare = prepare, .start = start, .iterate = iterate};
