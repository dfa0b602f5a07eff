#include "host/io/source.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A comment does not count, since it is not kept. Without a limit, a gzip file could take a
   thousand times its size with one line. */
enum { MAX_LINE_BYTES = 1 << 20 };

enum { FIRST_CAPACITY = 512 };

static const char BLANKS[] = " \t\r\n\f\v";
static const char UTF8_MARK[] = "\xEF\xBB\xBF";
static const char NUL_CAUSE[] =
    "a NUL byte: the file is binary, damaged, or UTF-16 instead of UTF-8";
static const char UTF16_CAUSE[] = "this is UTF-16 text: save it as UTF-8, or convert it with "
                                  "iconv -f UTF-16 -t UTF-8";
static const char TAR_CAUSE[] =
    "this is a tar archive: unpack it with tar -xf, and name the .mtx file that it holds";
#if SINTER_HAS_ZLIB
static const char GZIP_CAUSE[] = "this gzip data was packed twice, or the program has begun to "
                                 "read it: unpack it with gunzip";
#else
static const char GZIP_CAUSE[] =
    "this is a gzip file, and this build of Sinter has no zlib: install zlib1g-dev and build "
    "again, or unpack it with gunzip, or with tar -xzf if it is a .tar.gz";
#endif

/* What people hand over in place of a plain file. */
static const struct {
    size_t offset;
    const char *magic;
    const char *cause;
} FOREIGN_FILES[] = {
    {0, "\x1F\x8B", GZIP_CAUSE},
    {257, "ustar", TAR_CAUSE},
    {0, "PK\x03\x04", "this is a zip archive: unpack it with unzip"},
    {0, "BZh", "this is a bzip2 file: unpack it with bunzip2"},
    {0, "\xFD\x37zXZ", "this is an xz file: unpack it with unxz"},
    {0, "\x28\xB5\x2F\xFD", "this is a zstd file: unpack it with unzstd"},
    {0, "\xFF\xFE", UTF16_CAUSE},
    {0, "\xFE\xFF", UTF16_CAUSE},
};

void mtx_record_error(const mtx_source *source, int64_t line, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_record("%s:%" PRId64 ": %s", source->name, line, cause);
}

