/* A file that takes its name only once it is complete, so that a failed write destroys nothing. */
#ifndef HOST_IO_OUTPUT_FILE_H
#define HOST_IO_OUTPUT_FILE_H

#include "host/core/error.h"
#include "host/io/draft.h"

#include <stdio.h>

typedef struct output_file {
    const char *path; /* as the caller gave it */
    FILE *stream;
    draft_target target; /* its path is empty for what is written in place */
} output_file;

sinter_status output_file_open(const char *path, output_file *output);

/* Closes the stream and puts the file in place. `write_error` is the errno of a write that failed,
   or 0: after one, this only cleans up and reports it. */
sinter_status output_file_finish(output_file *output, int write_error);

/* Whether output_file_open would work. It opens no pipe or device, since their readers would
 * notice. */
sinter_status output_file_check(const char *path);

#endif
