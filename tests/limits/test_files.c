/* Matrix Market files. A claim at its limit passes the size line, and so fails on a later one. That
   shows where the limit is without spending the memory. */
#include "tests/limits/contexts.h"
#include "tests/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

TestSuite(cpu_files, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static void expect_bad_matrix(const char *text, const char *words) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    assert_refusal(sinter_mtx_read_matrix(write_text("a.mtx", text), SINTER_MTX_ANY_SHAPE, &a),
                   SINTER_BAD_FILE, words, text);
}

Test(cpu_files, rows_may_exceed_twice_the_entries_by_2_to_the_24) {
    expect_bad_matrix(BANNER "16777220 1 2\n1 1 x\n", "a.mtx:3: the value");
    expect_bad_matrix(BANNER "16777221 1 2\n1 1 x\n", "16777216 rows plus two for each entry");
}

static void expect_bad_columns(const char *text, int64_t length, const char *words) {
    sinter_tensor columns;
    assert_refusal(sinter_mtx_read_columns(write_text("a.mtx", text), length, &columns),
                   SINTER_BAD_FILE, words, text);
}

Test(cpu_files, dense_elements_may_exceed_twice_the_entries_by_2_to_the_24) {
    static const char limit[] = "16777216 elements plus two for each entry";
    expect_bad_columns(BANNER "2 8388610 2\n1 1 x\n", SINTER_MTX_ANY_LENGTH, "a.mtx:3: the value");
    expect_bad_columns(BANNER "2 8388611 2\n1 1 x\n", SINTER_MTX_ANY_LENGTH, limit);
    expect_bad_columns(BANNER "0 16777217 0\n", SINTER_MTX_ANY_LENGTH, limit);
    sinter_tensor row;
    write_text("a.mtx", BANNER "1 16777217 0\n");
    assert_refusal(sinter_mtx_read_vector("a.mtx", SINTER_MTX_ANY_LENGTH, &row), SINTER_BAD_FILE,
                   limit, "a long row");
}

Test(cpu_files, a_demanded_length_allows_16_columns_more) {
    expect_bad_columns(BANNER "1048576 32 1\n1 1 x\n", TWO_TO(20), "a.mtx:3: the value");
    expect_bad_columns(BANNER "1048576 33 1\n1 1 x\n", TWO_TO(20), "too many zeros");
}

Test(cpu_files, a_claim_past_65536_entries_must_fit_the_file) {
    expect_bad_matrix(BANNER "1 1 65536\n1 1 x\n", "a.mtx:3: the value");
    expect_bad_matrix(BANNER "1 1 65537\n1 1 x\n", "a.mtx:2: too few entries");
    expect_bad_matrix(BANNER "1 1 4611686018427387904\n1 1 x\n", "remaining 6 bytes can hold");
}

Test(cpu_files, the_shortest_file_that_holds_its_claim_is_read) {
    enum { ENTRIES = 65537 };
    FILE *file = fopen("a.mtx", "w");
    cr_assert_not_null(file);
    fprintf(file, "%s1 1 %d", BANNER, ENTRIES);
    for (int i = 0; i < ENTRIES; ++i)
        fputs("\n1 1 1", file);
    cr_assert_eq(fclose(file), 0);
    sinter_tensor sum;
    OK(sinter_mtx_read_vector("a.mtx", 1, &sum));
    cr_assert_eq(*(const double *)sum.data, ENTRIES);
    sinter_mtx_free_vector(&sum);
}

/* The entry's line has `bytes` before `ending`. */
static sinter_status read_padded_entry(int bytes, const char *ending, sinter_tensor *vector) {
    char *text = NULL;
    cr_assert_gt(asprintf(&text, "%s1 1 1\n1 1 %0*d%s", BANNER, bytes - 4, 7, ending), 0);
    write_text("a.mtx", text);
    free(text);
    return sinter_mtx_read_vector("a.mtx", 1, vector);
}

Test(cpu_files, a_line_may_have_2_to_the_20_bytes_before_its_comment) {
    static const char *const endings[] = {"", "\n", "% a comment\n"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; ++i) {
        sinter_tensor vector;
        OK(read_padded_entry(1 << 20, endings[i], &vector));
        cr_assert_eq(*(const double *)vector.data, 7);
        sinter_mtx_free_vector(&vector);
        assert_refusal(read_padded_entry((1 << 20) + 1, endings[i], &vector), SINTER_BAD_FILE,
                       "a.mtx:3: the line is too long: the limit is 1048576 bytes", "a byte more");
    }
}

Test(cpu_files, columns_may_fill_64_bits) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    write_text("a.mtx", BANNER "1 9223372036854775807 1\n1 9223372036854775807 5\n");
    OK(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_ANY_SHAPE, &a));
    cr_assert(a.cols == INT64_MAX && *(const int64_t *)a.columns == INT64_MAX - 1);
    sinter_mtx_free_matrix(&a);
    expect_bad_matrix(BANNER "1 9223372036854775808 0\n", "does not fit 64 bits");
}

Test(cpu_files, a_count_written_as_a_real_is_below_2_to_the_53) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    write_text("a.mtx", BANNER "1 9007199254740991.0 0\n");
    OK(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_ANY_SHAPE, &a));
    cr_assert_eq(a.cols, TWO_TO(53) - 1);
    sinter_mtx_free_matrix(&a);
    expect_bad_matrix(BANNER "1 9007199254740992.0 0\n", "may have been rounded");
}

Test(cpu_files, a_demanded_length_must_still_fit_the_machine) {
    sinter_tensor vector;
    write_text("b.mtx", BANNER "4611686018427387904 1 0\n");
    assert_refusal(sinter_mtx_read_vector("b.mtx", TWO_TO(62), &vector), SINTER_OUT_OF_MEMORY,
                   "GiB of memory", "a vector of 2^62 rows");
    write_text("b.mtx", BANNER "4 4611686018427387904 0\n");
    assert_refusal(sinter_mtx_read_columns("b.mtx", 4, &vector), SINTER_OUT_OF_MEMORY,
                   "GiB of memory", "2^62 columns");
}

Test(cpu_files, a_write_follows_40_links_and_no_more) {
    for (int link = 1; link <= 41; ++link) {
        char name[16], target[16];
        snprintf(name, sizeof name, "%d", link);
        snprintf(target, sizeof target, "%d", link - 1);
        cr_assert_eq(symlink(target, name), 0);
    }
    double element = 7;
    const sinter_tensor x = sinter_vector(&element, SINTER_F64, 1);
    assert_refusal(sinter_mtx_write_vector("41", &x), SINTER_IO_ERROR, "symbolic links",
                   "41 links");
    OK(sinter_mtx_write_vector("40", &x));
    sinter_tensor written;
    OK(sinter_mtx_read_vector("0", 1, &written));
    cr_assert_eq(*(const double *)written.data, 7);
    sinter_mtx_free_vector(&written);
}
