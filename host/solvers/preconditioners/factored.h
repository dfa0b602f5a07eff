/* What the kinds that factor the system's `factored` rows share. A rank may have none of those. */
#ifndef HOST_SOLVERS_PRECONDITIONERS_FACTORED_H
#define HOST_SOLVERS_PRECONDITIONERS_FACTORED_H

#include "host/factor/factors.h"
#include "host/solvers/preconditioner.h"
#include "host/solvers/steps.h"

/* A refresh begins with the first, which gives those rows the matrix's values, and ends with the
   second, which makes m->factors those of all ranks. Both are collective. */
sinter_status factored_follow(const preconditioner *m);
sinter_status factored_summarize(preconditioner *m, sinter_preconditioner which);

/* New factors are of A as given, so their row scales take off the weights that a method may have
   put on the rows. They hold `more_bytes` besides their own. */
sinter_status factored_adopt(preconditioner *m, const factors *fresh, int64_t more_bytes);

/* Brings x to those rows, has them solved for, and brings y back. */
typedef sinter_status (*factored_solve)(const preconditioner *m, const sinter_tensor *x,
                                        const sinter_tensor *y);
sinter_status factored_apply(const preconditioner *m, factored_solve solve, const sinter_tensor *x,
                             const sinter_tensor *y);

#endif
