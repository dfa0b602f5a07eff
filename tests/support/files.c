#include "tests/support/files.h"

#include "tests/reference/folders.h"

#include <criterion/criterion.h>

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch[PATH_MAX];

void enter_scratch_directory(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/sinter-test-XXXXXX", parent && *parent ? parent : "/tmp");
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0, "cannot make %s", scratch);
}

void remove_scratch_directory(void) {
    cr_assert(remove_folder(scratch), "cannot remove %s", scratch);
}

const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s",
              path);
    return path;
}

const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

const char *read_text(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot open %s", path);
    text[fread(text, 1, size - 1, file)] = '\0';
    cr_assert_eq(fgetc(file), EOF, "%s is longer than %zu bytes", path, size - 1);
    fclose(file);
    return text;
}

void run_shell(const char *line) {
    cr_assert_eq(system(line), 0, "%s failed", line);
}

int count_files(void) {
    DIR *directory = opendir(".");
    cr_assert_not_null(directory);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(directory);
    return count;
}

const char *public_matrix_path(const char *name) {
    static char path[PATH_MAX];
    const char *data = getenv("SINTER_TEST_DATA");
    if (!data || !*data) {
        fputs("SKIPPED: SINTER_TEST_DATA is not set\n", stderr); /* ctest looks for this */
        cr_skip_test("no data");
    }
    snprintf(path, sizeof path, "%s/matrices/%s.mtx", data, name);
    return path;
}
