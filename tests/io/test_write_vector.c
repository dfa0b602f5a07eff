/* What the writer writes, where it puts it, and how it fails. */
#include "tests/io/checks.h"

#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLE_TEXT ARRAY("real general") "2 1\n1.5\n-2\n"

TestSuite(mtx_write, .init = enter_scratch_directory, .fini = remove_scratch_directory);

static sinter_status write_view(const char *path, sinter_tensor view) {
    return sinter_mtx_write_vector(path, &view);
}

static sinter_status write_sample(const char *path) {
    return write_view(path, sinter_vector((double[]){1.5, -2}, SINTER_F64, 2));
}

static void expect_text(const char *path, const char *expected) {
    char text[256];
    cr_expect_str_eq(read_text(path, text, sizeof text), expected);
}

static mode_t mode_of(const char *path) {
    struct stat info;
    cr_assert_eq(lstat(path, &info), 0);
    return info.st_mode;
}

Test(mtx_write, every_type_and_stride) {
    double doubles[] = {0.1, -0.0, 3, 4};
    float floats[] = {0.1F, 2, 3, 4};
    static const struct {
        sinter_dtype dtype;
        int first;
        int64_t length, stride;
        const char *text;
    } views[] = {
        {SINTER_F64, 0, 2, 1, ARRAY("real general") "2 1\n0.10000000000000001\n-0\n"},
        {SINTER_F64, 3, 2, -2, ARRAY("real general") "2 1\n4\n-0\n"},
        {SINTER_F64, 2, 2, 0, ARRAY("real general") "2 1\n3\n3\n"},
        {SINTER_F64, 0, 0, 1, ARRAY("real general") "0 1\n"},
        {SINTER_F32, 0, 2, 3, ARRAY("real general") "2 1\n0.10000000149011612\n4\n"},
        {SINTER_C128, 2, 2, -1, ARRAY("complex general") "2 1\n3 4\n0.10000000000000001 -0\n"},
        {SINTER_C64, 1, 1, 1, ARRAY("complex general") "1 1\n2 3\n"},
    };
    for (size_t i = 0; i < COUNT(views); i++) {
        const bool single = views[i].dtype == SINTER_F32 || views[i].dtype == SINTER_C64;
        void *data = single ? (void *)&floats[views[i].first] : (void *)&doubles[views[i].first];
        sinter_tensor view = sinter_vector(data, views[i].dtype, views[i].length);
        view.strides[0] = views[i].stride;
        cr_assert_eq(write_view("x.mtx", view), SINTER_OK, "%s", sinter_last_error());
        expect_text("x.mtx", views[i].text);
    }
    cr_expect_eq(count_files(), 1);
}

Test(mtx_write, every_bit_round_trips) {
    enum { LENGTH = 20000, EDGES = 6 };
    static double values[LENGTH] = {0.0,     -0.0,   0x1p-1074, -0x0.fffffffffffffp-1022,
                                    DBL_MIN, DBL_MAX};
    uint64_t seed = 3;
    for (int i = EDGES; i < LENGTH; i += isfinite(values[i]) ? 1 : 0) {
        const uint64_t bits = next_random_bits(&seed) >> (i % 10 ? 0 : 12); /* some subnormals */
        memcpy(&values[i], &bits, sizeof bits);
    }
    const sinter_tensor views[] = {sinter_vector(values, SINTER_F64, LENGTH),
                                   sinter_vector(values, SINTER_C128, LENGTH / 2)};
    for (size_t i = 0; i < COUNT(views); i++) {
        sinter_tensor back;
        cr_assert_eq(write_view("x.mtx", views[i]), SINTER_OK);
        cr_assert_eq(sinter_mtx_read_vector("x.mtx", views[i].shape[0], &back), SINTER_OK);
        cr_assert_eq(back.dtype, views[i].dtype);
        cr_expect_arr_eq(back.data, values, sizeof values);
        sinter_mtx_free_vector(&back);
    }
}

Test(mtx_write, bad_views_leave_the_file_alone) {
    const sinter_status refused = SINTER_INVALID_ARGUMENT;
    double values[] = {1, 2, 3, NAN};
    const char *path = write_text("x.mtx", "old");
    expect_error(write_view(path, sinter_vector(values, SINTER_C128, 2)), refused,
                 "element 1 of the vector is NaN or Inf");
    expect_error(write_view(path, sinter_vector(values, SINTER_I32, 2)), refused, "vector is I32");
    expect_error(write_view(path, sinter_vector(values, SINTER_F64, -1)), refused, "negative");
    expect_error(write_view(path, sinter_vector(NULL, SINTER_F64, 2)), refused, "data is NULL");
    expect_error(write_view(path, sinter_vector((char *)values + 1, SINTER_F64, 1)), refused,
                 "not aligned");
    expect_error(write_view(path, sinter_vector(values, SINTER_F64, INT64_MAX)), refused,
                 "too large");
    expect_error(write_view(path, sinter_matrix(values, SINTER_F64, 2, 1, 1, 1)), refused,
                 "rank 2");
    expect_error(sinter_mtx_write_vector(path, NULL), refused, "vector is NULL");
    expect_error(write_sample(NULL), refused, "path is NULL");
    expect_text(path, "old");
}

