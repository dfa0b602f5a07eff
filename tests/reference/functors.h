/* For each built-in functor: a uniform way to call it, and its oracle. */
#ifndef TESTS_REFERENCE_FUNCTORS_H
#define TESTS_REFERENCE_FUNCTORS_H

#include "tests/reference/numbers.h"

enum { ROW_SCALARS = 3, ROW_VECTORS = 10, ROW_RESULTS = 3 };

typedef struct exact_sums {
    sinter_dtype dtype;
    int64_t site_length, elements, sites;
    quad total[ROW_RESULTS];
    double magnitude[ROW_RESULTS]; /* the sum of the terms' sizes */
    double roundings[ROW_RESULTS]; /* how many the formula itself allows */
    quad site_x, site_r;
    bool takes_root, is_extreme, is_mean;
} exact_sums;

typedef struct functor_row {
    const char *name, *vectors, *arguments;
    int results;
    sinter_status (*call)(sinter_context *ctx, int64_t site, const sinter_scalar *scalars,
                          sinter_tensor *vectors, double *result);
    /* Both take one element of each vector. */
    void (*update)(const number *scalars, number *values);
    void (*add_element)(exact_sums *sums, const number *values, const number *old_values);
} functor_row;

extern const functor_row functor_rows[]; /* ends with a row without a name */
#define FOR_EACH_FUNCTOR(row) for (const functor_row *(row) = functor_rows; (row)->name; ++(row))

const functor_row *functor_named(const char *name);
int vector_count(const functor_row *row);
bool takes_site(const functor_row *row);

/* Result r for the elements that were added, had they been there `repeats` times. */
double exact_result(const exact_sums *sums, int r, int64_t repeats);

#endif
