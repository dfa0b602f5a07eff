/* Every format, field and symmetry, against matrices written out by hand. */
#include "tests/io/checks.h"

#include <math.h>

TestSuite(mtx_kinds, .init = enter_scratch_directory, .fini = remove_scratch_directory);

Test(mtx_kinds, coordinate_fields) {
    expect_matrix(matrix_from(GENERAL "2 3 3\n1 1 1.5\n2 3 -2\n1 2 4\n"), SINTER_F64, 2, 3,
                  (double[]){1.5, 4, 0, 0, 0, -2});
    expect_matrix(matrix_from(COORDINATE("integer general") "2 2 2\n1 2 -7\n2 1 3.0\n"), SINTER_F64,
                  2, 2, (double[]){0, -7, 3, 0});
    expect_matrix(matrix_from(COORDINATE("pattern general") "2 2 2\n1 2\n2 2\n"), SINTER_F64, 2, 2,
                  (double[]){0, 1, 0, 1});
    expect_matrix(matrix_from(COORDINATE("complex general") "1 2 2\n1 2 3 -4\n1 1 1 2\n"),
                  SINTER_C128, 1, 2, (double[]){1, 2, 3, -4});
}

Test(mtx_kinds, coordinate_symmetries) {
    expect_matrix(matrix_from(COORDINATE("real symmetric") "2 2 2\n1 1 1\n2 1 5\n"), SINTER_F64, 2,
                  2, (double[]){1, 5, 5, 0});
    expect_matrix(matrix_from(COORDINATE("real hermitian") "2 2 1\n2 1 5\n"), SINTER_F64, 2, 2,
                  (double[]){0, 5, 5, 0});
    expect_matrix(matrix_from(COORDINATE("real skew-symmetric") "2 2 2\n2 1 5\n2 2 0\n"),
                  SINTER_F64, 2, 2, (double[]){0, -5, 5, 0});
    expect_matrix(matrix_from(COORDINATE("pattern symmetric") "2 2 2\n2 1\n2 2\n"), SINTER_F64, 2,
                  2, (double[]){0, 1, 1, 1});
    expect_matrix(matrix_from(COORDINATE("complex symmetric") "2 2 2\n1 1 1 1\n2 1 2 3\n"),
                  SINTER_C128, 2, 2, (double[]){1, 1, 2, 3, 2, 3, 0, 0});
    expect_matrix(matrix_from(COORDINATE("complex hermitian") "2 2 2\n1 1 1 0\n2 1 2 3\n"),
                  SINTER_C128, 2, 2, (double[]){1, 0, 2, -3, 2, 3, 0, 0});
    expect_matrix(matrix_from(COORDINATE("complex skew-symmetric") "2 2 1\n2 1 2 3\n"), SINTER_C128,
                  2, 2, (double[]){0, 0, -2, -3, 2, 3, 0, 0});
}

Test(mtx_kinds, either_triangle_may_be_stored) {
    expect_matrix(matrix_from(COORDINATE("real symmetric") "3 3 3\n1 2 5\n1 3 6\n2 3 7\n"),
                  SINTER_F64, 3, 3, (double[]){0, 5, 6, 5, 0, 7, 6, 7, 0});
    expect_matrix(matrix_from(COORDINATE("real symmetric") "3 3 3\n1 2 5\n3 1 6\n2 3 7\n"),
                  SINTER_F64, 3, 3, (double[]){0, 5, 6, 5, 0, 7, 6, 7, 0});
    expect_matrix(matrix_from(COORDINATE("complex hermitian") "2 2 1\n1 2 2 3\n"), SINTER_C128, 2,
                  2, (double[]){0, 0, 2, 3, 2, -3, 0, 0});
    expect_matrix(matrix_from(COORDINATE("integer skew-symmetric") "2 2 1\n1 2 4\n"), SINTER_F64, 2,
                  2, (double[]){0, 4, -4, 0});
}

