/* Scratch files. Each function fails the test on an error. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stddef.h>

/* A suite's .init and .fini: each test then runs in an empty directory of its own. */
void enter_scratch_directory(void);
void remove_scratch_directory(void);

/* These return `path`. */
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);

/* The whole file, which must be shorter than `size`, as a string. Returns `text`. */
const char *read_text(const char *path, char *text, size_t size);

/* Runs a line of shell, such as gzip's. */
void run_shell(const char *line);

/* Names in the current directory, hidden ones included. */
int count_files(void);

/* The public matrix `name` under $SINTER_TEST_DATA, or a skipped test if that is unset. The path
   stays until the next call. */
const char *public_matrix_path(const char *name);

#endif
