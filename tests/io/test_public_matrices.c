/* Matrices from the SuiteSparse collection, when SINTER_TEST_DATA says where they are. */
#include "tests/io/checks.h"

#include <math.h>

/* `checksum` is the sum of (i + 2 j) A(i,j), counting from 1, worked out in exact fractions. Its
   weights tell a matrix from its transpose and from its conjugate. */
static const struct {
    const char *name;
    int64_t rows, entries;
    sinter_dtype dtype;
    double checksum[2];
} MATRICES[] = {
    {"494_bus", 494, 1666, SINTER_F64, {6586.8085443, 0}},
    {"LFAT5", 14, 46, SINTER_F64, {226563569.222, 0}},
    {"bcspwr01", 39, 131, SINTER_F64, {7098, 0}},
    {"bcsstk01", 48, 400, SINTER_F64, {3.6895533935e+12, 0}},
    {"cage5", 37, 233, SINTER_F64, {2064.68604914, 0}},
    {"gr_30_30", 900, 7744, SINTER_F64, {481134, 0}},
    {"mhd1280b", 1280, 22778, SINTER_C128, {418886.424213, 0.000184511299828}},
    {"orsirr_1", 1030, 6858, SINTER_F64, {142117597.003, 0}},
    {"plskz362", 362, 1760, SINTER_F64, {982.538195472, 0}},
    {"young1c", 841, 4089, SINTER_C128, {24478440.212, -7965311.412}},
};

static double checksum(const sinter_csr_arrays *a, int parts, int part) {
    const int32_t *offsets = a->row_offsets, *columns = a->columns;
    const double *values = a->values;
    long double sum = 0;
    for (int32_t i = 0; i < a->rows; i++)
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            sum += (long double)(i + 1 + 2 * (columns[k] + 1)) * values[k * parts + part];
    return (double)sum;
}

Test(mtx_public, sizes_and_checksums) {
    for (size_t m = 0; m < COUNT(MATRICES); m++) {
        const char *path = public_matrix_path(MATRICES[m].name);
        sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
        cr_assert_eq(sinter_mtx_read_matrix(path, SINTER_MTX_SQUARE, &a), SINTER_OK, "%s",
                     sinter_last_error());
        cr_assert(a.rows == MATRICES[m].rows && a.entries == MATRICES[m].entries &&
                      a.dtype == MATRICES[m].dtype,
                  "%s", path);
        const int parts = a.dtype == SINTER_C128 ? 2 : 1;
        for (int part = 0; part < parts; part++) {
            const double expected = MATRICES[m].checksum[part];
            cr_expect_float_eq(checksum(&a, parts, part), expected, 1e-9 * fabs(expected), "%s",
                               path);
        }
        sinter_mtx_free_matrix(&a);
    }
}
