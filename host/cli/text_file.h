/* Writes a file that is not Matrix Market, with the care that the library takes over those. */
#ifndef HOST_CLI_TEXT_FILE_H
#define HOST_CLI_TEXT_FILE_H

#include <stdbool.h>
#include <stdio.h>

typedef void (*text_printer)(FILE *stream, const void *content);

/* An existing file is replaced only by a complete one. Devices and pipes are written in place, and
   "-" is standard output. Complains when it returns false. */
bool text_file_write(const char *path, text_printer print, const void *content);

#endif
