/* Compressed files, which the gzip program makes. */
#include "tests/io/checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLE GENERAL "2 2 3\n1 1 1000\n2 1 -0.45\n2 2 1\n"

TestSuite(mtx_gzip, .init = enter_scratch_directory, .fini = remove_scratch_directory);

/* Returns the path of the file. */
static const char *packed(const char *text) {
    write_text("plain", text);
    run_shell("gzip <plain >a.gz");
    return "a.gz";
}

#if SINTER_HAS_ZLIB
static const double CLEAN[] = {1000, 0, -0.45, 1};

static off_t size_of(const char *path) {
    struct stat info;
    cr_assert_eq(stat(path, &info), 0);
    return info.st_size;
}

static void expect_bad_vector(const char *path, const char *cause) {
    sinter_tensor b;
    expect_error(sinter_mtx_read_vector(path, SINTER_MTX_ANY_LENGTH, &b), SINTER_BAD_FILE, cause);
}

/* a.gz is `head`, 256 MiB of the digit 1, and `tail`. */
static void pack_long_run(const char *head, const char *tail) {
    write_text("head", head);
    write_text("tail", tail);
    run_shell("head -c 1M /dev/zero | tr '\\0' 1 | gzip >run.gz &&"
              "{ gzip <head; cat $(seq 256 | sed 's/.*/run.gz/'); gzip <tail; } >a.gz");
}

static long peak_kib(void) {
    struct rusage usage;
    cr_assert_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

Test(mtx_gzip, the_content_decides_and_not_the_name) {
    cr_assert_eq(rename(packed(SAMPLE), "a.mtx"), 0);
    expect_matrix(matrix_in("a.mtx"), SINTER_F64, 2, 2, CLEAN);
    expect_matrix(matrix_in(write_text("a.mtx.gz", SAMPLE)), SINTER_F64, 2, 2, CLEAN);
}

Test(mtx_gzip, standard_input_may_be_a_file_or_a_slow_pipe) {
    cr_assert_not_null(freopen(packed(SAMPLE), "r", stdin));
    expect_matrix(matrix_in("-"), SINTER_F64, 2, 2, CLEAN);
    FILE *feeder = popen("head -c 1 a.gz; sleep 0.1; tail -c +2 a.gz", "r");
    cr_assert(feeder && dup2(fileno(feeder), STDIN_FILENO) == STDIN_FILENO);
    expect_matrix(matrix_in("-"), SINTER_F64, 2, 2, CLEAN);
    cr_expect_eq(pclose(feeder), 0);
}

Test(mtx_gzip, members_are_joined) {
    write_text("plain", SAMPLE);
    run_shell("{ head -c 58 plain | gzip; tail -c +59 plain | gzip; } >a.gz");
    expect_matrix(matrix_in("a.gz"), SINTER_F64, 2, 2, CLEAN);
}

Test(mtx_gzip, a_claim_is_not_held_against_the_packed_size) {
    write_text("head", GENERAL "1 1 200000\n");
    run_shell("{ cat head; seq 200000 | sed 's/.*/1 1 2/'; } | gzip >a.gz");
    cr_assert_lt(size_of("a.gz"), 200000);
    expect_matrix(matrix_in("a.gz"), SINTER_F64, 1, 1, (double[]){400000});
}

Test(mtx_gzip, false_claims_and_wrong_text_name_their_lines) {
    expect_bad_file(packed(GENERAL "9 9 10000000\n1 1 1\n"), 3, "too few entries");
    expect_bad_file(packed(GENERAL "16777219 1 1\n1 1 1\n"), 2, "too many empty rows");
    expect_bad_file(packed(GENERAL "2 2 2\n1 1 2,5\n2 2 1\n"), 3, "decimal comma");
    expect_bad_file(packed(""), 1, "the file is empty");
}

Test(mtx_gzip, a_cut_is_found_wherever_it_is) {
    const char *path = packed(ARRAY("real general") "2 1\n1.25\n123456789");
    for (off_t size = size_of(path) - 1; size >= 2; size--) {
        cr_assert_eq(truncate(path, size), 0);
        expect_bad_vector(path, "the gzip data is cut short");
    }
}

/* The text before the cut would be a valid file. It is in one of deflate's stored blocks, which
   claims 65,535 bytes, so that the cut falls at an exact place. */
Test(mtx_gzip, a_cut_is_found_at_the_end_of_any_buffer) {
    static const char start[] = "\x1F\x8B\x08\0\0\0\0\0\0\x03\x01\xFF\xFF\0";
    static const char head[] = ARRAY("real general") "1 1\n";
    for (int bytes = 1 << 9; bytes <= 1 << 15; bytes *= 2) {
        FILE *file = fopen(write_bytes("a.gz", start, sizeof start), "a");
        cr_assert_not_null(file);
        fprintf(file, "%s%0*d", head, bytes - (int)(sizeof head - 1), 7);
        cr_assert_eq(fclose(file), 0);
        expect_bad_vector("a.gz", "the gzip data is cut short");
    }
}

Test(mtx_gzip, corruption_is_not_blamed_on_the_text) {
    enum { PLACES = 40, CHECKSUM_FROM_END = 8 };
    write_text("head", ARRAY("real general") "30000 1\n");
    run_shell("{ cat head; seq 30000; } | gzip >whole.gz");
    const size_t size = (size_t)size_of("whole.gz");
    char *bytes = malloc(size + 1);
    cr_assert_not_null(bytes);
    read_text("whole.gz", bytes, size + 1);
    for (size_t place = 1; place <= PLACES; place++) {
        char *victim = bytes + (size - CHECKSUM_FROM_END) * place / PLACES;
        *victim ^= 0x10;
        expect_bad_vector(write_bytes("a.gz", bytes, size), "the gzip data is corrupt");
        *victim ^= 0x10;
    }
    free(bytes);
}

Test(mtx_gzip, what_it_holds_is_named) {
    write_text("a.mtx", SAMPLE);
    run_shell("tar -czf a.tar.gz a.mtx && gzip <a.mtx | gzip >a.gz.gz");
    expect_bad_file("a.tar.gz", 1, "this is a tar archive: unpack it with tar -xf");
    expect_bad_file("a.gz.gz", 1, "packed twice");
}

Test(mtx_gzip, an_endless_line_is_refused_early) {
    pack_long_run(GENERAL "1 1 1\n1 1 ", "\n");
    cr_assert_not_null(freopen("a.gz", "r", stdin));
    expect_bad_vector("-", "standard input:3: the line is too long");
    cr_expect_lt(lseek(STDIN_FILENO, 0, SEEK_CUR), size_of("a.gz") / 10);
}

Test(mtx_gzip, a_long_comment_takes_no_memory) {
    pack_long_run(GENERAL "1 1 1\n%", "\n1 1 5\n");
    const long before = peak_kib();
    expect_matrix(matrix_in("a.gz"), SINTER_F64, 1, 1, (double[]){5});
    cr_expect_lt(peak_kib() - before, 32 << 10);
}
#else
Test(mtx_gzip, is_refused_with_the_name_of_the_package) {
    expect_bad_file(packed(SAMPLE), 1, "install zlib1g-dev");
}
#endif
