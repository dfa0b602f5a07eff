/* The operations that the methods are made of. Each is submitted, or on ranks, steered. */
#include "host/core/buffers.h"
#include "host/graph/submit.h"
#include "host/solvers/steering.h"

#include <stdlib.h>

bool krylov_is_complex(const krylov *solver) {
    return dtype_is_complex(solver->setup.dtype);
}

/* Zeroed, because a callback may read it before the method has written it. */
sinter_status krylov_take_vector(krylov *solver, sinter_tensor *vector) {
    *vector = sinter_vector(NULL, solver->setup.dtype, solver->setup.rows);
    TRY(buffer_allocate(solver->ctx, solver->setup.rows, sinter_dtype_size(vector->dtype),
                        &vector->data));
    return krylov_run(solver, &functor_fill, SCALARS(sinter_real(0)), VECTORS(vector));
}

sinter_status krylov_take_state(const krylov *solver, int64_t count, size_t bytes, void **state) {
    if (!solver->steering)
        return buffer_allocate(solver->ctx, count, bytes, state);
    *state = calloc((size_t)count, bytes);
    return *state ? SINTER_OK : OUT_OF_HOST_MEMORY();
}

void krylov_free_state(const krylov *solver, void *state) {
    if (solver->steering)
        free(state);
    else
        (void)buffer_free(solver->ctx, state);
}

static sinter_status run_fused(const krylov *solver, fused_call call, bool overlaps) {
    call.skip = solver->skip;
    return solver->steering ? steer_fused(solver, &call, overlaps) : fused_run(solver->ctx, &call);
}

sinter_status krylov_run(const krylov *solver, const sinter_functor *functor,
                         const sinter_scalar *scalars, const sinter_tensor *const *vectors) {
    return run_fused(solver, (fused_call){functor, 1, scalars, vectors, .control = solver->control},
                     false);
}

sinter_status krylov_run_overlapped(const krylov *solver, const sinter_functor *functor,
                                    const sinter_scalar *scalars,
                                    const sinter_tensor *const *vectors) {
    return run_fused(solver, (fused_call){functor, 1, scalars, vectors, .control = solver->control},
                     true);
}

sinter_status krylov_await_sums(const krylov *solver) {
    return solver->steering ? steer_await_sums(solver) : SINTER_OK;
}

sinter_status krylov_reduce(const krylov *solver, const sinter_functor *functor,
                            const sinter_tensor *const *vectors, double *result) {
    return run_fused(solver, (fused_call){functor, 1, NULL, vectors, .result = result}, false);
}

sinter_status krylov_block_dot(const krylov *solver, const block_call *call, double *result) {
    return solver->steering ? steer_block_dot(solver, call, result)
                            : block_dot(solver->ctx, call, result);
}

sinter_status krylov_block_axpy(const krylov *solver, const block_call *call, sinter_scalar alpha,
                                const double *a) {
    return solver->steering ? steer_block_axpy(solver, call, alpha, a)
                            : block_axpy(solver->ctx, call, alpha, a);
}

static sinter_tensor vector_at(const krylov *solver, const vector_address *address) {
    sinter_tensor vector = sinter_vector(address->data, solver->setup.dtype, solver->setup.rows);
    vector.strides[0] = address->stride;
    return vector;
}

sinter_status krylov_copy(const krylov *solver, const vector_address *from,
                          const vector_address *to) {
    if (solver->steering) {
        const sinter_tensor source = vector_at(solver, from), target = vector_at(solver, to);
        return krylov_run(solver, &functor_assign, NULL, VECTORS(&source, &target));
    }
    const indirect_copy copy = {solver->skip, from, to, solver->setup.rows,
                                (int)sinter_dtype_size(solver->setup.dtype)};
    return submit_copy_indirect(solver->ctx, &copy);
}

static sinter_status call_back(const krylov *solver, bool is_operator, const sinter_tensor *x,
                               const sinter_tensor *y) {
    const sinter_solver_setup *setup = &solver->setup;
    const callback_plan plan =
        is_operator
            ? (callback_plan){"the operator", setup->apply_user, NULL, setup->apply, x, y}
            : (callback_plan){
                  "the preconditioner", setup->precondition_user, NULL, setup->precondition, x, y};
    return solver->steering ? steer_callback(solver, &plan, is_operator)
                            : submit_callback(solver->ctx, &plan);
}

sinter_status krylov_multiply(const krylov *solver, const sinter_tensor *x, const sinter_tensor *y,
                              double *dot) {
    const sinter_solver_setup *setup = &solver->setup;
    if (setup->matrix && !solver->steering)
        return csr_multiply(solver->ctx,
                            &(csr_call){setup->matrix, x, y, dot != NULL, dot, solver->skip});
    TRY(setup->matrix ? steer_product(solver, x, y, false) : call_back(solver, true, x, y));
    return dot ? krylov_reduce(solver, &functor_dot, VECTORS(x, y), dot) : SINTER_OK;
}

sinter_status krylov_subtract_product(const krylov *solver) {
    sinter_csr *a = solver->setup.matrix;
    if (a)
        return solver->steering
                   ? steer_product(solver, &solver->x, &solver->r, true)
                   : csr_subtract(solver->ctx, a, &solver->x, &solver->r, solver->skip);
    TRY(krylov_multiply(solver, &solver->x, &solver->q, NULL));
    return krylov_run(solver, &functor_axpy, SCALARS(sinter_real(-1)),
                      VECTORS(&solver->q, &solver->r));
}

sinter_status krylov_precondition(const krylov *solver, const sinter_tensor **x,
                                  const sinter_tensor *room) {
    const sinter_solver_setup *setup = &solver->setup;
    if (setup->preconditioner == SINTER_PRECONDITIONER_NONE)
        return SINTER_OK;
    const sinter_tensor *input = *x;
    *x = room;
    if (setup->preconditioner == SINTER_PRECONDITIONER_JACOBI)
        return krylov_run(solver, &functor_multiply, NULL,
                          VECTORS(&solver->inverse_diagonal, input, room));
    return call_back(solver, false, input, room);
}
