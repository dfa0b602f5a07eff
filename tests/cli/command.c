#include "tests/cli/command.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

void prepare_command(void) {
    const char *given = getenv("SINTER_SOLVE");
    char absolute[PATH_MAX];
    cr_assert(given && realpath(given, absolute), "SINTER_SOLVE must be the path of sinter-solve");
    setenv("SINTER_SOLVE", absolute, 1);
    enter_scratch_directory();
    write_text("spd.mtx", BANNER("coordinate real symmetric") "2 2 3\n1 1 4\n2 1 1\n2 2 3\n");
    write_text("b.mtx", BANNER("array real general") "2 1\n6\n7\n");
    write_text("skewed.mtx", BANNER("array real general") "2 2\n4\n1.5\n1\n3\n");
    write_text("hollow.mtx", BANNER("coordinate real symmetric") "2 2 2\n1 1 1\n2 1 2\n");
}

command_result run_solve(const char *arguments) {
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "\"$SINTER_SOLVE\" </dev/null >out 2>err --device cpu:2 %s",
             arguments);
    const int ending = system(line);
    cr_assert(ending != -1 && WIFEXITED(ending), "%s did not exit", line);
    command_result result = {.status = WEXITSTATUS(ending)};
    read_text("out", result.out, sizeof result.out);
    read_text("err", result.err, sizeof result.err);
    return result;
}

command_result run_expecting(int status, const char *arguments) {
    const command_result result = run_solve(arguments);
    cr_assert_eq(result.status, status, "%s exited %d, not %d:\n%s%s", arguments, result.status,
                 status, result.out, result.err);
    return result;
}

void expect_refusal(const char *arguments, const char *cause) {
    const command_result result = run_expecting(2, arguments);
    cr_expect_str_empty(result.out, "%s printed %s", arguments, result.out);
    expect_contains(result.err, cause);
}

void expect_contains(const char *text, const char *fragment) {
    cr_expect(strstr(text, fragment), "\"%s\" lacks \"%s\"", text, fragment);
}

double json_member(const char *object, const char *key) {
    char label[64];
    const int length = snprintf(label, sizeof label, "\"%s\": ", key);
    const char *found = strstr(object, label);
    cr_assert_not_null(found, "%s lacks %s", object, key);
    char *end = NULL;
    const double value = strtod(found + length, &end);
    cr_assert(end > found + length && (*end == ',' || *end == '}'), "%s is no number", found);
    return value;
}

void expect_solution(const char *path, int rows, int count, const double *expected) {
    expect_columns(path, rows, 1, count, expected);
}

void expect_columns(const char *path, int rows, int columns, int count, const double *expected) {
    char text[4096], header[64];
    const size_t length =
        (size_t)snprintf(header, sizeof header, "%%%%MatrixMarket matrix array %s general\n%d %d\n",
                         count == rows * columns ? "real" : "complex", rows, columns);
    cr_assert_eq(strncmp(read_text(path, text, sizeof text), header, length), 0, "%s", text);
    char *next = text + length;
    for (int i = 0; i < count; i++) {
        const double value = strtod(next, &next);
        cr_expect_float_eq(value, expected[i], 1e-7, "number %d is %.17g", i, value);
    }
    cr_expect_str_eq(next, "\n");
}