Test(mtx_kinds, arrays_run_down_the_columns) {
    expect_matrix(matrix_from(ARRAY("real general") "2 3\n1\n2\n3\n4\n5\n6\n"), SINTER_F64, 2, 3,
                  (double[]){1, 3, 5, 2, 4, 6});
    expect_matrix(matrix_from(ARRAY("integer symmetric") "3 3\n1\n2\n3\n4\n5\n6\n"), SINTER_F64, 3,
                  3, (double[]){1, 2, 3, 2, 4, 5, 3, 5, 6});
    expect_matrix(matrix_from(ARRAY("real skew-symmetric") "3 3\n1\n2\n3\n"), SINTER_F64, 3, 3,
                  (double[]){0, -1, -2, 1, 0, -3, 2, 3, 0});
    expect_matrix(matrix_from(ARRAY("complex hermitian") "2 2\n1 0\n2 3\n4 0\n"), SINTER_C128, 2, 2,
                  (double[]){1, 0, 2, -3, 2, 3, 4, 0});
}

Test(mtx_kinds, empty_matrices) {
    const double zeros[4] = {0};
    expect_matrix(matrix_from(GENERAL "2 2 0\n"), SINTER_F64, 2, 2, zeros);
    expect_matrix(matrix_from(GENERAL "0 0 0\n"), SINTER_F64, 0, 0, zeros);
    expect_matrix(matrix_from(ARRAY("real general") "0 3\n"), SINTER_F64, 0, 3, zeros);
    expect_matrix(matrix_from(ARRAY("real skew-symmetric") "1 1\n"), SINTER_F64, 1, 1, zeros);
}

Test(mtx_kinds, repeats_are_summed_in_file_order) {
    /* 1e17 + 1 rounds to 1e17, so the order decides between 0 and 1. */
    expect_matrix(matrix_from(GENERAL "1 2 6\n1 2 1e17\n1 1 1e17\n1 2 1\n1 1 -1e17\n1 2 -1e17\n"
                                      "1 1 1\n"),
                  SINTER_F64, 1, 2, (double[]){1, 0});
    expect_matrix(matrix_from(COORDINATE("complex hermitian") "2 2 2\n2 1 1 2\n2 1 3 4\n"),
                  SINTER_C128, 2, 2, (double[]){0, 0, 4, -6, 4, 6, 0, 0});
}

Test(mtx_kinds, explicit_zeros_are_kept) {
    sinter_csr_arrays a = matrix_from(GENERAL "2 2 3\n1 2 0\n2 1 -0.0\n2 2 3\n");
    cr_assert_eq(a.entries, 3);
    cr_expect(signbit(((const double *)a.values)[1]));
    expect_matrix(a, SINTER_F64, 2, 2, (double[]){0, 0, 0, 3});
}

Test(mtx_kinds, indices_widen_only_when_they_must) {
    sinter_csr_arrays a = matrix_from(GENERAL "1 2147483647 1\n1 2147483647 5\n");
    cr_assert_eq(a.index_dtype, SINTER_I32);
    cr_expect_eq(((const int32_t *)a.columns)[0], 2147483646);
    sinter_mtx_free_matrix(&a);

    a = matrix_from(GENERAL "2 9223372036854775807 2\n2 9223372036854775807 5\n2 3 6\n");
    cr_assert_eq(a.index_dtype, SINTER_I64);
    cr_expect_arr_eq(a.row_offsets, ((int64_t[]){0, 0, 2}), 3 * sizeof(int64_t));
    cr_expect_arr_eq(a.columns, ((int64_t[]){2, INT64_MAX - 1}), 2 * sizeof(int64_t));
    cr_expect_arr_eq(a.values, ((double[]){6, 5}), 2 * sizeof(double));
    sinter_mtx_free_matrix(&a);
}

Test(mtx_kinds, freeing_resets_the_arrays) {
    sinter_csr_arrays a = matrix_from(GENERAL "1 1 1\n1 1 1\n");
    sinter_mtx_free_matrix(&a);
    cr_expect(a.size == sizeof a && a.entries == 0 && !a.row_offsets && !a.columns && !a.values);
    sinter_mtx_free_matrix(&a);
    sinter_mtx_free_matrix(NULL);
}
