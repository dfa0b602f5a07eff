/* A Matrix Market file as numbered lines of words. */
#ifndef HOST_IO_SOURCE_H
#define HOST_IO_SOURCE_H

#include "host/core/error.h"
#include "host/io/input_file.h"

#include <locale.h>
#include <stdint.h>

/* The banner's five words, and whatever follows them. */
enum { MTX_MAX_WORDS = 6 };

typedef struct mtx_source {
    const char *name; /* for messages */
    input_file input;
    locale_t c_locale;
    char *buffer;
    size_t capacity;
    int64_t line;               /* the last one read, from 1 */
    int64_t word_count;         /* on that line, kept or not; 0 at the end of the file */
    char *words[MTX_MAX_WORDS]; /* in `buffer` */
} mtx_source;

/* Opens `path` and reads its first line that is not blank, which should be the banner. Names the
   kind of a file that is not plain text. Call mtx_close even if this fails. */
sinter_status mtx_open(const char *path, mtx_source *source);
void mtx_close(mtx_source *source);

/* Moves to the next line that holds more than blanks and a comment. */
sinter_status mtx_next_line(mtx_source *source);

/* Reads gzip data to its end, where its checksum is. Call it before blaming the text of a line,
   since corrupt data unpacks to wrong text long before zlib can tell. */
sinter_status mtx_check_intact(mtx_source *source);

/* Records "name:line: message". */
void mtx_record_error(const mtx_source *source, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define BAD_FILE_AT(source, line, ...) \
    (mtx_record_error(source, line, __VA_ARGS__), SINTER_BAD_FILE)
#define BAD_FILE(source, ...) BAD_FILE_AT(source, (source)->line, __VA_ARGS__)

/* A word made fit for a message: in quotes, cut short, and with odd bytes as \xNN. */
typedef struct mtx_quoted {
    char text[64];
} mtx_quoted;

mtx_quoted mtx_quote(const char *word);

/* The end of a message, or "". Such characters look right in an editor, so it points them out. */
const char *mtx_non_ascii_hint(const char *word);

#endif
