/* Conjugate gradients. With a CSR matrix and a diagonal M, an iteration is three launches:
     direction   x += alpha p;  p = M r + beta p
     product     q = A p;       <p,q>
     residual    r -= (rz / <p,q>) q;  N(r), <r, M r>, and the decision whether to go on
   Any other M comes first instead, and borrows q.

   On ranks, the ghosts of r, or of M r, travel while its sums do. Each rank then makes the ghosts
   of p itself, so the product waits for nothing. */
#include "device/solvers/formulas/cg.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/cg.def"

STATE_FITS_A_STORE(cg_state);

typedef struct conjugate_gradients {
    krylov base;
    sinter_tensor p;
} conjugate_gradients;

static const sinter_tensor *direction_of(const krylov *cg) {
    return &((const conjugate_gradients *)cg)->p;
}

static bool defers_rz(const krylov *cg) {
    return !cg->m->is_identity && !cg->m->diagonal;
}

static sinter_status prepare(krylov *cg) {
    ((cg_state *)cg->first_state)->defers_rz = defers_rz(cg);
    cg->a.finds_ghosts = true;
    return pool_take_vector(cg->memory, &((conjugate_gradients *)cg)->p);
}

static sinter_status start(const krylov *cg) {
    const sinter_tensor *d = cg->m->diagonal, p = with_margins(cg->run, direction_of(cg));
    if (p.shape[0] > cg->r->shape[0])
        TRY(step_fill(cg->run, 0, &p));
    if (d)
        TRY(step_share(cg->run, d));
    return step_and_share(cg->run, d ? &functor_pcg_start : &functor_cg_start, NULL,
                          VECTORS(cg->r, direction_of(cg), d), cg->r);
}

static sinter_status step_direction(const krylov *cg, const sinter_tensor *own_z) {
    const cg_state *state = cg->state;
    const sinter_tensor *diagonal = cg->m->diagonal;
    const sinter_tensor z = with_margins(cg->run, own_z),
                        p = with_margins(cg->run, direction_of(cg)),
                        x = with_margins(cg->run, cg->x),
                        d = diagonal ? with_margins(cg->run, diagonal) : z;
    return step(cg->run, diagonal ? &functor_pcg_direction : &functor_cg_direction,
                SCALARS(sinter_real_at(&state->solve.pending), sinter_real_at(&state->beta)),
                VECTORS(&z, &p, &x, &d));
}

static sinter_status iterate(const krylov *cg) {
    const sinter_tensor *d = cg->m->diagonal, *z = cg->r;
    cg_state *state = cg->state;
    if (defers_rz(cg)) {
        TRY(preconditioner_apply(cg->m, &z, cg->q));
        TRY(step_and_share(cg->run, &functor_cg_deferred_rz, NULL, VECTORS(cg->r, z), z));
    }
    TRY(step_direction(cg, z));
    TRY(operator_multiply(cg->run, &cg->a, direction_of(cg), cg->q, state->pq));
    const sinter_functor *residual = cg->weighs ? &functor_weighed_cg_residual
                                     : d        ? &functor_pcg_residual
                                                : &functor_cg_residual;
    const sinter_scalar alpha = sinter_div(sinter_real_at(&state->rz), sinter_real_at(state->pq));
    const sinter_tensor *const vectors[] = {cg->q, cg->r, d ? d : cg->weights, cg->weights};
    return defers_rz(cg) ? step(cg->run, residual, &alpha, vectors)
                         : step_and_share(cg->run, residual, &alpha, vectors, cg->r);
}

static sinter_status iterate_at_once(const krylov *cg, bool *submitted) {
    sinter_context *ctx = cg->run->ctx;
    if (!operator_is_bare_matrix(&cg->a) || defers_rz(cg) || !ctx->operations->can_keep_cg_resident)
        return SINTER_OK;
    const resident_cg_plan plan = {
        .order = order_choose(cg->x->shape[0], (int64_t)sinter_dtype_size(cg->x->dtype), 1, true),
        .matrix = cg->a.matrix->arrays,
        .x = cg->x->data,
        .r = cg->r->data,
        .p = direction_of(cg)->data,
        .diagonal = cg->m->diagonal ? cg->m->diagonal->data : NULL,
        .weights = cg->weighs ? cg->weights->data : NULL,
        .state = cg->state,
        .partials = ctx->partials};
    *submitted = ctx->operations->can_keep_cg_resident(ctx, &plan);
    return *submitted ? submit_resident_cg(ctx, &plan) : SINTER_OK;
}

static sinter_status settle(const krylov *cg) {
    const cg_state *state = cg->state;
    return step(cg->run, &functor_axpy, SCALARS(sinter_real_at(&state->solve.pending)),
                VECTORS(direction_of(cg), cg->x));
}

const krylov_method cg_method = {.name = "cg",
                                 .bytes = sizeof(conjugate_gradients),
                                 .state_bytes = sizeof(cg_state),
                                 .needs_hermitian = true,
                                 .always_improves = true,
                                 .prepare = prepare,
                                 .start = start,
                                 .iterate = iterate,
                                 .iterate_at_once = iterate_at_once,
                                 .settle = settle};
