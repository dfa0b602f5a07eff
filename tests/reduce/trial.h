/* One call of a functor on seeded random data, with what went in and what came out. */
#ifndef TESTS_REDUCE_TRIAL_H
#define TESTS_REDUCE_TRIAL_H

#include "tests/reference/functors.h"
#include "tests/support/placed.h"

typedef enum trial_layout { DENSE, MISALIGNED, STRIDED, SCATTERED, TRIAL_LAYOUTS } trial_layout;

/* The data depends on the row, the type, the length and `cancels` alone. */
typedef struct trial {
    const functor_row *row;
    sinter_dtype dtype;
    int64_t length, site;
    trial_layout layout;
    bool on_device; /* the scalars and the result */
    /* Values of very different sizes that nearly cancel in dots, so the order of
       additions shows. */
    bool cancels;

    number scalars[ROW_SCALARS], *before[ROW_VECTORS], *after[ROW_VECTORS];
    double results[ROW_RESULTS];
} trial;

void trial_run(sinter_context *ctx, trial *run);
void trial_free(trial *run);

/* Of the results and the vectors afterwards. */
uint64_t trial_hash(const trial *run, uint64_t hash);

/* For messages. The text stays until the next call. */
const char *trial_name(const trial *run);

#endif
