/* The fused operations, on the lists of vectors that SUNDIALS passes. */
#ifndef BINDINGS_SUNDIALS_VECTOR_LIST_H
#define BINDINGS_SUNDIALS_VECTOR_LIST_H

#include "bindings/sundials/vector.h"

/* An array of vectors, or one column of an array of arrays. */
typedef struct vector_list {
    N_Vector *array;
    N_Vector **rows;
    int column;
} vector_list;

static inline vector_list list_of(N_Vector *array) {
    return (vector_list){array, NULL, 0};
}

static inline vector_list column_of(N_Vector **rows, int column) {
    return (vector_list){NULL, rows, column};
}

sinter_status check_count(const char *name, int count);

/* z = the sum of c[i] x[i]. Of three or more, only x[0] may be z. */
sinter_status combine(family *kin, int count, const sunrealtype *c, vector_list x, N_Vector z);

/* z[i] = a[i] x + y[i] */
sinter_status add_to_each(family *kin, int count, const sunrealtype *a, N_Vector x, vector_list y,
                          vector_list z);

/* dots[i] = <x, y[i]> */
sinter_status dot_with_each(family *kin, int count, N_Vector x, vector_list y, sunrealtype *dots);

/* Replaces each by its sum over the ranks. */
sinter_status sum_each(family *kin, int count, sunrealtype *sums);

#endif
