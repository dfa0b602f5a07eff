/* Restarted GMRES, preconditioned on the right. One recording serves every step, because the device
   knows how long the basis is:
     r /= |r|, and joins the basis;  z = M r;  q = A z
     twice: q loses its projection on the basis
     r = q;  N(r), the next rotation, and the decision whether to go on
   Saad's flexible form also keeps each z, so M need not be the same map twice. */
#include "device/solvers/formulas/gmres.h"
#include "host/solvers/method.h"

#include "device/solvers/formulas/gmres.def"

STATE_FITS_A_STORE(gmres_state);

typedef struct gmres {
    krylov base;
    sinter_tensor z;
    sinter_tensor *basis, *images; /* views of one buffer each; the latter may be NULL */
} gmres;

static sinter_status take_basis(krylov *method, char **memory, sinter_tensor **views) {
    enum { ALIGNMENT = 256 };
    gmres_state *state = method->first_state;
    const sinter_tensor *x = method->x;
    void *buffer, *list;
    state->pitch = (x->shape[0] * (int64_t)sinter_dtype_size(x->dtype) / ALIGNMENT + 1) * ALIGNMENT;
    TRY(pool_take_buffer(method->memory, state->restart, (size_t)state->pitch, &buffer));
    TRY(pool_take_host(method->memory, (size_t)state->restart * sizeof **views, &list));
    *memory = buffer;
    *views = list;
    for (int i = 0; i < state->restart; ++i)
        (*views)[i] = sinter_vector(*memory + i * state->pitch, x->dtype, x->shape[0]);
    return SINTER_OK;
}

static sinter_status take_small_arrays(krylov *method) {
    gmres_state *state = method->first_state;
    const size_t m = (size_t)state->restart, numbers = m * (m + 1) / 2 + 2 * m + 1, doubles = 2 * m;
    void *memory;
    TRY(pool_take_state(method->memory,
                        numbers * sizeof(sinter_c128) + 3 * doubles * sizeof(double) +
                            m * sizeof(gmres_rotation),
                        &memory));
    state->rhs = memory;
    state->growth = state->rhs + m + 1;
    state->triangle = state->growth + m;
    state->y = (double *)(state->rhs + numbers);
    state->dots[0] = state->y + doubles;
    state->dots[1] = state->dots[0] + doubles;
    state->rotations = (gmres_rotation *)(state->dots[1] + doubles);
    return SINTER_OK;
}

static sinter_status prepare_with(krylov *method, bool keeps_images) {
    gmres *own = (gmres *)method;
    gmres_state *state = method->first_state;
    state->restart = method->restart;
    state->parts = dtype_is_complex(method->x->dtype) ? 2 : 1;
    if (!method->m->is_identity)
        TRY(pool_take_vector(method->memory, &own->z));
    state->r = address_of(method->r);
    state->z = address_of(&own->z);
    state->basis_slot.stride = state->image_slot.stride = 1;
    TRY(take_basis(method, &state->basis, &own->basis));
    state->images = state->basis;
    if (keeps_images)
        TRY(take_basis(method, &state->images, &own->images));
    return take_small_arrays(method);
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
    return step(method->run, &functor_gmres_start, NULL, VECTORS(method->r));
}

static block_call live_block(const krylov *method, const sinter_tensor *block,
                             const sinter_tensor *vector) {
    const gmres_state *first = method->first_state, *state = method->state;
    return (block_call){first->restart,    1,           block, vector, first->parts,
                        method->run->skip, &state->live};
}

static sinter_status iterate(const krylov *method) {
    const gmres *own = (const gmres *)method;
    const gmres_state *first = method->first_state, *state = method->state;
    const sinter_tensor *r = method->r, *z = r;
    executor *run = method->run;
    TRY(step(run, &functor_scale, SCALARS(sinter_real_at(&state->scale)), VECTORS(r)));
    TRY(run->table->copy(run, r, &state->r, &state->basis_slot));
    TRY(preconditioner_apply(method->m, &z, &own->z));
    if (own->images)
        TRY(run->table->copy(run, z, &state->z, &state->image_slot));
    TRY(operator_multiply(run, &method->a, z, method->q, NULL));
    const block_call block = live_block(method, own->basis, method->q);
    for (int pass = 0; pass < 2; ++pass) {
        TRY(run->table->block_dot(run, &block, first->dots[pass]));
        TRY(run->table->block_axpy(run, &block, sinter_real(-1), first->dots[pass]));
    }
    return step(run, &functor_gmres_norm, NULL, VECTORS(method->q, r));
}

/* x += M (basis y), or images y. */
static sinter_status settle(const krylov *method) {
    const gmres *own = (const gmres *)method;
    const gmres_state *first = method->first_state;
    const sinter_tensor *sum = method->q;
    const block_call block = live_block(method, own->images ? own->images : own->basis, sum);
    executor *run = method->run;
    TRY(step(run, &functor_gmres_end_cycle, NULL, VECTORS(sum)));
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
