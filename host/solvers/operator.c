#include "host/solvers/operator.h"

#include "device/solvers/formulas/scaling.def"

static sinter_status multiply_and_scale(executor *run, const linear_operator *a,
                                        const sinter_tensor *x, const sinter_tensor *y) {
    if (!a->matrix)
        return step_call_back(
            run, &(linear_callback){a->apply, a->apply_user, true, a->gain_exponent}, x, y);
    TRY(run->table->multiply(run,
                             &(csr_call){a->matrix, x, y, .skip = run->skip, a->finds_ghosts}));
    return a->row_weights
               ? step(run, &functor_weigh_rows, SCALARS(sinter_real(ldexp(1, a->gain_exponent))),
                      VECTORS(a->row_weights, y))
               : step_gain(run, a->gain_exponent, y);
}

sinter_status operator_multiply(executor *run, const linear_operator *a, const sinter_tensor *x,
                                const sinter_tensor *y, double *dot) {
    if (operator_is_bare_matrix(a))
        return run->table->multiply(
            run, &(csr_call){a->matrix, x, y, dot != NULL, dot, run->skip, a->finds_ghosts});
    TRY(multiply_and_scale(run, a, x, y));
    return dot ? step_reduce(run, &functor_dot, VECTORS(x, y), dot) : SINTER_OK;
}
