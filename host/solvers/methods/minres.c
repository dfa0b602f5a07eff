/* Paige and Saunders' MINRES. v and old_v are the last two Lanczos vectors, and u = M v:
     q = A u;  alpha = <u,q>
     q -= alpha v + beta old_v;  z = M q;  beta^2 = <q,z>, and the next reflection
     d = a sum of u, d and old_d;  x += length d;  r = shrink r + pull q;  v = q / beta;  u = z /
   beta Callbacks write only q and z. */
#include "device/solvers/formulas/minres.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/minres.def"

STATE_FITS_A_STORE(minres_state);

enum { U, V, OLD_V, D, OLD_D, Z, VECTOR_COUNT };

typedef struct minres {
    krylov base;
    sinter_tensor own[VECTOR_COUNT];
} minres;

static sinter_status prepare(krylov *method) {
    for (int v = 0; v < (method->m->is_identity ? Z : VECTOR_COUNT); ++v)
        TRY(pool_take_vector(method->memory, &((minres *)method)->own[v]));
    return SINTER_OK;
}

static sinter_status start(const krylov *method) {
    const sinter_tensor *own = ((const minres *)method)->own, *z = method->r;
    const minres_state *state = method->state;
    TRY(preconditioner_apply(method->m, &z, &own[Z]));
    TRY(step(method->run, &functor_minres_start, NULL, VECTORS(method->r, z)));
    return step(method->run, &functor_minres_first_vectors,
                SCALARS(sinter_real_at(&state->to_v), sinter_real_at(&state->to_u)),
                VECTORS(method->r, z, &own[U], &own[V], &own[OLD_V], &own[D], &own[OLD_D]));
}

static sinter_status iterate(const krylov *method) {
    const sinter_tensor *own = ((const minres *)method)->own, *q = method->q, *z = q;
    minres_state *state = method->state;
    executor *run = method->run;
    TRY(operator_multiply(run, &method->a, &own[U], q, state->alpha));
    TRY(step(run, &functor_minres_lanczos,
             SCALARS(sinter_real_at(state->alpha), sinter_real_at(&state->beta)),
             VECTORS(&own[V], &own[OLD_V], q)));
    TRY(preconditioner_apply(method->m, &z, &own[Z]));
    TRY(step(run, &functor_minres_reflect, NULL, VECTORS(q, z)));
    return step(run, &functor_minres_step,
                SCALARS(sinter_real_at(&state->to_v), sinter_real_at(&state->to_u),
                        sinter_real_at(&state->by_u), sinter_real_at(&state->by_d),
                        sinter_real_at(&state->by_old_d), sinter_real_at(&state->length),
                        sinter_real_at(&state->shrink), sinter_real_at(&state->pull)),
                VECTORS(q, z, method->weights, &own[U], &own[V], &own[OLD_V], &own[D], &own[OLD_D],
                        method->x, method->r));
}

const krylov_method minres_method = {.name = "minres",
                                     .bytes = sizeof(minres),
                                     .state_bytes = sizeof(minres_state),
                                     .needs_hermitian = true,
                                     .needs_definite_m = true,
                                     .prepare = prepare,
                                     .start = start,
                                     .iterate = iterate};
