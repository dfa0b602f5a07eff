/* Any error ends the program, with a message. */
#ifndef ENCODER_ERRORS_H
#define ENCODER_ERRORS_H

#include <sinter/sinter.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noreturn, format(printf, 1, 2))) static inline void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("encoder: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static inline void check(sinter_status status) {
    if (status != SINTER_OK)
        fail("%s", sinter_last_error());
}

static inline void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        fail("there is no memory for %zu bytes", bytes);
    return memory;
}

#endif
