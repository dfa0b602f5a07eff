#include "tests/cli/system_files.h"

#include "tests/cli/command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void write_and_free_matrix(const char *path, host_matrix a) {
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fprintf(file, "%s%" PRId64 " %" PRId64 " %" PRId64 "\n", BANNER("coordinate real general"),
            a.rows, a.rows, a.entries);
    for (int64_t row = 0; row < a.rows; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            fprintf(file, "%" PRId64 " %" PRId64 " %.17g\n", row + 1, a.columns[k] + 1,
                    creal(a.values[k]));
    cr_assert_eq(fclose(file), 0);
    matrix_free(&a);
}

void write_and_free_array(const char *path, sinter_dtype dtype, int64_t rows, int64_t columns,
                          number *values) {
    const int64_t step = dtype == SINTER_F64 ? 2 : 1; /* real parts are every other double */
    const sinter_tensor array = sinter_matrix(values, dtype, rows, columns, step * columns, step);
    OK(sinter_mtx_write_columns(path, &array, NULL));
    free(values);
}
