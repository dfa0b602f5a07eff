/* A front: the dense block in which a few pivots meet all the rows and columns that they touch. */
#ifndef HOST_FACTOR_FRONT_H
#define HOST_FACTOR_FRONT_H

#include "device/factor/formulas/numbers.h"
#include "host/factor/meter.h"
#include "reductions/threads/team.h"

/* Columns are updated a tile at a time, and rows a vector at a time. Padding lets both overrun. */
enum { FRONT_TILE = 8, FRONT_MAX_PANEL = 64 };

typedef struct front {
    struct front *sibling; /* that waits for the same pivot */
    int32_t size;
    int32_t summed; /* the first rows and columns have all their entries, so they may hold pivots */
    int32_t pivots; /* and the first of those do */
    int32_t *rows, *columns;
    /* Column by column. Complex numbers have their imaginary parts apart, and otherwise that is
     * NULL. */
    int64_t pitch;
    double *re, *im;
} front;

/* All zeros. free() ends it. */
sinter_status front_create(int32_t size, int32_t summed, bool is_complex, front **self);

SINTER_INLINE wide front_load(const front *self, int64_t i, int64_t j) {
    return sinter_c128_make(self->re[j * self->pitch + i],
                            self->im ? self->im[j * self->pitch + i] : 0);
}

SINTER_INLINE void front_add(const front *self, int64_t i, int64_t j, wide value) {
    self->re[j * self->pitch + i] += value.re;
    if (self->im)
        self->im[j * self->pitch + i] += value.im;
}

typedef struct front_rules {
    bool keeps_diagonal; /* see elimination */
    double faint;        /* likewise */
    double foreseen_work;
    double reached; /* the share of the pivots that there will be after this front */
    work_meter *meter;
    const cpu_team *team;
} front_rules;

/* Takes all the stable pivots that it can find, and if every row is summed, the rest too. That
   leaves L below the diagonal, D U on and above it, and what remains of the matrix after those. */
sinter_status front_eliminate(front *self, const front_rules *rules);

/* panel.c. Brings the columns after the pivots up to date with the last `depth` of those. */
void front_apply_panel(const front *self, int depth, const cpu_team *team);

#endif
