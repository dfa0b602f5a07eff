/* Jacobi: M divides by the diagonal. A method does not mind M's size, so the factors are multiplied
   by the system's centre, which keeps them near 1 in any units. */
#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"

#include "device/solvers/formulas/scaling.def"

typedef struct jacobi {
    preconditioner base;
    sinter_tensor factors;
} jacobi;

static sinter_status set_up(preconditioner *m) {
    jacobi *own = (jacobi *)m;
    m->diagonal = &own->factors;
    return pool_take_vector(&m->memory, &own->factors);
}

static sinter_status refresh(preconditioner *m) {
    const linear_system *system = m->system;
    executor *run = system->run;
    TRY(run->table->defer(run, csr_copy_diagonal(system->setup.matrix, m->diagonal)));
    const sinter_scalar centre = sinter_real(system->centre);
    const sinter_tensor *const vectors[] = {&system->weights, m->diagonal};
    TRY(m->needs.is_definite
            ? step(run, &functor_jacobi_positive_factors,
                   SCALARS(centre, sinter_real(survey_weak_share(system_is_single(system)))),
                   vectors)
            : step(run, &functor_jacobi_factors, SCALARS(centre, sinter_real(m->needs.weighs_rows)),
                   vectors));
    return step_gain(run, m->needs.has_true_size ? -system->operator_exponent : 0, m->diagonal);
}

const preconditioner_kind jacobi_preconditioner = {
    "jacobi", sizeof(jacobi), .matrix_need = "Jacobi needs a matrix for its diagonal",
    .set_up = set_up, .refresh = refresh};
