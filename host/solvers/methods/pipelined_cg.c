/* Ghysels and Vanroose's pipelined CG. Recurrences keep u = M r, w = A u, s = A p, q = M s and
   z = A q, so an iteration has one reduction, and the next product does not need its sums:
     m = M w;  n = A m, while the ranks add up the last step's sums
     z = n + beta z;  q = m + beta q;  s = w + beta s;  p = u + beta p
     x += alpha p;  r -= alpha s;  u -= alpha q;  w -= alpha z;  N(r), <r,u>, <w,u>, <p,s>
   n lives in the solver's q. Callbacks write only m and n. */
#include "device/solvers/formulas/pipelined_cg.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/pipelined_cg.def"

STATE_FITS_A_STORE(pipelined_state);

enum { Z, S, P, W, M, U, Q, VECTOR_COUNT };

/* Which recurrences it can do without. */
typedef enum pipelined_form { WITHOUT_M, WITH_A_DIAGONAL, GENERAL } pipelined_form;

typedef struct pipelined_cg {
    krylov base;
    pipelined_form form;
    sinter_tensor own[VECTOR_COUNT];
} pipelined_cg;

static sinter_status prepare(krylov *base) {
    static const int last_vector[] = {[WITHOUT_M] = W, [WITH_A_DIAGONAL] = M, [GENERAL] = Q};
    pipelined_cg *cg = (pipelined_cg *)base;
    cg->form = base->m->is_identity                 ? WITHOUT_M
               : base->m->diagonal && !base->weighs ? WITH_A_DIAGONAL
                                                    : GENERAL;
    ((pipelined_state *)base->first_state)->skips_trial = true;
    for (int v = 0; v <= last_vector[cg->form]; ++v)
        TRY(pool_take_vector(base->memory, &cg->own[v]));
    return SINTER_OK;
}

static sinter_status start(const krylov *base) {
    const pipelined_cg *cg = (const pipelined_cg *)base;
    const sinter_tensor *own = cg->own, *u = base->r, *m = &own[W];
    TRY(preconditioner_apply(base->m, &u, &own[M]));
    TRY(operator_multiply(base->run, &base->a, u, base->q, NULL));
    if (cg->form == GENERAL) {
        TRY(step_assign(base->run, u, &own[U]));
        TRY(step_fill(base->run, 0, &own[Q]));
    }
    TRY(step(base->run, &functor_pipelined_start, NULL,
             VECTORS(base->r, u, base->q, &own[Z], &own[S], &own[P], &own[W])));
    return cg->form == WITH_A_DIAGONAL ? preconditioner_apply(base->m, &m, &own[M]) : SINTER_OK;
}

static sinter_status iterate(const krylov *base) {
    static const sinter_functor *const steps[] = {[WITHOUT_M] = &functor_pipelined_step,
                                                  [WITH_A_DIAGONAL] =
                                                      &functor_pipelined_jacobi_step,
                                                  [GENERAL] = &functor_pipelined_general_step};
    const pipelined_cg *cg = (const pipelined_cg *)base;
    const bool has_m = cg->form == WITH_A_DIAGONAL; /* from the last step */
    const sinter_tensor *own = cg->own, *m = &own[has_m ? M : W];
    const pipelined_state *state = base->state;
    if (!has_m)
        TRY(preconditioner_apply(base->m, &m, &own[M]));
    TRY(operator_multiply(base->run, &base->a, m, base->q, NULL));
    TRY(base->run->table->await_sums(base->run));
    return step_overlapped(base->run, steps[cg->form],
                           SCALARS(sinter_real_at(&state->alpha), sinter_real_at(&state->cg.beta)),
                           VECTORS(base->q, &own[Z], &own[S], &own[P], base->x, base->r, &own[W], m,
                                   has_m ? base->m->diagonal : &own[U], &own[Q], base->weights));
}

/* x is up to date. At the end of a cycle this measures <p, A p> for the direction that would have
   come next, so that only a true product can call the matrix indefinite. */
static sinter_status settle(const krylov *base) {
    const sinter_tensor *own = ((const pipelined_cg *)base)->own, *u = base->r;
    pipelined_state *state = base->state;
    base->run->skip = &state->skips_trial;
    TRY(preconditioner_apply(base->m, &u, &own[M]));
    TRY(step(base->run, &functor_pipelined_trial, SCALARS(sinter_real_at(&state->cg.beta)),
             VECTORS(u, &own[P], &own[Z])));
    return operator_multiply(base->run, &base->a, &own[Z], base->q, state->cg.pq);
}

const krylov_method pipelined_cg_method = {.name = "pipecg",
                                           .bytes = sizeof(pipelined_cg),
                                           .state_bytes = sizeof(pipelined_state),
                                           .needs_hermitian = true,
                                           .always_improves = true,
                                           .prepare = prepare,
                                           .start = start,
                                           .iterate = iterate,
                                           .settle = settle};
