#include "host/cli/complain.h"

#include "host/cli/ranks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char held[1024];

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (own_rank() > 0) {
        vsnprintf(held, sizeof held, format, arguments);
    } else {
        fprintf(stderr, "%s: ", PROGRAM_NAME);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
    va_end(arguments);
}

void voice_held_complaint(void) {
    if (own_rank() > 0)
        fprintf(stderr, "%s: rank %d: %s\n", PROGRAM_NAME, own_rank(), held);
}

const char *last_error_without_call(void) {
    const char *message = sinter_last_error();
    const char *after_call = strstr(message, ": ");
    return after_call ? after_call + 2 : message;
}
