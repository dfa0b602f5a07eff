/* BiCGStab, preconditioned on the right:
     p = r + beta p;  v = A M p;  alpha = rho / <shadow, v>
     s = r - alpha v; t = A M s;  omega = <t,s> / N(t)
     x += alpha M p + omega M s;  r = s - omega t;  p -= omega v;  rho = <shadow, r>
   s lives in r, and t in q. */
#include "device/solvers/formulas/bicgstab.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/bicgstab.def"

STATE_FITS_A_STORE(bicgstab_state);

enum { P, V, SHADOW, MP, MS, VECTOR_COUNT };

typedef struct bicgstab {
    krylov base;
    sinter_tensor own[VECTOR_COUNT];
} bicgstab;

static sinter_status prepare(krylov *method) {
    ((bicgstab_state *)method->first_state)->least = HUGE_VAL;
    for (int v = 0; v < (method->m->is_identity ? MP : VECTOR_COUNT); ++v)
        TRY(pool_take_vector(method->memory, &((bicgstab *)method)->own[v]));
    return SINTER_OK;
}

static sinter_status start(const krylov *method) {
    const sinter_tensor *own = ((const bicgstab *)method)->own;
    const bicgstab_state *state = method->state;
    return step(method->run, &functor_bicgstab_start, SCALARS(sinter_real_at(&state->mix)),
                VECTORS(method->r, &own[V], &own[SHADOW], &own[P]));
}

static sinter_scalar scalar_at(const krylov *method, const sinter_c128 *value) {
    const double *parts = (const double *)value;
    return dtype_is_complex(method->x->dtype) ? sinter_complex_at(parts) : sinter_real_at(parts);
}

static sinter_status iterate(const krylov *method) {
    const bicgstab_state *state = method->state;
    const sinter_scalar alpha = scalar_at(method, &state->alpha),
                        omega = scalar_at(method, &state->omega);
    const sinter_tensor *own = ((const bicgstab *)method)->own;
    const sinter_tensor *r = method->r, *t = method->q, *p = &own[P], *v = &own[V];
    const sinter_tensor *shadow = &own[SHADOW], *mp = p, *ms = r;
    executor *run = method->run;
    TRY(step(run, &functor_axpby, SCALARS(sinter_real(1), scalar_at(method, &state->beta)),
             VECTORS(r, p)));
    TRY(preconditioner_apply(method->m, &mp, &own[MP]));
    TRY(operator_multiply(run, &method->a, mp, v, NULL));
    TRY(step(run, &functor_bicgstab_alpha, NULL, VECTORS(shadow, v)));

    TRY(step(run, &functor_axpy, SCALARS(sinter_neg(alpha)), VECTORS(v, r)));
    TRY(preconditioner_apply(method->m, &ms, &own[MS]));
    TRY(operator_multiply(run, &method->a, ms, t, NULL));
    TRY(step(run, &functor_bicgstab_omega, NULL, VECTORS(t, r)));

    return step(run, method->m->is_identity ? &functor_bicgstab_step : &functor_pbicgstab_step,
                SCALARS(alpha, omega), VECTORS(shadow, v, t, method->x, r, p, mp, ms));
}

const krylov_method bicgstab_method = {.name = "bicgstab",
                                       .bytes = sizeof(bicgstab),
                                       .state_bytes = sizeof(bicgstab_state),
                                       .prepare = prepare,
                                       .start = start,
                                       .iterate = iterate};
