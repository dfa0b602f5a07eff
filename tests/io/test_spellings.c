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
