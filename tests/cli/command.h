/* Runs the sinter-solve that $SINTER_SOLVE names, in the scratch directory. */
#ifndef TESTS_CLI_COMMAND_H
#define TESTS_CLI_COMMAND_H

#include "tests/support/files.h"

#include <criterion/criterion.h>

#include <string.h>

#define BANNER(kind) "%%MatrixMarket matrix " kind "\n"

typedef struct command_result {
    int status;
    char out[4096], err[4096];
} command_result;

/* A suite's .init. It also writes these files:
     spd.mtx       [4 1; 1 3]
     b.mtx         (6, 7), for which x is (1, 2)
     skewed.mtx    [4 1; 1.5 3]
     hollow.mtx    [1 2; 2 0] */
void prepare_command(void);

/* `arguments` is shell text, so it may redirect. The run gets --device cpu:2 unless it names
   another, and an empty standard input. */
command_result run_solve(const char *arguments);

/* The same, for a run that must exit with `status`. */
command_result run_expecting(int status, const char *arguments);

/* The run exits 2, prints nothing to standard output, and has `cause` in its complaint. */
void expect_refusal(const char *arguments, const char *cause);

void expect_contains(const char *text, const char *fragment);

/* The number after "key": in a JSON object. */
double json_member(const char *object, const char *key);

/* The file is an array of `rows` values, real or complex, within 1e-7 of the `count` doubles. */
void expect_solution(const char *path, int rows, int count, const double *expected);
void expect_columns(const char *path, int rows, int columns, int count, const double *expected);

#endif
