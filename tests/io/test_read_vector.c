/* Reading files of one column or one row. */
#include "tests/io/checks.h"

TestSuite(mtx_read_vector, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static void expect_vector(const char *text, sinter_dtype dtype, int64_t length,
                          const double *values) {
    const int64_t demands[] = {length, SINTER_MTX_ANY_LENGTH};
    for (size_t i = 0; i < COUNT(demands); i++) {
        sinter_tensor b;
        cr_assert_eq(sinter_mtx_read_vector(write_text("b.mtx", text), demands[i], &b), SINTER_OK,
                     "%s", sinter_last_error());
        cr_assert(b.dtype == dtype && b.rank == 1 && b.shape[0] == length && b.strides[0] == 1);
        cr_expect_arr_eq(b.data, values, (size_t)length * sinter_dtype_size(dtype));
        sinter_mtx_free_vector(&b);
        cr_expect_null(b.data);
    }
}

Test(mtx_read_vector, arrays) {
    expect_vector(ARRAY("real general") "3 1\n1.5\n-0\n2\n", SINTER_F64, 3,
                  (double[]){1.5, -0.0, 2});
    expect_vector(ARRAY("complex general") "2 1\n1 2\n3 4\n", SINTER_C128, 2,
                  (double[]){1, 2, 3, 4});
    expect_vector(ARRAY("integer symmetric") "1 1\n7\n", SINTER_F64, 1, (double[]){7});
}

Test(mtx_read_vector, coordinates_leave_zeros_and_sum_repeats) {
    expect_vector(GENERAL "4 1 3\n3 1 2\n1 1 5\n3 1 0.5\n", SINTER_F64, 4,
                  (double[]){5, 0, 2.5, 0});
    expect_vector(COORDINATE("complex general") "2 1 1\n2 1 3 4\n", SINTER_C128, 2,
                  (double[]){0, 0, 3, 4});
}

Test(mtx_read_vector, a_row_is_a_vector_too) {
    expect_vector(ARRAY("real general") "1 3\n7\n8\n9\n", SINTER_F64, 3, (double[]){7, 8, 9});
    expect_vector(COORDINATE("complex general") "1 3 2\n1 3 1 2\n1 1 3 4\n", SINTER_C128, 3,
                  (double[]){3, 4, 0, 0, 1, 2});
}

Test(mtx_read_vector, vector_banners) {
    expect_vector(VECTOR("array real") "3\n1.5\n0\n2\n", SINTER_F64, 3, (double[]){1.5, 0, 2});
    expect_vector(VECTOR("array complex") "1\n3 4\n", SINTER_C128, 1, (double[]){3, 4});
    expect_vector(VECTOR("coordinate real") "3\n1 7\n3 9\n2 8\n", SINTER_F64, 3,
                  (double[]){7, 8, 9});
    expect_vector(VECTOR("coordinate integer") "3 1\n2 8\n", SINTER_F64, 3, (double[]){0, 8, 0});
    expect_vector(VECTOR("coordinate complex") "2 1\n2 3 4\n", SINTER_C128, 2,
                  (double[]){0, 0, 3, 4});
    expect_vector(VECTOR("coordinate pattern") "3 2\n3\n1\n", SINTER_F64, 3, (double[]){1, 0, 1});
}

Test(mtx_read_vector, a_demanded_length_lifts_the_limit_on_empty_rows) {
    enum { LENGTH = 16777219 };
    sinter_tensor b;
    write_text("b.mtx", GENERAL "16777219 1 1\n16777219 1 5\n");
    expect_error(sinter_mtx_read_vector("b.mtx", SINTER_MTX_ANY_LENGTH, &b), SINTER_BAD_FILE,
                 "too many empty rows");
    cr_assert_eq(sinter_mtx_read_vector("b.mtx", LENGTH, &b), SINTER_OK);
    cr_expect_eq(((const double *)b.data)[LENGTH - 1], 5);
    sinter_mtx_free_vector(&b);
}

Test(mtx_read_vector, wrong_shapes_name_the_line) {
    sinter_tensor b = {0};
    write_text("b.mtx", ARRAY("real general") "% b\n2 1\n1\n2\n");
    expect_error(sinter_mtx_read_vector("b.mtx", 3, &b), SINTER_BAD_FILE,
                 "b.mtx:3: the vector has length 2, but length 3 is needed");
    write_text("b.mtx", ARRAY("real general") "1 2\n1\n2\n");
    expect_error(sinter_mtx_read_vector("b.mtx", 1, &b), SINTER_BAD_FILE,
                 "b.mtx:2: the vector has length 2, but length 1 is needed");
    write_text("b.mtx", GENERAL "2 3 0\n");
    expect_error(sinter_mtx_read_vector("b.mtx", 2, &b), SINTER_BAD_FILE,
                 "b.mtx:2: a vector must be n x 1 or 1 x n, but this is 2 x 3");
    cr_expect(!b.data && b.rank == 0);
}

Test(mtx_read_vector, bad_arguments) {
    sinter_tensor b = {0};
    expect_error(sinter_mtx_read_vector("b.mtx", -2, &b), SINTER_INVALID_ARGUMENT, "length is -2");
    expect_error(sinter_mtx_read_vector("b.mtx", 1, NULL), SINTER_INVALID_ARGUMENT,
                 "vector is NULL");
    sinter_mtx_free_vector(&b);
    sinter_mtx_free_vector(NULL);
}
