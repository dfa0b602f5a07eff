/* Gaussian elimination on the host, complete or not, of a matrix that has been scaled and ordered.
   Rows and columns go by their places in that matrix, until `pivot_rows` and `pivot_columns` have
   said where pivoting has put them. */
#ifndef HOST_FACTOR_ELIMINATION_H
#define HOST_FACTOR_ELIMINATION_H

#include "host/core/arena.h"
#include "host/factor/lines.h"
#include "host/factor/meter.h"
#include "reductions/threads/team.h"

typedef struct elimination {
    /* The task. */
    lines rows;
    int32_t singletons;  /* see ordering */
    bool keeps_diagonal; /* pivots come from there alone, so that a Hermitian matrix stays so */
    double faint;        /* an entry below this may be only rounding */
    double foreseen_entries, foreseen_work;
    work_meter *meter;

    /* The result, with a line for each pivot: its column of L, and its row of U. Both are divided
       by it, and leave it out. A pivot of 0 stands for an equation and an unknown that are dropped.
     */
    lines lower, upper;
    wide *pivots;
    int32_t *pivot_rows, *pivot_columns;
    int32_t pivot_count;
    int32_t failed_pivots, first_failed; /* the latter counts the pivots before it */
    arena memory;
} elimination;

static inline void note_failure(elimination *self, int32_t pivot) {
    self->first_failed = self->failed_pivots++ == 0 ? pivot : self->first_failed;
}

/* multifrontal.c. Complete LU, with threshold pivoting. */
sinter_status eliminate_completely(elimination *task, const cpu_team *team);

/* threshold.c. Saad's ILUT with pivoting. */
typedef struct drop_rule {
    double tolerance, fill_ratio;
} drop_rule;

sinter_status eliminate_with_drops(elimination *task, drop_rule rule);

/* nullity.c. Puts `stand_in` for the pivots that are 0, or that an `error` in each entry could make
   so. The lines' indices count pivots by now. */
sinter_status replace_null_pivots(elimination *task, double error, wide stand_in);

#endif
