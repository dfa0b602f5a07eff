/* Each fault gets a message with the file, the line and the cause. */
#include "tests/io/checks.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct bad_file {
    const char *text;
    int line;
    const char *cause;
} bad_file;

static void expect_all_bad(const bad_file *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        expect_bad_file(write_text("a.mtx", files[i].text), files[i].line, files[i].cause);
}

static sinter_status try_reading(const char *path, sinter_mtx_shape shape) {
    sinter_csr_arrays a = SINTER_CSR_ARRAYS_INIT;
    const sinter_status status = sinter_mtx_read_matrix(path, shape, &a);
    sinter_mtx_free_matrix(&a);
    return status;
}

TestSuite(mtx_bad_files, .init = enter_scratch_directory, .fini = remove_scratch_directory);

Test(mtx_bad_files, banners) {
    static const bad_file files[] = {
        {"", 1, "the file is empty"},
        {"\xEF\xBB\xBF\n\n", 1, "the file is empty"},
        {"2 2 1\n1 1 1\n", 1, "not a Matrix Market file: it begins with \"2\""},
        {"\033[2J\n", 1, "\"\\x1B[2J\""},
        {"%%MatrixMarket tensor coordinate real general\n", 1, "object is \"tensor\""},
        {"%%MatrixMarket matrix sparse real general\n", 1, "expected coordinate or array"},
        {COORDINATE("quaternion general"), 1, "field is \"quaternion\""},
        {COORDINATE("unsigned-integer skew-symmetric"), 1, "cannot be unsigned-integer"},
        {COORDINATE("real unsymmetric"), 1, "symmetry is \"unsymmetric\""},
        {"%%MatrixMarket\xC2\xA0matrix\n", 1, "no-break space"},
        {COORDINATE("real\xC2\xA0general"), 1, "no-break space"},
        {COORDINATE("real"), 1, "ends before its symmetry"},
        {COORDINATE("real general 1 1 1"), 1, "goes on after its symmetry"},
        {ARRAY("pattern general"), 1, "must have the coordinate format"},
        {"%%MatrixMarket matrix array real general\r1 1\r1\r", 1, "bare carriage return"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, size_lines) {
    static const bad_file files[] = {
        {GENERAL "% nothing\n", 2, "ends before its size line"},
        {GENERAL "2 2\n", 2, "expected 3 numbers"},
        {ARRAY("real general") "2 1 2\n1\n2\n", 2, "expected 2 numbers"},
        {GENERAL "# made by hand\n", 2, "comments begin with %"},
        {GENERAL "2 -2 0\n", 2, "column count -2 is negative"},
        {GENERAL "2 2 1.5\n", 2, "entry count \"1.5\" is not a whole number"},
        {GENERAL "99999999999999999999 2 1\n", 2, "does not fit 64 bits"},
        {COORDINATE("real symmetric") "2 3 0\n", 2, "2 x 3 matrix is not square"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, entry_counts) {
    static const bad_file files[] = {
        {GENERAL "2 2 3\n1 1 1\n2 2 1\n", 4, "too few entries: line 2 calls for 3"},
        {GENERAL "2 2 3\n", 2, "ends after 0"},
        {GENERAL "2 2 1\n1 1 1\n\n2 2 1\n", 5, "too many entries: line 2 calls for 1"},
        {ARRAY("real general") "2 2\n1\n2\n3\n", 5, "too few entries"},
        {ARRAY("real symmetric") "2 2\n1\n2\n2\n1\n", 6, "too many entries"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, indices) {
    static const bad_file files[] = {
        {GENERAL "2 3 1\n3 1 1\n", 3, "row index 3 is out of range 1 to 2"},
        {GENERAL "2 3 1\n%\n1 4 1\n", 4, "column index 4 is out of range 1 to 3"},
        {GENERAL "2 2 1\n-1 1 1\n", 3, "row index -1 is out of range"},
        {GENERAL "2 2 1\n0 1 1\n", 3, "zero-based"},
        {GENERAL "2 2 2\n1 1 1\n1 0 1\n", 4, "zero-based"},
        {GENERAL "2 2 1\n1.5 1 1\n", 3, "row index \"1.5\" is not a whole number"},
        {GENERAL "2 2 1\n1 1.0e-01 1\n", 3, "column index \"1.0e-01\" is not a whole number"},
        {GENERAL "2 2 1\n1 1e-999 1\n", 3, "not a whole number"},
        {GENERAL "2 2 1\n1 inf 1\n", 3, "not a whole number"},
        {GENERAL "2 2 1\n1 0x1 1\n", 3, "not a whole number"},
        {GENERAL "2 2 1\n1 0.0 1\n", 3, "zero-based"},
        {GENERAL "1 2000000 1\n1 1.23457e+06 1\n", 3, "\"1.23457e+06\" may have been rounded"},
        {GENERAL "1 2 1\n1 9007199254740993.0 1\n", 3, "may have been rounded"},
    };
    expect_all_bad(files, COUNT(files));
    expect_bad_file(write_text("a.mtx", files[0].text), 3, "out of range");
    cr_expect_null(strstr(sinter_last_error(), "zero-based"));
}

Test(mtx_bad_files, values) {
    static const bad_file files[] = {
        {GENERAL "1 1 1\n1 1 2,5\n", 3, "\"2,5\" has a decimal comma"},
        {GENERAL "1 1 1\n1 1 -,5e3\n", 3, "decimal comma"},
        {GENERAL "1 1 1\n1,1,2.5\n", 3, "separate numbers with spaces"},
        {GENERAL "1 1 1\n1 1 NaN\n", 3, "\"NaN\" is not finite"},
        {GENERAL "1 1 1\n1 1 -inf\n", 3, "\"-inf\" is not finite"},
        {COORDINATE("complex general") "1 1 1\n1 1 1 Infinity\n", 3, "not finite"},
        {GENERAL "1 1 1\n1 1 1e999\n", 3, "too large for a double"},
        {GENERAL "1 1 1\n1 1 1.0D\n", 3, "\"1.0D\" is not a decimal number"},
        {GENERAL "1 1 1\n1 1 2.5-1\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 250-100\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 1.0e+00-100\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 1.0-100.0\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 0.1000+310\n", 3, "too large for a double"},
        {COORDINATE("unsigned-integer general") "1 1 1\n1 1 -2\n", 3, "\"-2\" is negative"},
        {COORDINATE("unsigned-integer general") "1 1 1\n1 1 .5\n", 3, "says unsigned-integer"},
        {GENERAL "1 1 1\n1 1 0x10\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 1+2i\n", 3, "not a decimal number"},
        {GENERAL "1 1 1\n1 1 \xE2\x88\x92"
                 "1\n",
         3, "outside ASCII"},
        {GENERAL "1 1 1\n1 1\n", 3, "expected 3 numbers (row, column, value)"},
        {GENERAL "1 1 1\n1 1 2 3 4 5 6 7\n", 3, "has 8"},
        {COORDINATE("complex general") "1 1 1\n1 1 2\n", 3, "imaginary part"},
        {COORDINATE("pattern general") "1 1 1\n1 1 2\n", 3, "the banner says pattern"},
        {COORDINATE("integer general") "1 1 1\n1 1 2.5\n", 3, "the banner says integer"},
        {ARRAY("real general") "2 1\n1 2\n", 3, "one value a line"},
        {GENERAL "2 2 3\n1 2 1e308\n1 1 1\n1 2 1e308\n", 5, "entries at (1,2) is too large"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, vectors) {
    static const bad_file files[] = {
        {VECTOR("array real") "2 2\n1\n2\n", 2, "expected 1 number (a vector's size line: length)"},
        {VECTOR("coordinate real") "2 1 2\n", 2, "size line: length, entries"},
        {VECTOR("coordinate real") "2\n1 5\n", 3, "too few entries: line 2 calls for 2"},
        {VECTOR("coordinate real") "2 1\n1 1 5\n", 3, "expected 2 numbers (index, value)"},
        {VECTOR("coordinate real") "2 1\n3 5\n", 3, "the index 3 is out of range 1 to 2"},
        {VECTOR("coordinate real") "2\n0 5\n1 6\n", 3, "zero-based"},
        {"%%MatrixMarket vector array real symmetric\n2\n1\n2\n", 2, "2 x 1 matrix is not square"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, symmetry) {
    static const bad_file files[] = {
        {COORDINATE("real symmetric") "3 3 3\n3 1 5\n2 2 1\n1 3 5\n", 5,
         "both (1,3) and, on line 3, (3,1) are stored in a symmetric file"},
        {COORDINATE("complex hermitian") "2 2 2\n1 2 1 1\n2 1 1 -1\n", 4, "both (2,1) and"},
        {COORDINATE("real skew-symmetric") "2 2 2\n2 1 1\n1 2 -1\n", 4, "both (1,2) and"},
        {COORDINATE("real skew-symmetric") "2 2 1\n2 2 1\n", 3, "has a zero diagonal"},
        {COORDINATE("complex hermitian") "2 2 1\n2 2 1 1\n", 3, "has a real diagonal"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, a_square_matrix_can_be_demanded) {
    write_text("a.mtx", GENERAL "%\n2 3 0\n");
    cr_expect_eq(try_reading("a.mtx", SINTER_MTX_ANY_SHAPE), SINTER_OK);
    expect_error(try_reading("a.mtx", SINTER_MTX_SQUARE), SINTER_BAD_FILE,
                 "a.mtx:3: the matrix is 2 x 3, which is not square");
}

Test(mtx_bad_files, archives_say_how_to_unpack) {
    char tar[1024] = "a/a.mtx";
    memcpy(tar + 257, "ustar", sizeof "ustar");
    memcpy(tar + 512, GENERAL, sizeof GENERAL);
    expect_bad_file(write_bytes("a.tar", tar, sizeof tar), 1, "unpack it with tar -xf");
    static const bad_file files[] = {{"PK\x03\x04\x14", 1, "unzip"},
                                     {"BZh91AY&SY", 1, "bunzip2"},
                                     {"\xFD\x37zXZ", 1, "unxz"},
                                     {"\x28\xB5\x2F\xFD\x04", 1, "unzstd"}};
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, wide_text_and_nul_bytes) {
    static const char little[] = "\xFF\xFE%\0%\0M\0", big[] = "\xFE\xFF\0%\0%\0M";
    expect_bad_file(write_bytes("a.mtx", little, sizeof little), 1, "this is UTF-16");
    expect_bad_file(write_bytes("a.mtx", big, sizeof big), 1, "this is UTF-16");
    expect_bad_file(write_bytes("a.mtx", little + 2, sizeof little - 2), 1, "UTF-16");
    expect_bad_file(write_bytes("a.mtx", big + 2, sizeof big - 2), 1, "UTF-16");
    static const char damaged[] = GENERAL "1 1 1\n1 1 2\0.5\n";
    expect_bad_file(write_bytes("a.mtx", damaged, sizeof damaged - 1), 3, "NUL byte");
}

Test(mtx_bad_files, a_run_of_zeros_is_refused_where_it_begins) {
    enum { FILE_BYTES = 64 << 20, FEW_BYTES = 64 << 10 };
    static const bad_file files[] = {{"", 1, "input:1: a NUL byte"},
                                     {"%%Matrix", 1, "input:1: a NUL byte"},
                                     {GENERAL "% cut sh", 2, "input:2: a NUL byte"},
                                     {GENERAL "2 2 2\n1 1 1\n", 4, "input:4: a NUL byte"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        cr_assert_eq(truncate(write_text("a.mtx", files[i].text), FILE_BYTES), 0);
        cr_assert_not_null(freopen("a.mtx", "r", stdin));
        expect_error(try_reading("-", SINTER_MTX_ANY_SHAPE), SINTER_BAD_FILE, files[i].cause);
        cr_expect_lt(lseek(STDIN_FILENO, 0, SEEK_CUR), FEW_BYTES, "line %d was read to its end",
                     files[i].line);
    }
}

Test(mtx_bad_files, bare_carriage_returns_are_named_in_a_file_of_any_size) {
    write_text("a.mtx", "%%MatrixMarket matrix array real general\r% made on a Mac\r1 1\r1\r");
    expect_bad_file("a.mtx", 1, "bare carriage return");
    write_text("head", ARRAY("real general") "1000000 1\n");
    run_shell("{ cat head; seq 1000000; } | tr '\\n' '\\r' >a.mtx");
    expect_bad_file("a.mtx", 1, "bare carriage return");
}

Test(mtx_bad_files, paths_that_cannot_be_read) {
    expect_error(try_reading("missing.mtx", SINTER_MTX_SQUARE), SINTER_IO_ERROR,
                 "cannot open missing.mtx: No such file");
    cr_assert_eq(mkdir("folder", 0700), 0);
    expect_error(try_reading("folder", SINTER_MTX_SQUARE), SINTER_IO_ERROR,
                 "cannot read folder: Is a directory");
}

Test(mtx_bad_files, bad_arguments) {
    const sinter_status refused = SINTER_INVALID_ARGUMENT;
    expect_error(try_reading(NULL, SINTER_MTX_SQUARE), refused, "path is NULL");
    expect_error(try_reading("", SINTER_MTX_SQUARE), refused, "name is empty");
    expect_error(try_reading("a.mtx", (sinter_mtx_shape)7), refused, "shape is 7");
    expect_error(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_SQUARE, NULL), refused,
                 "arrays is NULL");
    sinter_csr_arrays blank = {0};
    expect_error(sinter_mtx_read_matrix("a.mtx", SINTER_MTX_SQUARE, &blank), refused,
                 "SINTER_CSR_ARRAYS_INIT");
}

Test(mtx_bad_files, claims_beyond_the_file_stop_at_the_size_line) {
    static const bad_file files[] = {
        {GENERAL "9 9 10000000\n1 1 1\n", 2, "more than the file's remaining 6 bytes can hold"},
        {GENERAL "9 9 9223372036854775807\n1 1 1\n", 2, "too few entries"},
        {ARRAY("real general") "100000 100000\n1\n", 2, "too few entries"},
        {ARRAY("real general") "4294967296 4294967296\n1\n", 2, "more than any file can hold"},
        {GENERAL "16777219 16777219 1\n1 1 1\n", 2, "too many empty rows"},
    };
    expect_all_bad(files, COUNT(files));
}

Test(mtx_bad_files, claims_beyond_the_machine_stop_at_the_size_line) {
    write_text("a.mtx", GENERAL "9223372036854775807 9223372036854775807 1\n1 1 1\n");
    expect_error(try_reading("a.mtx", SINTER_MTX_SQUARE), SINTER_OUT_OF_MEMORY,
                 "a.mtx:2: the size line claims 9223372036854775807 rows");
    pipe_to_stdin(GENERAL "9 9 1000000000000000\n1 1 1\n");
    expect_error(
        try_reading("-", SINTER_MTX_SQUARE), SINTER_OUT_OF_MEMORY,
        "standard input:2: the size line claims 9 rows, 9 columns and 1000000000000000 entries");
}

Test(mtx_bad_files, a_short_pipe_is_found_at_its_end) {
    pipe_to_stdin(GENERAL "9 9 10000000\n1 1 1\n");
    expect_error(try_reading("-", SINTER_MTX_SQUARE), SINTER_BAD_FILE,
                 "standard input:3: too few entries");
}
