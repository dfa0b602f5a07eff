/* Counts the work of a factorization on the host, tells of its progress, and halts it. */
#ifndef HOST_FACTOR_METER_H
#define HOST_FACTOR_METER_H

#include <sinter/solver.h>

#include <stdbool.h>

/* The unit is a multiply-add in a dense block. One that follows an index takes this many. */
enum { SPARSE_STEP = 32 };

typedef enum halt { NOT_HALTED, HALT_OVER_BUDGET, HALT_STOPPED, HALT_NO_AMD } halt;

/* What halted work returns. It has no message, since a halt need not be an error. */
#define HALTED SINTER_NOT_CONVERGED

typedef struct work_meter {
    double most_entries, most_work; /* the budget */
    double allowance;               /* on top of that work, for what no estimate counts */
    sinter_progress hear;
    void *user;
    halt halted;
    const char *stage;
    double spent, unheard; /* in this stage, and since the last news */
} work_meter;

void meter_begin(work_meter *meter, const char *stage);
sinter_status meter_halt(work_meter *meter, halt cause);

/* `fraction` of the stage is done. */
sinter_status meter_spend(work_meter *meter, double work, double fraction);

static inline bool meter_affords(const work_meter *meter, double entries, double work) {
    return entries <= meter->most_entries && work <= meter->most_work;
}

#endif
