#include "host/cli/complain.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void complain(const char *format, ...) {
    fputs("sinter-solve: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void complain_of_last_error(void) {
    const char *message = sinter_last_error();
    const char *after_call = strstr(message, ": ");
    complain("%s", after_call ? after_call + 2 : message);
}
