#include "host/cli/structure.h"

#include "host/cli/number_text.h"
#include "host/common/indices.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct value {
    double re, im;
} value;

static value stored_value(const sinter_csr_arrays *a, int64_t entry) {
    const double *values = a->values;
    return a->dtype == SINTER_C128 ? (value){values[2 * entry], values[2 * entry + 1]}
                                   : (value){values[entry], 0};
}

/* Zero where nothing is stored. */
static value value_at(const sinter_csr_arrays *a, int64_t row, int64_t col) {
    int64_t low = index_at(a, a->row_offsets, row), high = index_at(a, a->row_offsets, row + 1);
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        const int64_t found = index_at(a, a->columns, middle);
        if (found == col)
            return stored_value(a, middle);
        if (found < col)
            low = middle + 1;
        else
            high = middle;
    }
    return (value){0, 0};
}

int64_t find_zero_diagonal(const sinter_csr_arrays *a) {
    for (int64_t row = 0; row < a->rows; row++) {
        const value diagonal = value_at(a, row, row);
        if (diagonal.re == 0 && diagonal.im == 0)
            return row;
    }
    return -1;
}

static void describe_entry(const sinter_csr_arrays *a, int64_t row, int64_t col, char *text,
                           size_t size) {
    const value entry = value_at(a, row, col);
    char imaginary[sizeof(number_text) + 2] = "";
    if (entry.im != 0)
        snprintf(imaginary, sizeof imaginary, "%c%si", entry.im < 0 ? '-' : '+',
                 format_number(fabs(entry.im)).text);
    snprintf(text, size, "A(%" PRId64 ",%" PRId64 ") = %s%s", row + 1, col + 1,
             format_number(entry.re).text, imaginary);
}

void describe_asymmetry(const sinter_csr_arrays *a, int64_t i, int64_t j, char *text, size_t size) {
    char entry[128], mirror[128];
    describe_entry(a, i, j, entry, sizeof entry);
    describe_entry(a, j, i, mirror, sizeof mirror);
    if (i == j)
        snprintf(text, size, "%s is not real", entry);
    else
        snprintf(text, size, "%s but %s", entry, mirror);
}
