/* Ghysels and Vanroose's pipelined CG. Recurrences keep u = M r, w = A u, s = A p, q = M s and
   z = A q, so an iteration has one reduction, and the next product does not need its sums:
     m = M w;  n = A m, while the ranks gather the last step's sums
     z = n + beta z;  q = m + beta q;  s = w + beta s;  p = u + beta p
     x += alpha p;  r -= alpha s;  u -= alpha q;  w -= alpha z;  N(r), <r,u>, <w,u>, <p,s>
   n lives in the solver's q. Callbacks write only m and n. */
#include "host/solvers/krylov.h"

enum { Z, S, P, W, M, U, Q };

static bool uses(const krylov *cg, sinter_preconditioner preconditioner) {
    return cg->setup.preconditioner == preconditioner;
}

static sinter_status prepare(krylov *cg) {
    const int last = uses(cg, SINTER_PRECONDITIONER_NONE)     ? W
                     : uses(cg, SINTER_PRECONDITIONER_JACOBI) ? M
                                                              : Q;
    for (int v = 0; v <= last; ++v)
        TRY(krylov_take_vector(cg, &cg->own[v]));
    return SINTER_OK;
}

static sinter_status start(const krylov *cg) {
    const sinter_tensor *own = cg->own, *u = &cg->r, *m = &own[W];
    TRY(krylov_precondition(cg, &u, &own[M]));
    TRY(krylov_multiply(cg, u, &cg->q, NULL));
    if (uses(cg, SINTER_PRECONDITIONER_CALLBACK)) {
        TRY(krylov_run(cg, &functor_assign, NULL, VECTORS(u, &own[U])));
        TRY(krylov_run(cg, &functor_fill, SCALARS(sinter_real(0)), VECTORS(&own[Q])));
    }
    TRY(krylov_run(cg, &functor_pipelined_start, NULL,
                   VECTORS(&cg->r, u, &cg->q, &own[Z], &own[S], &own[P], &own[W])));
    return uses(cg, SINTER_PRECONDITIONER_JACOBI) ? krylov_precondition(cg, &m, &own[M])
                                                  : SINTER_OK;
}

static sinter_status iterate(const krylov *cg) {
    static const sinter_functor *const steps[] = {
        [SINTER_PRECONDITIONER_NONE] = &functor_pipelined_step,
        [SINTER_PRECONDITIONER_JACOBI] = &functor_pipelined_jacobi_step,
        [SINTER_PRECONDITIONER_CALLBACK] = &functor_pipelined_general_step};
    const bool uses_jacobi = uses(cg, SINTER_PRECONDITIONER_JACOBI);
    const sinter_tensor *own = cg->own, *m = &own[uses_jacobi ? M : W];
    const cg_state *state = &cg->control->cg;
    if (!uses_jacobi)
        TRY(krylov_precondition(cg, &m, &own[M]));
    TRY(krylov_multiply(cg, m, &cg->q, NULL));
    TRY(krylov_await_sums(cg));
    return krylov_run_overlapped(
        cg, steps[cg->setup.preconditioner],
        SCALARS(sinter_real_at(&state->alpha), sinter_real_at(&state->beta)),
        VECTORS(&cg->q, &own[Z], &own[S], &own[P], &cg->x, &cg->r, &own[W], m,
                uses_jacobi ? &cg->inverse_diagonal : &own[U], &own[Q]));
}

/* x is up to date. This measures <p, A p> for the direction that would have come next, so that only
   a true product can call the matrix indefinite. */
static sinter_status settle(const krylov *cg) {
    const sinter_tensor *u = &cg->r, *p = &cg->own[P];
    cg_state *state = &cg->control->cg;
    TRY(krylov_precondition(cg, &u, &cg->own[M]));
    TRY(krylov_run(cg, &functor_axpby, SCALARS(sinter_real(1), sinter_real_at(&state->beta)),
                   VECTORS(u, p)));
    return krylov_multiply(cg, p, &cg->q, state->pq);
}

const krylov_method pipelined_cg_method = {
    .prepare = prepare, .start = start, .iterate = iterate, .settle = settle};
