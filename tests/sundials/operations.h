/* Every vector operation, called with seeded operands and with each aliasing that SUNDIALS allows.
 */
#ifndef TESTS_SUNDIALS_OPERATIONS_H
#define TESTS_SUNDIALS_OPERATIONS_H

#include "tests/sundials/support.h"

/* Lists are longer than the batches in which the binding passes them on. */
enum { LONGEST_LIST = 36, POOL = 2 * LONGEST_LIST + 3 };

/* Two trials with the same seed make the same call, whatever kind their vectors are. */
typedef struct trial {
    N_Vector v[POOL];
    random_source random;
    sunrealtype results[LONGEST_LIST];
} trial;

typedef struct operation {
    const char *name;
    void (*run)(trial *t);
    bool is_local;
} operation;

/* Ends with a NULL name. */
extern const operation operations[];

/* A multiple of 1/4 from -2.5 to 2.5. So products and sums are exact in any order, and 0 and the
   thresholds of masks and constraints are common. */
sunrealtype draw_real(random_source *random);

/* Compares `trials` calls of each with the serial vector's. This rank holds `count` elements of
   `length`, from `first` on. */
typedef struct comparison {
    sunindextype length, first, count;
    int trials;
    bool is_unfused;
} comparison;

void compare_with_serial(sinter_context *ctx, comparison plan);

#endif
