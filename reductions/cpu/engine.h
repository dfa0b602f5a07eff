/* Runs a plan on the CPU, in the order of order.h. */
#ifndef SINTER_REDUCTIONS_CPU_ENGINE_H
#define SINTER_REDUCTIONS_CPU_ENGINE_H

#include "reductions/threads/team.h"

/* Room for an element of any type. */
typedef union element_value {
    sinter_f32 f32;
    sinter_f64 f64;
    sinter_c64 c64;
    sinter_c128 c128;
} element_value;

/* Rounds a scalar to an element type. */
void store_element(int type, sinter_c128 value, void *element);

/* Packs them as an array of the element type of the call's `type`. */
void evaluate_scalars(const scalar_program *programs, int count, int type, element_value *scalars);

void cpu_reduce(const cpu_team *team, const reduce_plan *plan);

/* Runs the finish hook on the rounded totals over all `sites`, which it overwrites, and writes the
   results. There is a total for each accumulator. */
void finish_totals(const sinter_functor *functor, double *totals, int64_t sites, void *control,
                   double *result);

#endif
