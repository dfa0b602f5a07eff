/* One contraction on random data, held against the oracle. */
#ifndef TESTS_CONTRACT_TRIAL_H
#define TESTS_CONTRACT_TRIAL_H

#include "tests/reference/contraction.h"
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

enum { A, B, C };

typedef struct trial_types {
    sinter_dtype of[3];
} trial_types;

static inline trial_types all_in(sinter_dtype dtype) {
    return (trial_types){{dtype, dtype, dtype}};
}

typedef struct trial {
    sinter_context *ctx;
    sinter_dtype dtype; /* c's */
    char labels[3][SINTER_MAX_RANK + 1], spec[3 * SINTER_MAX_RANK + 8];
    bool conjugates[2];
    placed tensors[3];
    number alpha, beta;
    number *values[3]; /* dense; c's are what it holds before a run */
    char *c_image;     /* those as elements, or NaN where beta is 0 */
} trial;

/* `spec` has "->", and only letters and '*' otherwise. `shapes` may hold a 1 that the other input
   outgrows. With `is_plain` the tensors are dense and row-major, and else in random layouts. */
trial trial_open(sinter_context *ctx, random_source *random, trial_types types, const char *spec,
                 int64_t shapes[3][SINTER_MAX_RANK], bool is_plain);
/* The same with extents such as "i=3 j=4". */
trial mixed_trial_of(sinter_context *ctx, random_source *random, trial_types types,
                     const char *spec, const char *extents, bool is_plain);
trial trial_of(sinter_context *ctx, random_source *random, sinter_dtype dtype, const char *spec,
               const char *extents, bool is_plain);
/* Of a random spec, with repeated, broadcast and empty indices. */
trial random_trial(sinter_context *ctx, random_source *random, trial_types types);
void trial_close(trial *t);

void trial_reset(trial *t);
/* Of c as it is now. Long results are sampled, but every element must have been written. */
void trial_check(const trial *t, const char *how);

/* NULL if a BLAS kernel was asked for and refused. */
sinter_contraction *trial_plan(const trial *t, sinter_contraction_kernel kernel,
                               int64_t workspace_limit);
sinter_contraction_info info_of(const sinter_contraction *plan);
/* Resets c, runs the plan, and checks c. */
void trial_run(trial *t, const sinter_contraction *plan);

#endif
