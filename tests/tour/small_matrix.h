/* Matrices that an errand builds on its stack, a row at a time. */
#ifndef TESTS_TOUR_SMALL_MATRIX_H
#define TESTS_TOUR_SMALL_MATRIX_H

#include "tests/tour/tour.h"

enum { MOST_ENTRIES = 6 * UNKNOWNS };

typedef struct small_matrix {
    int32_t offsets[UNKNOWNS + 1], columns[MOST_ENTRIES], entries;
    double values[MOST_ENTRIES];
} small_matrix;

static inline void append(small_matrix *a, int32_t column, double value) {
    a->columns[a->entries] = column;
    a->values[a->entries++] = value;
}

/* Makes it the kit's matrix. */
static inline sinter_status create_small(kit *k, const small_matrix *a, int32_t rows) {
    const sinter_csr_arrays arrays = {sizeof arrays, SINTER_F64, SINTER_I32, rows,      rows,
                                      a->entries,    a->offsets, a->columns, a->values, 0};
    return sinter_csr_create(k->ctx, &arrays, &k->matrix);
}

#endif
