/* What the kinds that are triangular factors share. */
#ifndef HOST_SOLVERS_PRECONDITIONERS_FACTORED_H
#define HOST_SOLVERS_PRECONDITIONERS_FACTORED_H

#include "host/factor/factors.h"
#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"

/* New factors are of A as given, so their row scales take off the weights that a method may have
   put on the rows. They hold `more_bytes` besides their own. */
static inline sinter_status factored_adopt(preconditioner *m, sinter_preconditioner which,
                                           const factors *fresh, int64_t more_bytes) {
    const linear_system *system = m->system;
    const sinter_tensor scales =
        sinter_vector(fresh->row_scales, system->setup.dtype, system->setup.rows);
    m->factors = fresh->summary;
    m->factors.preconditioner = which;
    m->factors.bytes = fresh->memory.bytes + more_bytes;
    return m->needs.weighs_rows ? step(system->run, &functor_divide, NULL,
                                       VECTORS(&scales, &system->weights, &scales))
                                : SINTER_OK;
}

#endif
