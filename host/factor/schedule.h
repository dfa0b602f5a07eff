/* The order in which a GPU takes the rows of a triangle. */
#ifndef HOST_FACTOR_SCHEDULE_H
#define HOST_FACTOR_SCHEDULE_H

#include "device/factor/formulas/plan.h"
#include "host/bsr/shelf.h"

/* Gives the triangle a schedule, unless the back end has no use for one, or the levels are so
   narrow that the rows are faster as a chain. With one, *needed takes the columns as places, and is
   taken from `memory` unless it is there already. Waits. */
sinter_status schedule_levels(shelf *memory, const bsr_pattern *pattern, triangle *shape,
                              int32_t **needed);

#endif