mtx_quoted mtx_quote(const char *word) {
    mtx_quoted quoted = {"\""};
    size_t used = 1;
    for (; *word && used + sizeof "\\xNN...\"" <= sizeof quoted.text; word++) {
        const unsigned char byte = (unsigned char)*word;
        used += (size_t)snprintf(quoted.text + used, sizeof quoted.text - used,
                                 byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"", *word ? "..." : "");
    return quoted;
}

const char *mtx_non_ascii_hint(const char *word) {
    for (; *word; word++)
        if ((unsigned char)*word > 0x7F)
            return ": it has a character outside ASCII, such as a no-break space or a typeset "
                   "minus";
    return "";
}

static sinter_status read_failure(const mtx_source *source, int error) {
    return FAIL(status_of_errno(error), "cannot read %s: %s", source->name, strerror(error));
}

/* Whether the input has only ended, or has failed. */
static sinter_status check_input(const mtx_source *source) {
    if (source->input.damage)
        return BAD_FILE_AT(source, source->line > 0 ? source->line : 1, "%s", source->input.damage);
    return source->input.error ? read_failure(source, source->input.error) : SINTER_OK;
}

static sinter_status check_is_not_foreign(mtx_source *source) {
    input_file *input = &source->input;
    if (!input_file_load(input))
        return check_input(source);
    for (size_t i = 0; i < sizeof FOREIGN_FILES / sizeof *FOREIGN_FILES; i++) {
        const size_t offset = FOREIGN_FILES[i].offset, size = strlen(FOREIGN_FILES[i].magic);
        if (offset + size <= input->end &&
            memcmp(input->block + offset, FOREIGN_FILES[i].magic, size) == 0)
            return BAD_FILE_AT(source, 1, "%s", FOREIGN_FILES[i].cause);
    }
    return SINTER_OK;
}

static sinter_status check_line_ends(const mtx_source *source) {
    const char *carriage_return = strchr(source->buffer, '\r');
    if (carriage_return && carriage_return[strspn(carriage_return, BLANKS)] != '\0')
        return BAD_FILE(source, "lines end with a bare carriage return: save the file with LF or "
                                "CRLF line ends");
    return SINTER_OK;
}

static sinter_status refuse_long_line(mtx_source *source) {
    source->buffer[MAX_LINE_BYTES] = '\0';
    TRY(check_line_ends(source));
    return BAD_FILE(source, "the line is too long: the limit is %d bytes, not counting a comment",
                    MAX_LINE_BYTES);
}

static sinter_status grow_buffer(mtx_source *source) {
    const size_t capacity = source->capacity ? 2 * source->capacity : FIRST_CAPACITY;
    char *grown = realloc(source->buffer, capacity);
    if (!grown)
        return read_failure(source, ENOMEM);
    source->buffer = grown;
    source->capacity = capacity;
    return SINTER_OK;
}

static sinter_status skip_comment(mtx_source *source) {
    for (int byte = 0; byte != '\n' && (byte = input_file_next(&source->input)) != EOF;)
        if (byte == '\0')
            return BAD_FILE(source, "%s", NUL_CAUSE);
    return SINTER_OK;
}

/* Keeps a line up to its LF, or to the sign that begins its comment. `length` includes that byte,
   and is 0 at the end of the file. The signs before a banner's first letter begin no comment. A NUL
   ends the reading at once, as an unfinished download can hold gigabytes of them. */
static sinter_status read_line(mtx_source *source, bool is_banner, size_t *length) {
    bool is_complete = false, allows_comment = !is_banner;
    size_t used = 0;
    for (int byte = 0; !is_complete && (byte = input_file_next(&source->input)) != EOF;) {
        source->line += used == 0;
        is_complete = byte == '\n' || (byte == '%' && allows_comment);
        allows_comment = allows_comment || isalpha_l(byte, source->c_locale);
        if (byte == '\0')
            return BAD_FILE(source, "%s", NUL_CAUSE);
        if (used >= MAX_LINE_BYTES && !is_complete)
            return refuse_long_line(source);
        if (used + 1 >= source->capacity)
            TRY(grow_buffer(source));
        source->buffer[used++] = (char)byte;
    }
    if (is_complete && source->buffer[used - 1] == '%')
        TRY(skip_comment(source));
    if (used > 0)
        source->buffer[used] = '\0';
    source->word_count = 0;
    *length = used;
    return check_input(source);
}

static void split_words(mtx_source *source, char *text) {
    char *rest = NULL;
    for (char *word = strtok_r(text, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        if (source->word_count < MTX_MAX_WORDS)
            source->words[source->word_count] = word;
        source->word_count++;
    }
}

static sinter_status read_first_words(mtx_source *source) {
    while (source->word_count == 0) {
        size_t length = 0;
        TRY(read_line(source, true, &length));
        if (length == 0)
            return BAD_FILE_AT(source, 1, "the file is empty");
        TRY(check_line_ends(source));
        const bool marked = strncmp(source->buffer, UTF8_MARK, strlen(UTF8_MARK)) == 0;
        split_words(source, source->buffer + (marked ? strlen(UTF8_MARK) : 0));
    }
    return SINTER_OK;
}

sinter_status mtx_open(const char *path, mtx_source *source) {
    *source = (mtx_source){.name = strcmp(path, "-") == 0 ? "standard input" : path};
    if (!input_file_open(path, &source->input))
        return FAIL(status_of_errno(errno), "cannot open %.*s: %s", PATH_MAX, source->name,
                    strerror(errno));
    source->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!source->c_locale)
        return read_failure(source, errno);
    TRY(check_is_not_foreign(source));
    return read_first_words(source);
}

void mtx_close(mtx_source *source) {
    input_file_close(&source->input);
    if (source->c_locale)
        freelocale(source->c_locale);
    free(source->buffer);
}

sinter_status mtx_next_line(mtx_source *source) {
    do {
        size_t length = 0;
        TRY(read_line(source, false, &length));
        if (length == 0)
            break;
        *strchrnul(source->buffer, '%') = '\0';
        split_words(source, source->buffer);
    } while (source->word_count == 0);
    return SINTER_OK;
}

sinter_status mtx_check_intact(mtx_source *source) {
    while (source->input.is_gzip && input_file_load(&source->input))
        continue;
    return check_input(source);
}
