/* The bytes of a file or of standard input, unpacked if they are gzip data. */
#ifndef HOST_IO_INPUT_FILE_H
#define HOST_IO_INPUT_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { INPUT_BLOCK_BYTES = 16384 };

typedef struct input_file {
    FILE *stream;
    struct gzFile_s *zlib; /* reads in place of `stream`, unless it is NULL */
    bool is_gzip;
    int64_t unloaded;   /* bytes after the block; negative if that is unknown */
    int error;          /* the errno of a read that failed, or 0 */
    const char *damage; /* what is wrong with the gzip data, or NULL */
    size_t next, end;   /* in `block` */
    unsigned char block[INPUT_BLOCK_BYTES];
} input_file;

/* "-" is standard input. False, with errno, if it fails. Call input_file_close even then. */
bool input_file_open(const char *path, input_file *input);
void input_file_close(input_file *input);

/* Replaces the block with the next, which is full unless it is the last. False at the end of the
   file, and after a failure, which `error` or `damage` then holds. */
bool input_file_load(input_file *input);

/* EOF where input_file_load would be false. */
static inline int input_file_next(input_file *input) {
    return input->next < input->end || input_file_load(input) ? input->block[input->next++] : EOF;
}

/* Or -1 if that is unknown, as for a pipe or gzip data. */
int64_t input_file_bytes_left(const input_file *input);

#endif
