/* Conjugate gradients. With a CSR matrix and at most Jacobi, an iteration is three launches:
     direction   x += alpha p;  p = M r + beta p
     product     q = A p;       <p,q>
     residual    r -= (rz / <p,q>) q;  N(r), <r, M r>, and the decision whether to go on
   The caller's M comes first instead, and borrows q. */
#include "host/graph/submit.h"
#include "host/solvers/krylov.h"

enum { P };

static bool uses_jacobi(const krylov *cg) {
    return cg->setup.preconditioner == SINTER_PRECONDITIONER_JACOBI;
}

static sinter_status prepare(krylov *cg) {
    cg->first_state.cg.defers_rz = cg->setup.preconditioner == SINTER_PRECONDITIONER_CALLBACK;
    return krylov_take_vector(cg, &cg->own[P]);
}

static sinter_status start(const krylov *cg) {
    return krylov_run(cg, uses_jacobi(cg) ? &functor_pcg_start : &functor_cg_start, NULL,
                      VECTORS(&cg->r, &cg->own[P], &cg->inverse_diagonal));
}

static sinter_status iterate(const krylov *cg) {
    const sinter_tensor *p = &cg->own[P], *d = &cg->inverse_diagonal, *z = &cg->r;
    cg_state *state = &cg->control->cg;
    if (cg->first_state.cg.defers_rz) {
        TRY(krylov_precondition(cg, &z, &cg->q));
        TRY(krylov_run(cg, &functor_cg_deferred_rz, NULL, VECTORS(&cg->r, z)));
    }
    TRY(krylov_run(cg, uses_jacobi(cg) ? &functor_pcg_direction : &functor_cg_direction,
                   SCALARS(sinter_real_at(&state->alpha), sinter_real_at(&state->beta)),
                   VECTORS(z, p, &cg->x, d)));
    TRY(krylov_multiply(cg, p, &cg->q, state->pq));
    return krylov_run(cg, uses_jacobi(cg) ? &functor_pcg_residual : &functor_cg_residual,
                      SCALARS(sinter_div(sinter_real_at(&state->rz), sinter_real_at(state->pq))),
                      VECTORS(&cg->q, &cg->r, d));
}

static sinter_status iterate_at_once(const krylov *cg, bool *submitted) {
    sinter_context *ctx = cg->ctx;
    if (!cg->setup.matrix || cg->first_state.cg.defers_rz || !ctx->backend->can_keep_cg_resident)
        return SINTER_OK;
    const resident_cg plan = {
        .order = order_choose(cg->setup.rows, (int64_t)sinter_dtype_size(cg->setup.dtype), 1, true),
        .matrix = cg->setup.matrix->arrays,
        .x = cg->x.data,
        .r = cg->r.data,
        .p = cg->own[P].data,
        .inverse_diagonal = cg->inverse_diagonal.data,
        .control = cg->control,
        .partials = ctx->partials};
    *submitted = ctx->backend->can_keep_cg_resident(ctx, &plan);
    return *submitted ? submit_run_resident_cg(ctx, &plan) : SINTER_OK;
}

static sinter_status settle(const krylov *cg) {
    return krylov_run(cg, &functor_axpy, SCALARS(sinter_real_at(&cg->control->cg.alpha)),
                      VECTORS(&cg->own[P], &cg->x));
}

const krylov_method cg_method = {prepare, start, iterate, iterate_at_once, settle};
