/* No preconditioner. A method for Hermitian matrices cannot have its rows scaled, so where they lie
   too far apart for the arithmetic, their weights take M's place. */
#include "host/solvers/preconditioner.h"

static sinter_status set_up(preconditioner *m) {
    m->is_identity = !m->needs.evens_out_rows;
    m->diagonal = m->is_identity ? NULL : &m->system->weights;
    return SINTER_OK;
}

const preconditioner_kind no_preconditioner = {"none", sizeof(preconditioner), .set_up = set_up};
