/* One call of a reducer on random elements, held against the oracle. */
#ifndef TESTS_REDUCERS_TRIAL_H
#define TESTS_REDUCERS_TRIAL_H

#include "tests/reducers/inputs.h"
#include "tests/support/placed.h"

typedef struct problem {
    int rank;
    int64_t shape[SINTER_MAX_RANK];
    uint64_t reduced; /* a bit for each axis */
} problem;

typedef enum storage { ROW_MAJOR, MISALIGNED, COLUMN_MAJOR, SCATTERED, STORAGES } storage;

typedef struct trial {
    reducer_id id;
    sinter_dtype dtype;
    problem problem;
    flavour flavour;
    storage storage; /* of x. Unless that is ROW_MAJOR, the results are scattered. */
    uint64_t seed;
} trial;

/* Returns a hash of the results, which does not depend on the storage. If every axis is reduced,
   the whole-tensor call runs too, with its results on either side, and must give the same bits. */
uint64_t run_trial(sinter_context *ctx, trial setup);

#endif
