/* Restarted GMRES, preconditioned on the right. One recording serves every step, because the device
   knows how long the basis is. A step reads that twice, and has one reduction:
     z = M u;  w = A z
     the dots of u and w with the basis, the next rotation, and the decision whether to go on
     u loses the basis for the second time, and joins it;  w loses it once, and becomes u
   u is the method's r, and w its q. Saad's flexible form also keeps each z, so M need not be the
   same map twice. */
#include "device/solvers/formulas/gmres.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/gmres.def"

STATE_FITS_A_STORE(gmres_state);

typedef struct gmres {
    krylov base;
    sinter_tensor z;
    arnoldi_call passes;
    /* Views of one buffer each, after room for u and w. The latter may be NULL. */
    sinter_tensor *basis, *images;
} gmres;

static sinter_status take_basis(krylov *method, sinter_tensor **views) {
    enum { ALIGNMENT = 256 };
    gmres_state *state = method->first_state;
    const sinter_tensor *x = method->x;
    void *buffer, *list;
    state->pitch = (x->shape[0] * (int64_t)sinter_dtype_size(x->dtype) / ALIGNMENT + 1) * ALIGNMENT;
    TRY(pool_take_buffer(method->memory, state->restart, (size_t)state->pitch, &buffer));
    TRY(pool_take_host(method->memory, (size_t)(ARNOLDI_BASIS + state->restart) * sizeof **views,
                       &list));
    *views = (sinter_tensor *)list + ARNOLDI_BASIS;
    for (int i = 0; i < state->restart; ++i)
        (*views)[i] = sinter_vector((char *)buffer + i * state->pitch, x->dtype, x->shape[0]);
    return SINTER_OK;
}

static size_t dot_doubles(const gmres_state *state) {
    return (size_t)(ARNOLDI_BASIS + state->restart) * 2 * (size_t)state->parts;
}

static sinter_status take_small_arrays(krylov *method) {
    gmres_state *state = method->first_state;
    const size_t m = (size_t)state->restart, packed = m * (m + 1) / 2;
    void *memory;
    TRY(pool_take_state(method->memory,
                        (m + 1) * sizeof(gmres_row) + 2 * packed * sizeof(sinter_c128) +
                            sizeof(arnoldi_numbers) + (2 * m + dot_doubles(state)) * sizeof(double),
                        &memory));
    state->rows = memory;
    state->triangle = (sinter_c128 *)(state->rows + m + 1);
    state->leanings = state->triangle + packed;
    state->y = (double *)(state->leanings + packed);
    state->numbers = (arnoldi_numbers *)(state->y + 2 * m);
    if (method->run->table->is_steered)
        return SINTER_OK;
    /* A GPU copies whole rows, of which some fields are not yet in use. */
    const sinter_tensor rows =
        sinter_vector(memory, SINTER_F64, (int64_t)((m + 1) * sizeof(gmres_row) / sizeof(double)));
    return step_fill(method->run, 0, &rows);
}

static sinter_status plan_passes(gmres *own) {
    const krylov *method = &own->base;
    const gmres_state *first = method->first_state;
    const executor *run = method->run;
    sinter_tensor *vectors = own->basis - ARNOLDI_BASIS;
    arnoldi_plan *plan = &own->passes.plan;
    vectors[ARNOLDI_U] = *method->r;
    vectors[ARNOLDI_W] = *method->q;
    own->passes.vectors = vectors;
    *plan =
        (arnoldi_plan){.restart = first->restart,
                       .order = order_choose(vectors->shape[0],
                                             (int64_t)sinter_dtype_size(vectors->dtype), 1, true),
                       .u = method->r->data,
                       .w = method->q->data,
                       .basis = own->basis->data,
                       .pitch = first->pitch,
                       .numbers = first->numbers,
                       .state = method->state,
                       .partials = run->ctx->partials};
    TRY(element_type_of("the system", vectors->dtype, &plan->type));
    if (!context_is_gpu(run->ctx))
        return SINTER_OK;
    if (run->table->is_steered)
        return pool_take_buffer(method->memory, 1,
                                sizeof(arnoldi_numbers) + dot_doubles(first) * sizeof(double),
                                &own->passes.spare_numbers);
    void *partials;
    TRY(pool_take_buffer(method->memory, arnoldi_chains(&plan->order),
                         dot_doubles(first) * sizeof(sinter_pair), &partials));
    plan->partials = partials;
    return SINTER_OK;
}

