/* Test data in a context's memory: any view, with guard bytes around and between its elements. The
   guards are NaN in every floating type, so a stray read shows as well as a stray write. */
#ifndef TESTS_SUPPORT_PLACED_H
#define TESTS_SUPPORT_PLACED_H

#include "tests/reference/numbers.h"
#include "tests/support/backends.h"

enum { GUARD_BYTE = 0xff };

typedef struct arrangement {
    sinter_tensor view; /* without data or type */
    int shift;          /* parts of an element past a 16-byte boundary */
} arrangement;

arrangement dense(int64_t length);
arrangement spaced(int64_t length, int64_t stride, int shift);
/* Axes in a random order in memory, some reversed or padded. No two indices share an element. */
arrangement scattered(random_source *random, int rank, const int64_t *shape);

typedef struct placed {
    sinter_context *ctx;
    sinter_tensor view, buffer;
    int64_t count;
} placed;

/* `elements` is dense and row-major. If it is NULL, the elements start as guard bytes. */
placed place_raw(sinter_context *ctx, sinter_dtype dtype, arrangement where, const void *elements);
placed place(sinter_context *ctx, sinter_dtype dtype, arrangement where, const number *values);
placed place_doubles(sinter_context *ctx, int64_t count, const double *values);

/* These assert that the guards are whole. The caller frees the numbers. */
void fetch_raw(const placed *data, void *elements);
number *fetch(const placed *data);

void discard(placed *data);

#endif
