/* Threshold ILU and complete LU. For a method that needs a Hermitian M, they keep their pivots on
   the diagonal. */
#include "host/factor/pivoted.h"
#include "host/solvers/preconditioners/factored.h"

typedef struct pivoting {
    preconditioner base;
    pivoted own;
} pivoting;

/* M may be as ill-conditioned as A, so x must be built from the very vectors that A has multiplied.
 */
static sinter_status set_up(preconditioner *m) {
    m->is_inexact = true;
    return SINTER_OK;
}

static sinter_status factor(preconditioner *m, sinter_preconditioner which, const drop_rule *rule) {
    const linear_system *system = m->system;
    pivoted *own = &((pivoting *)m)->own;
    /* The pivots of an incomplete factorization may have the wrong sign, and CG cannot bear that.
     */
    const factor_aim aim = {m->needs.is_hermitian,
                            m->needs.is_definite || (rule && m->needs.is_hermitian),
                            preconditioner_gain(m), !factored_rows_are_whole(system->factored)};
    TRY(factored_follow(m));
    const bool has_rows = system->factored->matrix.rows > 0;
    TRY(factoring_share(system->factoring,
                        has_rows ? pivoted_factor(own, &system->factoring->known,
                                                  system->facts.fingerprint, &aim, rule)
                                 : SINTER_OK));
    if (has_rows)
        TRY(factored_adopt(m, &own->result, own->entries.bytes));
    return factored_summarize(m, which);
}

static sinter_status refresh_ilut(preconditioner *m) {
    const drop_rule rule = factoring_drop_rule(m->system->factoring);
    return factor(m, SINTER_PRECONDITIONER_ILUT, &rule);
}

static sinter_status refresh_lu(preconditioner *m) {
    return factor(m, SINTER_PRECONDITIONER_LU, NULL);
}

static sinter_status solve(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return factors_solve(&((const pivoting *)m)->own.result, x, y, m->system->run->skip);
}

static sinter_status apply(const preconditioner *m, const sinter_tensor *x,
                           const sinter_tensor *y) {
    return factored_apply(m, solve, x, y);
}

static void release(preconditioner *m) {
    pivoted_release(&((pivoting *)m)->own);
}

const preconditioner_kind ilut_preconditioner = {"ilut",
                                                 sizeof(pivoting),
                                                 .title = "threshold ILU",
                                                 .matrix_need =
                                                     "threshold ILU needs a matrix to factor",
                                                 .set_up = set_up,
                                                 .refresh = refresh_ilut,
                                                 .apply = apply,
                                                 .release = release};

const preconditioner_kind lu_preconditioner = {"lu",
                                               sizeof(pivoting),
                                               .title = "complete LU",
                                               .matrix_need =
                                                   "complete LU needs a matrix to factor",
                                               .set_up = set_up,
                                               .refresh = refresh_lu,
                                               .apply = apply,
                                               .release = release};
