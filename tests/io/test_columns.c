/* Reading and writing n x k files. */
#include "tests/io/checks.h"

#include <math.h>

#define ANY SINTER_MTX_ANY_LENGTH

TestSuite(mtx_columns, .init = enter_scratch_directory, .fini = remove_scratch_directory);

/* `values` holds one column after another. */
static void expect_columns(const char *text, int64_t length, sinter_dtype dtype, int64_t rows,
                           int64_t cols, const double *values) {
    sinter_tensor b;
    cr_assert_eq(sinter_mtx_read_columns(write_text("b.mtx", text), length, &b), SINTER_OK, "%s",
                 sinter_last_error());
    cr_assert(b.dtype == dtype && b.rank == 2 && b.shape[0] == rows && b.shape[1] == cols);
    cr_assert(b.strides[0] == 1 && b.strides[1] == rows);
    cr_expect_arr_eq(b.data, values, (size_t)(rows * cols) * sinter_dtype_size(dtype));
    sinter_mtx_free_vector(&b);
}

static void expect_unread(const char *text, int64_t length, const char *cause) {
    sinter_tensor b = {0};
    expect_error(sinter_mtx_read_columns(write_text("b.mtx", text), length, &b), SINTER_BAD_FILE,
                 cause);
    cr_expect(!b.data && b.rank == 0);
}

static void expect_written(sinter_tensor columns, const char *comment, const char *expected) {
    char text[256];
    cr_assert_eq(sinter_mtx_write_columns("x.mtx", &columns, comment), SINTER_OK, "%s",
                 sinter_last_error());
    cr_expect_str_eq(read_text("x.mtx", text, sizeof text), expected);
}

static void expect_unwritten(sinter_tensor columns, const char *cause) {
    expect_error(sinter_mtx_write_columns("x.mtx", &columns, NULL), SINTER_INVALID_ARGUMENT, cause);
    cr_expect_eq(count_files(), 0);
}

Test(mtx_columns, are_read_from_each_kind_of_file) {
    expect_columns(ARRAY("real general") "3 2\n1\n2\n3\n4\n-0\n6\n", 3, SINTER_F64, 3, 2,
                   (double[]){1, 2, 3, 4, -0.0, 6});
    expect_columns(GENERAL "2 3 3\n1 3 5\n2 1 7\n1 3 0.5\n", ANY, SINTER_F64, 2, 3,
                   (double[]){0, 7, 0, 0, 5.5, 0});
    expect_columns(COORDINATE("complex hermitian") "2 2 1\n2 1 3 4\n", 2, SINTER_C128, 2, 2,
                   (double[]){0, 0, 3, 4, 3, -4, 0, 0});
    expect_columns(VECTOR("array real") "2\n8\n9\n", ANY, SINTER_F64, 2, 1, (double[]){8, 9});
    expect_columns(ARRAY("real general") "0 2\n", 0, SINTER_F64, 0, 2, (double[]){0});
}

Test(mtx_columns, a_row_is_a_column_only_if_it_has_the_length) {
    static const char row[] = ARRAY("real general") "1 3\n7\n8\n9\n";
    const double values[] = {7, 8, 9};
    expect_columns(row, 3, SINTER_F64, 3, 1, values);
    expect_columns(row, 1, SINTER_F64, 1, 3, values);
    expect_columns(row, ANY, SINTER_F64, 1, 3, values);
    expect_unread(row, 2, "b.mtx:2: the file is 1 x 3, but columns of length 2 are needed");
}

Test(mtx_columns, wrong_shapes_and_arguments_are_named) {
    expect_unread(GENERAL "2 3 0\n", 3, "the file is 2 x 3, but columns of length 3 are needed");
    expect_unread(GENERAL "2 1 0\n", 3, "the vector has length 2, but length 3 is needed");
    expect_unread(GENERAL "2 0 0\n", 2, "the file is 2 x 0, but a column is needed");
    expect_error(sinter_mtx_read_columns("b.mtx", 2, NULL), SINTER_INVALID_ARGUMENT,
                 "sinter_mtx_read_columns: columns is NULL");
}

Test(mtx_columns, are_written_from_any_strides) {
    double doubles[] = {1, 2, 3, 4, 5, 6};
    float floats[] = {1, 2, 3, 4, 5, 6};
    expect_written(sinter_matrix(doubles, SINTER_F64, 2, 3, 3, 1), NULL,
                   ARRAY("real general") "2 3\n1\n4\n2\n5\n3\n6\n");
    expect_written(sinter_matrix(floats + 5, SINTER_F32, 2, 2, -1, -3), NULL,
                   ARRAY("real general") "2 2\n6\n5\n3\n2\n");
    expect_written(sinter_matrix(doubles, SINTER_C128, 2, 2, 0, 2), NULL,
                   ARRAY("complex general") "2 2\n1 2\n1 2\n5 6\n5 6\n");
    expect_written(sinter_vector(floats, SINTER_C64, 2), NULL,
                   ARRAY("complex general") "2 1\n1 2\n3 4\n");
    expect_written(sinter_matrix(NULL, SINTER_F64, 0, 3, 1, 0), NULL,
                   ARRAY("real general") "0 3\n");
}

Test(mtx_columns, no_line_of_a_comment_becomes_data) {
    const sinter_tensor x = sinter_vector((double[]){5}, SINTER_F64, 1);
    expect_written(x, "", ARRAY("real general") "1 1\n5\n");
    expect_written(x, "100%s caf\xC3\xA9", ARRAY("real general") "% 100%s caf\xC3\xA9\n1 1\n5\n");
    expect_written(x, "a\n\n2 2\r\n7\r8\n",
                   ARRAY("real general") "% a\n% \n% 2 2\n% 7\n% 8\n1 1\n5\n");
    expect_matrix(matrix_in("x.mtx"), SINTER_F64, 1, 1, (double[]){5});
}

Test(mtx_columns, bad_views_write_nothing) {
    double values[] = {1, 2, 3, 4, INFINITY, 6};
    expect_unwritten(sinter_matrix(values, SINTER_F64, 2, 3, 1, 2), "element 0 of column 2 is NaN");
    expect_unwritten(sinter_matrix(values, SINTER_F64, 2, 0, 1, 2), "a column is needed");
    expect_unwritten(sinter_matrix(values, SINTER_F64, 2, -1, 1, 2), "negative extent");
    expect_unwritten(sinter_matrix(values, SINTER_F64, 2, 2, 1, INT64_MAX), "stride on axis 1");
    expect_unwritten(sinter_matrix(values, SINTER_F16, 2, 2, 1, 2), "columns is F16");
    expect_unwritten(sinter_matrix(NULL, SINTER_F64, 2, 2, 1, 2), "data is NULL");
    expect_unwritten((sinter_tensor){.data = values, .dtype = SINTER_F64, .rank = 3}, "rank 3");
    expect_error(sinter_mtx_write_columns("x.mtx", NULL, NULL), SINTER_INVALID_ARGUMENT,
                 "columns is NULL");
}
