/* Restarted GMRES, preconditioned on the right. One recording serves every step, because the device
   knows how long the basis is:
     r /= |r|, and joins the basis;  q = A M r
     twice: q loses its projection on the basis
     r = q;  N(r), the next rotation, and the decision whether to go on */
#include "reductions/krylov/gmres.h"
#include "host/core/buffers.h"
#include "host/solvers/krylov.h"

#include <stdlib.h>

enum { Z }; /* takes what M gives */
enum { BASIS_ALIGNMENT = 256 };

static sinter_status take_basis(krylov *solver, gmres_state *state) {
    const int64_t bytes = solver->setup.rows * (int64_t)sinter_dtype_size(solver->setup.dtype);
    state->pitch = (bytes / BASIS_ALIGNMENT + 1) * BASIS_ALIGNMENT;
    TRY(buffer_allocate(solver->ctx, state->restart, (size_t)state->pitch, &solver->basis_memory));
    state->basis = solver->basis_memory;
    state->slot.stride = 1;
    solver->basis = calloc((size_t)state->restart, sizeof *solver->basis);
    if (!solver->basis)
        return OUT_OF_HOST_MEMORY();
    for (int i = 0; i < state->restart; ++i)
        solver->basis[i] =
            sinter_vector(state->basis + i * state->pitch, solver->setup.dtype, solver->setup.rows);
    return SINTER_OK;
}

static sinter_status take_small_arrays(krylov *solver, gmres_state *state) {
    const size_t m = (size_t)state->restart, numbers = m * (m + 1) / 2 + m + 1, doubles = 2 * m;
    TRY(krylov_take_state(solver, 1,
                          numbers * sizeof(sinter_c128) + 3 * doubles * sizeof(double) +
                              m * sizeof(gmres_rotation),
                          &solver->small_memory));
    state->rhs = solver->small_memory;
    state->triangle = state->rhs + m + 1;
    state->y = (double *)(state->rhs + numbers);
    state->dots[0] = state->y + doubles;
    state->dots[1] = state->dots[0] + doubles;
    state->rotations = (gmres_rotation *)(state->dots[1] + doubles);
    return SINTER_OK;
}

static sinter_status prepare(krylov *solver) {
    gmres_state *state = &solver->first_state.gmres;
    const int64_t rows = solver->all_rows > 0 ? solver->all_rows : 1; /* no basis is longer */
    state->restart = solver->setup.restart < rows ? solver->setup.restart : (int)rows;
    state->parts = krylov_is_complex(solver) ? 2 : 1;
    if (solver->setup.preconditioner != SINTER_PRECONDITIONER_NONE)
        TRY(krylov_take_vector(solver, &solver->own[Z]));
    TRY(take_basis(solver, state));
    return take_small_arrays(solver, state);
}

static sinter_status start(const krylov *solver) {
    const sinter_tensor nothing = sinter_vector(NULL, solver->setup.dtype, 0);
    return krylov_run(solver, &functor_gmres_start, NULL, VECTORS(&nothing));
}

static block_call basis_and(const krylov *solver, const sinter_tensor *vector) {
    const gmres_state *state = &solver->first_state.gmres;
    return (block_call){state->restart,
                        1,
                        solver->basis,
                        vector,
                        state->parts,
                        solver->skip,
                        &solver->control->gmres.live};
}

static sinter_status iterate(const krylov *solver) {
    const krylov_control *control = solver->control;
    const sinter_tensor *r = &solver->r, *z = r;
    TRY(krylov_run(solver, &functor_scale, SCALARS(sinter_real_at(&control->gmres.scale)),
                   VECTORS(r)));
    TRY(krylov_copy(solver, &control->r, &control->gmres.slot));
    TRY(krylov_precondition(solver, &z, &solver->own[Z]));
    TRY(krylov_multiply(solver, z, &solver->q, NULL));
    const block_call block = basis_and(solver, &solver->q);
    for (int pass = 0; pass < 2; ++pass) {
        double *dots = solver->first_state.gmres.dots[pass];
        TRY(krylov_block_dot(solver, &block, dots));
        TRY(krylov_block_axpy(solver, &block, sinter_real(-1), dots));
    }
    return krylov_run(solver, &functor_gmres_norm, NULL, VECTORS(&solver->q, r));
}

/* x += M (basis y) */
static sinter_status settle(const krylov *solver) {
    const sinter_tensor *step = &solver->q;
    const block_call block = basis_and(solver, step);
    TRY(krylov_run(solver, &functor_gmres_end_cycle, NULL, VECTORS(step)));
    TRY(krylov_block_axpy(solver, &block, sinter_real(1), solver->first_state.gmres.y));
    TRY(krylov_precondition(solver, &step, &solver->own[Z]));
    return krylov_run(solver, &functor_axpy, SCALARS(sinter_real(1)), VECTORS(step, &solver->x));
}

const krylov_method gmres_method = {
    .prepare = prepare, .start = start, .iterate = iterate, .settle = settle};