/* A limit on file size fails a write as a full disk does: at the final flush, or part-way. */
Test(mtx_write, a_failed_write_keeps_the_old_file) {
    write_text("x.mtx", "old");
    sinter_tensor long_view = sinter_vector((double[]){0.1}, SINTER_F64, 100000);
    long_view.strides[0] = 0;
    struct rlimit before;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, before.rlim_max}), 0);
    const sinter_status at_flush = write_sample("x.mtx"), part_way = write_view("x.mtx", long_view);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    cr_expect_eq(at_flush, SINTER_IO_ERROR);
    expect_error(part_way, SINTER_IO_ERROR, "cannot write x.mtx: File too large");
    expect_text("x.mtx", "old");
    cr_expect_eq(count_files(), 1);
}

Test(mtx_write, a_full_device_is_reported) {
    const int full = open("/dev/full", O_WRONLY);
    if (full < 0)
        cr_skip_test("there is no /dev/full");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", full);
    expect_error(write_sample(path), SINTER_IO_ERROR, "No space left on device");
    close(full);
}

Test(mtx_write, permissions_follow_the_umask_or_the_old_file) {
    umask(027);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    cr_expect_eq(mode_of("x.mtx") & 0777, 0640);
    cr_assert_eq(chmod("x.mtx", 0664), 0);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    cr_expect_eq(mode_of("x.mtx") & 0777, 0664);
}

Test(mtx_write, links_are_followed) {
    cr_assert(mkdir("runs", 0700) == 0 && symlink("1.mtx", "runs/last") == 0 &&
              symlink("runs/last", "x.mtx") == 0);
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK, "%s", sinter_last_error());
    expect_text("runs/1.mtx", SAMPLE_TEXT);
    write_text("runs/1.mtx", "old");
    cr_assert_eq(write_sample("x.mtx"), SINTER_OK);
    expect_text("runs/1.mtx", SAMPLE_TEXT);
    cr_expect(S_ISLNK(mode_of("x.mtx")) && S_ISLNK(mode_of("runs/last")));
}

Test(mtx_write, a_pipe_is_written_in_place) {
    cr_assert_eq(mkfifo("pipe", 0600), 0);
    cr_expect_eq(sinter_mtx_check_writable("pipe"), SINTER_OK); /* with no reader yet */
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    cr_assert_eq(write_sample("pipe"), SINTER_OK);
    char text[256] = "";
    cr_assert_gt(read(reader, text, sizeof text - 1), 0);
    cr_expect_str_eq(text, SAMPLE_TEXT);
    close(reader);
}

Test(mtx_write, standard_output_keeps_its_place_in_a_file) {
    const int saved = dup(STDOUT_FILENO);
    const int log = open(write_text("log", "before\n"), O_WRONLY | O_APPEND);
    cr_assert_eq(dup2(log, STDOUT_FILENO), STDOUT_FILENO);
    const sinter_status by_name = write_sample("/dev/stdout"), by_dash = write_sample("-");
    dup2(saved, STDOUT_FILENO);
    cr_assert(by_name == SINTER_OK && by_dash == SINTER_OK);
    expect_text("log", "before\n" SAMPLE_TEXT SAMPLE_TEXT);
}

Test(mtx_write, the_check_agrees_with_the_write_and_changes_nothing) {
    cr_expect_eq(sinter_mtx_check_writable("new.mtx"), SINTER_OK);
    cr_expect_eq(sinter_mtx_check_writable(write_text("old.mtx", "old")), SINTER_OK);
    expect_text("old.mtx", "old");
    cr_expect_eq(count_files(), 1);

    cr_assert_eq(symlink("loop", "loop"), 0);
    static const char *const faults[][2] = {{"missing/x.mtx", "No such file or directory"},
                                            {".", "Is a directory"},
                                            {"old.mtx/x.mtx", "Not a directory"},
                                            {"loop", "symbolic links"},
                                            {"/dev/fd/999", "Bad file descriptor"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        expect_error(sinter_mtx_check_writable(faults[i][0]), SINTER_IO_ERROR, faults[i][1]);
        expect_error(write_sample(faults[i][0]), SINTER_IO_ERROR, faults[i][1]);
    }
}

Test(mtx_write, a_read_only_file_is_not_replaced) {
    cr_assert_eq(chmod(write_text("x.mtx", "old"), 0444), 0);
    if (access("x.mtx", W_OK) == 0)
        cr_skip_test("this user may write read-only files");
    expect_error(write_sample("x.mtx"), SINTER_IO_ERROR, "Permission denied");
    expect_text("x.mtx", "old");
}
