/* The operations that the methods are made of. */
#include "host/core/buffers.h"
#include "host/graph/submit.h"
#include "host/ops/fused.h"
#include "host/solvers/krylov.h"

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

sinter_status krylov_run(const krylov *solver, const sinter_functor *functor,
                         const sinter_scalar *scalars, const sinter_tensor *const *vectors) {
    return fused_run(solver->ctx, &(fused_call){functor, 1, scalars, vectors, NULL, solver->skip,
                                                solver->control});
}

sinter_status krylov_reduce(const krylov *solver, const sinter_functor *functor,
                            const sinter_tensor *const *vectors, double *result) {
    return fused_run(solver->ctx,
                     &(fused_call){functor, 1, NULL, vectors, result, .skip = solver->skip});
}

sinter_status krylov_copy(const krylov *solver, const vector_address *from,
                          const vector_address *to) {
    const indirect_copy copy = {solver->skip, from, to, solver->setup.rows,
                                (int)sinter_dtype_size(solver->setup.dtype)};
    return submit_copy_indirect(solver->ctx, &copy);
}

sinter_status krylov_multiply(const krylov *solver, const sinter_tensor *x, const sinter_tensor *y,
                              double *dot) {
    const sinter_solver_setup *setup = &solver->setup;
    if (setup->matrix)
        return csr_multiply(solver->ctx,
                            &(csr_call){setup->matrix, x, y, dot != NULL, dot, solver->skip});
    TRY(submit_callback(solver->ctx, &(callback_plan){"the operator", setup->apply_user, NULL,
                                                      setup->apply, x, y}));
    return dot ? krylov_reduce(solver, &functor_cdot, VECTORS(x, y), dot) : SINTER_OK;
}

sinter_status krylov_subtract_product(const krylov *solver) {
    if (solver->setup.matrix)
        return csr_subtract(solver->ctx, solver->setup.matrix, solver->x.data, solver->r.data,
                            solver->skip);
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
    return submit_callback(solver->ctx,
                           &(callback_plan){"the preconditioner", setup->precondition_user, NULL,
                                            setup->precondition, input, room});
}
