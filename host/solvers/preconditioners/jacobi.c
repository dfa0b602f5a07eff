/* Jacobi: M divides by the diagonal. A method does not mind M's size, so the factors are multiplied
   by the system's centre, which keeps them near 1 in any units. */
#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"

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
    return step(run,
                m->needs.is_definite ? &functor_jacobi_positive_factors : &functor_jacobi_factors,
                SCALARS(sinter_real(system->centre), sinter_real(m->needs.weighs_rows)),
                VECTORS(&system->weights, m->diagonal));
}

const preconditioner_kind jacobi_preconditioner = {"jacobi", sizeof(jacobi), .set_up = set_up,
                                                   .refresh = refresh};
