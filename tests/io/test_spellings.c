/* One matrix, as editors, other programs and people write it. */
#include "tests/io/checks.h"

#include <stdio.h>
#include <stdlib.h>

#define BODY "2 2 3\n1 1 1000\n2 1 -0.45\n2 2 1\n"

static const double CLEAN[] = {1000, 0, -0.45, 1};

TestSuite(mtx_spellings, .init = enter_scratch_directory, .fini = remove_scratch_directory);

Test(mtx_spellings, all_read_as_the_clean_file) {
    static const char *const files[] = {
        GENERAL BODY,
        COORDINATE("real general % from the mesh") BODY,
        "%%MATRIXMARKET MATRIX COORDINATE REAL GENERAL\n" BODY,
        "%%matrixmarket Matrix cOOrdinate Real General\n" BODY,
        "%MatrixMarket matrix coordinate real general\n" BODY,
        "\xEF\xBB\xBF" GENERAL BODY,
        "\n \n  " GENERAL BODY,
        "%%MatrixMarket\tmatrix  coordinate\treal general \n" BODY,
        "%%MatrixMarket matrix coordinate real general\r\n%\r\n\r\n2 2 3\r\n1 1 1000\r\n2 1 "
        "-0.45\r\n"
        "2 2 1\r\n",
        GENERAL "2 2 3\n1 1 1000\n2 1 -0.45\n2 2 1",
        GENERAL
        "\n% a\n\n2 2 3\n%b\n1 1 1000\n\n \t\n  % caf\xE9, 1 1 9\n2 1 -0.45\n2 2 1\n\n% end",
        GENERAL "2 2 3 % sizes\n1 1 1000% stiff\n2 1 -0.45\n2 2 1\n",
        GENERAL "   2   2   3\n\t1\t1\t1000\t\n  2 1  -0.45  \n 2 2 1\n",
        GENERAL "2 2 3\n+1 01 1e+03\n2 1 -.45\n2 2 +1\n",
        GENERAL "2 2 3\n1 1 1.0D+03\n2 1 -4.5d-1\n2 2 1.E0\n",
        GENERAL "2 2 3\n1 1 0.1000+004\n2 1 -45.-002\n2 2 1\n",
        GENERAL "2.0 2. 3.0e+00\n1.0 1.000000000000000000e+00 1000\n0.2D+01 1e0 -0.45\n20e-1 2 1\n",
        COORDINATE("double general") BODY,
        GENERAL "2 2 3\n2 2 1\n1 1 1000\n2 1 -0.45\n",
        GENERAL "2 2 4\n1 1 400\n2 1 -0.45\n2 2 1\n1 1 600\n",
        GENERAL "2 2 4\n1 1 1000\n1 2 0\n2 1 -0.45\n2 2 1\n",
    };
    for (size_t i = 0; i < COUNT(files); i++)
        expect_matrix(matrix_from(files[i]), SINTER_F64, 2, 2, CLEAN);
}

Test(mtx_spellings, comments_have_any_length) {
    enum { LONG = 3000000 };
    char *text = NULL;
    cr_assert_gt(asprintf(&text,
                          "%s %%%0*d\n%%%0*d\n2 2 3\n1 1 1000%%%0*d\n2 1 -0.45\n2 2 1\n%%%0*d",
                          "%%MatrixMarket matrix coordinate real general", LONG, 7, LONG, 7, LONG,
                          7, LONG, 7),
                 0);
    expect_matrix(matrix_from(text), SINTER_F64, 2, 2, CLEAN);
    free(text);
}

Test(mtx_spellings, a_last_line_may_end_anywhere_in_the_buffer) {
    for (int digits = 1; digits <= 1100; digits++) {
        char text[1200];
        snprintf(text, sizeof text, "%s1 1\n%0*d%s", ARRAY("real general"), digits, 7,
                 digits % 3 ? "" : "\n");
        expect_matrix(matrix_from(text), SINTER_F64, 1, 1, (double[]){7});
    }
}

Test(mtx_spellings, values_round_correctly) {
    expect_matrix(matrix_from(ARRAY("real general") "4 1\n4.9406564584124654e-324\n1e-999\n"
                                                    "1.7976931348623157D308\n9007199254740993\n"),
                  SINTER_F64, 4, 1, (double[]){0x1p-1074, 0, 0x1.fffffffffffffp1023, 0x1p53});
}

Test(mtx_spellings, fortran_leaves_out_the_letter_of_a_long_exponent) {
    expect_matrix(matrix_from(ARRAY("complex general") "2 1\n0.1000-100 -0.1000+100\n"
                                                       ".17976931348623157+309 0.49-323\n"),
                  SINTER_C128, 2, 1, (double[]){1e-101, -1e99, 0x1.fffffffffffffp1023, 0x1p-1074});
}

Test(mtx_spellings, large_indices_may_be_reals_that_lost_no_digit) {
    sinter_csr_arrays a =
        matrix_from(GENERAL "1 2e+07 3\n1 1e+05 1\n1 1.234567e+06 1\n1 1.2e+07 1\n");
    cr_assert(a.cols == 20000000 && a.entries == 3);
    cr_expect_arr_eq(a.columns, ((int32_t[]){99999, 1234566, 11999999}), 3 * sizeof(int32_t));
    sinter_mtx_free_matrix(&a);
}

Test(mtx_spellings, unsigned_integers_may_fill_64_bits) {
    expect_matrix(
        matrix_from(ARRAY("unsigned-integer symmetric") "2 2\n0\n18446744073709551615\n3\n"),
        SINTER_F64, 2, 2, (double[]){0, 0x1p64, 0x1p64, 3});
}

Test(mtx_spellings, a_dash_is_standard_input) {
    pipe_to_stdin("\xEF\xBB\xBF" GENERAL BODY);
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    cr_assert_eq(sinter_mtx_read_matrix("-", SINTER_MTX_SQUARE, &a), SINTER_OK);
    expect_matrix(a, SINTER_F64, 2, 2, CLEAN);
    cr_expect_eq(getchar(), EOF);
    cr_expect_not(ferror(stdin), "standard input was closed");
}

Test(mtx_spellings, standard_input_goes_on_where_the_program_left_it) {
    pipe_to_stdin("case 7\n" GENERAL BODY);
    char title[16];
    cr_assert_str_eq(fgets(title, sizeof title, stdin), "case 7\n");
    expect_matrix(matrix_in("-"), SINTER_F64, 2, 2, CLEAN);
}
