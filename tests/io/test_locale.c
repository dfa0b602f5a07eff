/* Reading and writing while the process's locale has a decimal comma. */
#include "tests/io/checks.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(mtx_locale, .init = enter_scratch_directory, .fini = remove_scratch_directory);

/* Builds the locale and its character map, so that no locale package need be installed. */
static void use_decimal_comma(void) {
    FILE *map = fopen("ascii.map", "w");
    cr_assert_not_null(map);
    fputs("<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n", map);
    for (unsigned code = 0; code < 128; code++)
        fprintf(map, "<U%04X> /x%02x\n", code, code);
    fputs("END CHARMAP\n", map);
    cr_assert_eq(fclose(map), 0);
    write_text("comma.def", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\n"
                            "grouping 3\nEND LC_NUMERIC\n");
    /* The other categories are missing, so localedef exits 1 even when it works. */
    cr_assert_neq(system("localedef -c -f ./ascii.map -i ./comma.def ./comma >log 2>&1"), -1);

    char here[PATH_MAX];
    cr_assert(getcwd(here, sizeof here) && setenv("LOCPATH", here, 1) == 0);
    if (!setlocale(LC_NUMERIC, "comma"))
        cr_skip_test("localedef could not build a decimal-comma locale");
}

static void expect_comma_in_force(void) {
    char text[8];
    snprintf(text, sizeof text, "%.1f", 1.5);
    cr_assert_str_eq(text, "1,5");
}

Test(mtx_locale, files_keep_the_decimal_point) {
    use_decimal_comma();
    expect_comma_in_force();

    expect_matrix(matrix_from(GENERAL "1 2 2\n1 1 1.500\n1 2 -2.5D-1\n"), SINTER_F64, 1, 2,
                  (double[]){1.5, -0.25});
    expect_bad_file(write_text("a.mtx", GENERAL "1 1 1\n1 1 1,5\n"), 3, "decimal comma");

    const sinter_tensor x = sinter_vector((double[]){1234.5, -0.25}, SINTER_C128, 1);
    cr_assert_eq(sinter_mtx_write_vector("x.mtx", &x), SINTER_OK);
    char text[128];
    cr_expect_str_eq(read_text("x.mtx", text, sizeof text),
                     ARRAY("complex general") "1 1\n1234.5 -0.25\n");
    expect_comma_in_force();
}
