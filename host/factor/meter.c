#include "host/factor/meter.h"

#include <math.h>

void meter_begin(work_meter *meter, const char *stage) {
    meter->stage = stage;
    meter->spent = 0;
    meter->halted = NOT_HALTED;
}

sinter_status meter_halt(work_meter *meter, halt cause) {
    meter->halted = cause;
    return HALTED;
}

/* Pivoting adds to the work that was foreseen, so a stage may overrun the budget by half. */
sinter_status meter_spend(work_meter *meter, double work, double fraction) {
    const double between_news = 1e9;
    meter->spent += work;
    meter->unheard += work;
    if (meter->spent > 1.5 * meter->most_work + meter->allowance)
        return meter_halt(meter, HALT_OVER_BUDGET);
    if (meter->unheard < between_news)
        return SINTER_OK;
    meter->unheard = 0;
    return meter->hear(meter->user, meter->stage, fmin(fraction, 1))
               ? meter_halt(meter, HALT_STOPPED)
               : SINTER_OK;
}
