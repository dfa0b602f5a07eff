#include "host/io/source.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_LINE_BYTES = 512 }; /* a tar header, which must be seen whole despite its NULs */

static const char BLANKS[] = " \t\r\n\f\v";
static const char UTF8_MARK[] = "\xEF\xBB\xBF";
static const char NUL_CAUSE[] =
    "a NUL byte: the file is binary, damaged, or UTF-16 instead of UTF-8";
static const char UTF16_CAUSE[] = "this is UTF-16 text: save it as UTF-8, or convert it with "
                                  "iconv -f UTF-16 -t UTF-8";

/* What people hand over in place of a plain file. */
static const struct {
    size_t offset;
    const char *magic;
    const char *cause;
} FOREIGN_FILES[] = {
    {0, "\x1F\x8B",
     "this is a gzip file: unpack it with gunzip, or with tar -xzf if it is a .tar.gz"},
    {257, "ustar", "this is a tar archive: unpack it with tar -xf"},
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

static sinter_status read_failure(const mtx_source *source) {
    return FAIL(status_of_errno(errno), "cannot read %s: %s", source->name, strerror(errno));
}

static bool grow_buffer(mtx_source *source) {
    const size_t capacity = source->capacity ? 2 * source->capacity : FIRST_LINE_BYTES;
    char *grown = realloc(source->buffer, capacity);
    if (!grown)
        return false;
    source->buffer = grown;
    source->capacity = capacity;
    return true;
}

/* As getline, but a line with a NUL byte ends with the buffer. An unfinished download can hold
   gigabytes of zeros, with no line end among them. False if memory runs out. */
static bool load_line(mtx_source *source, size_t *length) {
    size_t used = 0;
    for (int byte = 0; byte != '\n' && (byte = getc_unlocked(source->file)) != EOF;) {
        if (used + 1 >= source->capacity) {
            if (used > 0 && memchr(source->buffer, '\0', used))
                break;
            if (!grow_buffer(source))
                return false;
        }
        source->buffer[used++] = (char)byte;
    }
    if (used > 0)
        source->buffer[used] = '\0';
    *length = used;
    return true;
}

/* `length` is 0 at the end of the file. */
static sinter_status read_line(mtx_source *source, size_t *length) {
    flockfile(source->file);
    const bool has_room = load_line(source, length);
    funlockfile(source->file);
    if (!has_room || ferror(source->file))
        return read_failure(source);
    source->line += *length > 0;
    source->word_count = 0;
    return SINTER_OK;
}

static sinter_status check_no_nul(const mtx_source *source, size_t length) {
    return memchr(source->buffer, '\0', length) ? BAD_FILE(source, "%s", NUL_CAUSE) : SINTER_OK;
}

static sinter_status check_plain_text(const mtx_source *source, size_t length) {
    for (size_t i = 0; i < sizeof FOREIGN_FILES / sizeof *FOREIGN_FILES; i++) {
        const size_t offset = FOREIGN_FILES[i].offset, size = strlen(FOREIGN_FILES[i].magic);
        if (offset + size <= length &&
            memcmp(source->buffer + offset, FOREIGN_FILES[i].magic, size) == 0)
            return BAD_FILE(source, "%s", FOREIGN_FILES[i].cause);
    }
    TRY(check_no_nul(source, length));
    const char *carriage_return = strchr(source->buffer, '\r');
    if (carriage_return && carriage_return[strspn(carriage_return, BLANKS)] != '\0')
        return BAD_FILE(source, "lines end with a bare carriage return: save the file with LF or "
                                "CRLF line ends");
    return SINTER_OK;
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
        TRY(read_line(source, &length));
        if (length == 0)
            return BAD_FILE_AT(source, 1, "the file is empty");
        TRY(check_plain_text(source, length));
        const bool marked = strncmp(source->buffer, UTF8_MARK, strlen(UTF8_MARK)) == 0;
        split_words(source, source->buffer + (marked ? strlen(UTF8_MARK) : 0));
    }
    return SINTER_OK;
}

sinter_status mtx_open(const char *path, mtx_source *source) {
    const bool is_stdin = strcmp(path, "-") == 0;
    *source = (mtx_source){.name = is_stdin ? "standard input" : path};
    source->file = is_stdin ? stdin : fopen(path, "re");
    if (!source->file)
        return FAIL(status_of_errno(errno), "cannot open %.*s: %s", PATH_MAX, path,
                    strerror(errno));
    source->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!source->c_locale)
        return read_failure(source);
    return read_first_words(source);
}

void mtx_close(mtx_source *source) {
    if (source->file && source->file != stdin)
        fclose(source->file);
    if (source->c_locale)
        freelocale(source->c_locale);
    free(source->buffer);
}

sinter_status mtx_next_line(mtx_source *source) {
    do {
        size_t length = 0;
        TRY(read_line(source, &length));
        if (length == 0)
            break;
        TRY(check_no_nul(source, length));
        *strchrnul(source->buffer, '%') = '\0';
        split_words(source, source->buffer);
    } while (source->word_count == 0);
    return SINTER_OK;
}

int64_t mtx_bytes_left(const mtx_source *source) {
    struct stat info;
    if (fstat(fileno(source->file), &info) != 0 || !S_ISREG(info.st_mode))
        return -1;
    const off_t position = ftello(source->file);
    return position < 0 || position > info.st_size ? -1 : info.st_size - position;
}
