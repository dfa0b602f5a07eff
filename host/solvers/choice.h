/* Which methods and preconditioners a solve tries, and in what form. It follows from the setup and
   the facts of the system alone, so it is the same on every device and every run. */
#ifndef HOST_SOLVERS_CHOICE_H
#define HOST_SOLVERS_CHOICE_H

#include "host/solvers/system.h"

/* All that an attempt's recording depends on. */
typedef struct choice {
    sinter_method method;
    sinter_preconditioner preconditioner;
    int restart; /* or 0 */
    bool weighs; /* the rows' scales lie far enough apart for the iteration to heed them */
    int operator_gain, preconditioner_gain; /* exponents */
    const char *why;
} choice;

/* From the cheapest choice to the strongest. */
enum { MAX_RUNGS = 4 };
typedef struct ladder {
    int count;
    choice rungs[MAX_RUNGS];
} ladder;

ladder ladder_for(const linear_system *system);

choice choice_of(const linear_system *system, sinter_method method,
                 sinter_preconditioner preconditioner, const char *why);

/* Whether they name the same method and preconditioner, and whether they agree in all but `why`. */
bool choices_are_akin(const choice *a, const choice *b);
bool choices_are_equal(const choice *a, const choice *b);

#endif
