#include "tests/io/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

sinter_csr_arrays matrix_in(const char *path) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    cr_assert_eq(sinter_mtx_read_matrix(path, SINTER_MTX_ANY_SHAPE, &a), SINTER_OK, "%s",
                 sinter_last_error());
    return a;
}

sinter_csr_arrays matrix_from(const char *text) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    cr_assert_eq(sinter_mtx_read_matrix(write_text("a.mtx", text), SINTER_MTX_ANY_SHAPE, &a),
                 SINTER_OK, "%s\n%.300s", sinter_last_error(), text);
    return a;
}

void expect_matrix(sinter_csr_arrays a, sinter_dtype dtype, int rows, int cols,
                   const double *dense) {
    cr_assert(a.dtype == dtype && a.index_dtype == SINTER_I32 && a.rows == rows && a.cols == cols);
    const int32_t *offsets = a.row_offsets, *columns = a.columns;
    const double *values = a.values;
    const int parts = dtype == SINTER_C128 ? 2 : 1;
    cr_assert(offsets[0] == 0 && offsets[rows] == a.entries);
    for (int i = 0; i < rows; i++) {
        int32_t entry = offsets[i];
        for (int j = 0; j < cols; j++) {
            const bool stored = entry < offsets[i + 1] && columns[entry] == j;
            for (int part = 0; part < parts; part++) {
                const double got = stored ? values[entry * parts + part] : 0;
                const double wanted = dense[(i * cols + j) * parts + part];
                if (got != wanted)
                    cr_assert_fail("(%d,%d) has %.17g, not %.17g", i + 1, j + 1, got, wanted);
            }
            entry += stored;
        }
        cr_assert_eq(entry, offsets[i + 1], "row %d's columns do not rise", i + 1);
    }
    sinter_mtx_free_matrix(&a);
}

void expect_error(sinter_status status, sinter_status expected, const char *fragment) {
    cr_assert_eq(status, expected, "%s, not %s, for \"%s\"", sinter_status_name(status),
                 sinter_status_name(expected), fragment);
    cr_expect(strstr(sinter_last_error(), fragment), "\"%s\" lacks \"%s\"", sinter_last_error(),
              fragment);
}

void expect_bad_file(const char *path, int line, const char *cause) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    const sinter_status status = sinter_mtx_read_matrix(path, SINTER_MTX_ANY_SHAPE, &a);
    char place[256];
    snprintf(place, sizeof place, "sinter_mtx_read_matrix: %s:%d: ", path, line);
    expect_error(status, SINTER_BAD_FILE, cause);
    expect_error(status, SINTER_BAD_FILE, place);
    cr_expect(a.rows == 0 && !a.row_offsets && !a.columns && !a.values, "the arrays changed");
}

void pipe_to_stdin(const char *text) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_assert_eq(write(ends[1], text, strlen(text)), (ssize_t)strlen(text));
    close(ends[1]);
    cr_assert_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    close(ends[0]);
    clearerr(stdin);
}

uint64_t next_random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}