static sinter_status prepare_with(krylov *method, bool keeps_images) {
    gmres *own = (gmres *)method;
    gmres_state *state = method->first_state;
    state->restart = method->restart;
    state->parts = dtype_is_complex(method->x->dtype) ? 2 : 1;
    if (!method->m->is_identity)
        TRY(pool_take_vector(method->memory, &own->z));
    state->z = address_of(&own->z);
    state->image_slot.stride = 1;
    /* A paced loop takes one trip even if the solve ends before the method starts. */
    state->rests = state->keeps_vectors = true;
    TRY(take_basis(method, &own->basis));
    if (keeps_images) {
        TRY(take_basis(method, &own->images));
        state->images = own->images->data;
    }
    TRY(take_small_arrays(method));
    return plan_passes(own);
}

/* An M in a lower precision is not linear to the last digits, on which x would rest. */
static sinter_status prepare(krylov *method) {
    return prepare_with(method, method->m->is_inexact);
}

/* A diagonal M is always the same map. */
static sinter_status prepare_flexible(krylov *method) {
    return prepare_with(method, !method->m->is_identity && !method->m->diagonal);
}

static sinter_status start(const krylov *method) {
    const gmres_state *state = method->state;
    TRY(step(method->run, &functor_gmres_start, NULL, VECTORS(method->r)));
    return step(method->run, &functor_scale, SCALARS(sinter_real_at(&state->gain)),
                VECTORS(method->r));
}

static sinter_status iterate(const krylov *method) {
    const gmres *own = (const gmres *)method;
    const gmres_state *state = method->state;
    const sinter_tensor *z = method->r;
    executor *run = method->run;
    run->skip = &state->rests;
    TRY(preconditioner_apply(method->m, &z, &own->z));
    if (own->images)
        TRY(run->table->copy(run, z, &state->z, &state->image_slot));
    TRY(operator_multiply(run, &method->a, z, method->q, NULL));
    run->skip = &state->solve.stop;
    TRY(run->table->project(run, &own->passes));
    run->skip = &state->keeps_vectors;
    return run->table->extend(run, &own->passes);
}

/* x += M (basis y), or images y. */
static sinter_status settle(const krylov *method) {
    const gmres *own = (const gmres *)method;
    const gmres_state *first = method->first_state, *state = method->state;
    const sinter_tensor *sum = method->q;
    const block_call block = {
        first->restart,    1,           own->images ? own->images : own->basis, sum, first->parts,
        method->run->skip, &state->used};
    executor *run = method->run;
    TRY(step_fill(run, 0, sum));
    TRY(run->table->block_axpy(run, &block, sinter_real(1), first->y));
    if (!own->images)
        TRY(preconditioner_apply(method->m, &sum, &own->z));
    return step_assign(run, sum, method->x);
}

const krylov_method gmres_method = {.name = "gmres",
                                    .bytes = sizeof(gmres),
                                    .state_bytes = sizeof(gmres_state),
                                    .has_cycles = true,
                                    .prepare = prepare,
                                    .start = start,
                                    .iterate = iterate,
                                    .settle = settle};

const krylov_method fgmres_method = {.name = "fgmres",
                                     .bytes = sizeof(gmres),
                                     .state_bytes = sizeof(gmres_state),
                                     .has_cycles = true,
                                     .prepare = prepare_flexible,
                                     .start = start,
                                     .iterate = iterate,
                                     .settle = settle};
