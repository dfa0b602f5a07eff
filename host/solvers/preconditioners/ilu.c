/* ILU with no fill. If A is Hermitian, so is M. */
#include "host/factor/ilu.h"
#include "host/solvers/preconditioners/factored.h"

#include "device/solvers/formulas/scaling.def"

typedef struct incomplete {
    preconditioner base;
    ilu own;
} incomplete;

static sinter_status factor(preconditioner *m) {
    const linear_system *system = m->system;
    ilu *own = &((incomplete *)m)->own;
    const factor_aim aim = {system->is_hermitian, m->needs.is_definite,
                            .gain = preconditioner_gain(m)};
    if (!own->result.memory.ctx)
        TRY(ilu_open(system->run->ctx, &system->factored->matrix, system->facts.is_sorted, own));
    TRY(ilu_factor(own, &aim,
                   system->is_hermitian && system_may_be_definite(system) &&
                       system->facts.is_finite));
    const sinter_tensor pivots =
        sinter_vector(own->result.inverse_pivots, system->setup.dtype, own->result.rows);
    if (aim.is_definite)
        TRY(step(system->run, &functor_magnitudes, NULL, VECTORS(&pivots)));
    return factored_adopt(m, &own->result, 0);
}

static sinter_status refresh(preconditioner *m) {
    TRY(factored_follow(m));
    if (m->system->factored->matrix.rows > 0)
        TRY(factor(m));
    return factored_summarize(m, SINTER_PRECONDITIONER_ILU);
}

static sinter_status solve(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return factors_solve(&((const incomplete *)m)->own.result, x, y, m->system->run->skip);
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return factored_apply(m, solve, x, y);
}

static void release(preconditioner *m) {
    (void)shelf_clear(&((incomplete *)m)->own.result.memory, SINTER_OK);
}

const preconditioner_kind ilu_preconditioner = {"ilu",
                                                sizeof(incomplete),
                                                .title = "ILU",
                                                .matrix_need = "ILU needs a matrix to factor",
                                                .refresh = refresh,
                                                .apply = apply,
                                                .release = release};
