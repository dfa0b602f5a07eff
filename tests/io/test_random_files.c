/* Seeded random files against a dense matrix that is summed as the file is written. */
#include "tests/io/checks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(mtx_random, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static const struct symmetry {
    const char *name;
    double mirror[2]; /* factors for the real and imaginary parts; 0 for no mirror image */
} SYMMETRIES[] = {{"general", {0, 0}},
                  {"symmetric", {1, 1}},
                  {"hermitian", {1, -1}},
                  {"skew-symmetric", {-1, -1}}};

static int below(uint64_t *seed, int bound) {
    return (int)(next_random_bits(seed) % (uint64_t)bound);
}

static void print_random_entry(FILE *file, uint64_t *seed, const struct symmetry *symmetry,
                               int parts, int rows, int cols, double *dense) {
    int i = below(seed, rows), j = below(seed, cols);
    const bool mirrored = symmetry->mirror[0] != 0;
    /* Each pair keeps to one triangle, but the file uses both. */
    if (mirrored && (i < j) != ((i + j) % 3 == 0)) {
        const int swapped = i;
        i = j;
        j = swapped;
    }
    fprintf(file, "%d %d", i + 1, j + 1);
    for (int part = 0; part < parts; part++) {
        /* Sevenths round, so a sum in another order would differ. */
        const double value =
            i == j && symmetry->mirror[part] < 0 ? 0 : (below(seed, 2000001) - 1000000) / 7.0;
        fprintf(file, " %.17g", value);
        dense[(i * cols + j) * parts + part] += value;
        if (mirrored && i != j)
            dense[(j * cols + i) * parts + part] += symmetry->mirror[part] * value;
    }
    fputc('\n', file);
}

Test(mtx_random, unsorted_and_repeated_entries) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 160; trial++) {
        const struct symmetry *symmetry = &SYMMETRIES[trial % 4];
        const int parts = 1 + trial / 4 % 2;
        const int rows = 1 + below(&seed, 20), cols = trial % 4 ? rows : 1 + below(&seed, 700);
        const int count = below(&seed, 1500);
        double *dense = calloc((size_t)rows * (size_t)cols, 2 * sizeof *dense);
        char *text = NULL;
        size_t size = 0;
        FILE *file = open_memstream(&text, &size);
        fprintf(file, "%%%%MatrixMarket matrix coordinate %s %s\n%d %d %d\n",
                parts == 2 ? "complex" : "real", symmetry->name, rows, cols, count);
        for (int k = 0; k < count; k++)
            print_random_entry(file, &seed, symmetry, parts, rows, cols, dense);
        fclose(file);
        expect_matrix(matrix_from(text), parts == 2 ? SINTER_C128 : SINTER_F64, rows, cols, dense);
        free(text);
        free(dense);
    }
}

/* The worst case for an insertion sort, with columns that use all eight bytes. */
Test(mtx_random, one_long_row_in_reverse) {
    enum { LENGTH = 300000 };
    const int64_t step = INT64_MAX / LENGTH;
    FILE *file = fopen("a.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%s1 %" PRId64 " %d\n", GENERAL, INT64_MAX, LENGTH);
    for (int k = LENGTH - 1; k >= 0; k--)
        fprintf(file, "1 %" PRId64 " %d\n", k * step + 1, k);
    cr_assert_eq(fclose(file), 0);

    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    cr_assert_eq(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_ANY_SHAPE, &a), SINTER_OK);
    cr_assert(a.entries == LENGTH && a.index_dtype == SINTER_I64);
    int misplaced = 0;
    for (int k = 0; k < LENGTH; k++)
        misplaced +=
            ((const int64_t *)a.columns)[k] != k * step || ((const double *)a.values)[k] != k;
    cr_expect_eq(misplaced, 0);
    sinter_mtx_free_matrix(&a);
}

Test(mtx_random, damaged_files_are_read_or_refused_with_a_line) {
    static const char clean[] = COORDINATE("complex hermitian") "% c\n3 3 4\n1 1 2 0\n2 1 .5 -1\n"
                                                                "3 2 1D2 3\n2 1 1e3 4\n";
    static const char damage[] = "0123456789 \n\r%-+.,eDx\xFF"; /* and its NUL */
    uint64_t seed = 2;
    int accepted = 0, refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        for (int hits = 1 + below(&seed, 2); hits > 0; hits--) {
            const int place = below(&seed, sizeof clean - 1);
            text[place] = damage[below(&seed, sizeof damage)];
        }
        sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
        const sinter_status status = sinter_mtx_read_matrix(
            write_bytes("a.mtx", text, sizeof clean - 1), SINTER_MTX_ANY_SHAPE, &a);
        if (status == SINTER_OK)
            cr_assert_eq(((const int32_t *)a.row_offsets)[a.rows], a.entries);
        else
            expect_error(status, SINTER_BAD_FILE, "a.mtx:");
        ++*(status == SINTER_OK ? &accepted : &refused);
        sinter_mtx_free_matrix(&a);
    }
    cr_expect(accepted > 0 && refused > 0);
}
