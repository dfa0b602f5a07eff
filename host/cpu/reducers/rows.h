/* Sums and extremes of many contiguous rows, where the cost of starting and ending a row matters.
 */
#ifndef HOST_CPU_REDUCERS_ROWS_H
#define HOST_CPU_REDUCERS_ROWS_H

#include "host/cpu/reducers/reducers.h"

/* Runs the plan if it is of that class and the processor has AVX2, and says whether it did. */
bool try_reducing_rows(const cpu_team *team, const reducer_plan *plan);

#endif
