/* A Matrix Market file as a list of numbers, read with no code of the library's and no checks. It
   means something only if the library accepts the file. */
#ifndef TESTS_FUZZ_PLAIN_MTX_H
#define TESTS_FUZZ_PLAIN_MTX_H

#include "tests/reference/numbers.h"

typedef struct plain_entry {
    int64_t row, col; /* from 0 */
    number value;
} plain_entry;

typedef struct plain_mtx {
    bool is_complex;
    int64_t rows, cols, count;
    plain_entry *entries; /* in the file's order, each before its mirror image; the caller frees */
} plain_mtx;

plain_mtx plain_mtx_read(const uint8_t *data, size_t size);

#endif
