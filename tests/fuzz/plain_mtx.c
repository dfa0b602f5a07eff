#include "tests/fuzz/plain_mtx.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n\f\v";

typedef struct banner {
    bool is_vector, is_array, is_complex, is_pattern, is_general, is_skew, is_hermitian;
} banner;

/* "" at the end. */
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    *rest = word + strcspn(word, BLANKS);
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

/* The exponent's letter may be a D, or be missing before its sign. */
static double real_of(const char *word) {
    if (!*word)
        return 0;
    const int mantissa = 1 + (int)strcspn(word + 1, "dDeE+-");
    const char *exponent = word + mantissa + strspn(word + mantissa, "dDeE");
    char *spelled = must_allocate((int64_t)strlen(word) + 2, 1);
    sprintf(spelled, "%.*se%s", mantissa, word, exponent);
    const double value = strtod(spelled, NULL);
    free(spelled);
    return value;
}

static double next_real(char **rest) {
    return real_of(next_word(rest));
}

static int64_t next_integer(char **rest) {
    const char *word = next_word(rest);
    const double real = real_of(word);
    return fabs(real) < 0x1p53 ? (int64_t)real : strtoll(word, NULL, 10);
}

static int64_t next_index(char **rest) {
    const int64_t written = next_integer(rest);
    return written > 0 ? written - 1 : -1;
}

static void blank_out_comments(char *text) {
    while ((text = strchr(text, '%')))
        memset(text, ' ', strcspn(text, "\n"));
}

static banner read_banner(char **rest) {
    *rest = strchrnul(*rest, '%');
    next_word(rest);
    blank_out_comments(*rest);
    const char *object = next_word(rest);
    const char *format = next_word(rest), *field = next_word(rest), *symmetry = next_word(rest);
    return (banner){.is_vector = strcasecmp(object, "vector") == 0,
                    .is_array = strcasecmp(format, "array") == 0,
                    .is_complex = strcasecmp(field, "complex") == 0,
                    .is_pattern = strcasecmp(field, "pattern") == 0,
                    .is_general = strcasecmp(symmetry, "general") == 0,
                    .is_skew = strcasecmp(symmetry, "skew-symmetric") == 0,
                    .is_hermitian = strcasecmp(symmetry, "hermitian") == 0};
}

static void read_entries(char *rest, banner kind, plain_mtx *out) {
    int64_t row = kind.is_skew, col = 0;
    while (rest[strspn(rest, BLANKS)]) {
        if (!kind.is_array) {
            row = next_index(&rest);
            col = kind.is_vector ? 0 : next_index(&rest);
        }
        const double re = kind.is_pattern && !kind.is_array ? 1 : next_real(&rest);
        const number value = make_number(re, kind.is_complex ? next_real(&rest) : 0);
        const number mirrored = kind.is_skew ? -value : kind.is_hermitian ? conj(value) : value;
        out->entries[out->count++] = (plain_entry){row, col, value};
        if (!kind.is_general && row != col)
            out->entries[out->count++] = (plain_entry){col, row, mirrored};
        if (kind.is_array && ++row == out->rows) {
            ++col;
            row = kind.is_general ? 0 : col + kind.is_skew;
        }
    }
}

plain_mtx plain_mtx_read(const uint8_t *data, size_t size) {
    char *text = memcpy(must_allocate((int64_t)size + 1, 1), data, size), *rest = text;
    const banner kind = read_banner(&rest);
    /* An entry and its mirror image take at least two bytes. */
    plain_mtx out = {.is_complex = kind.is_complex,
                     .entries = must_allocate((int64_t)size + 2, sizeof *out.entries)};
    char *sizes = rest + strspn(rest, BLANKS);
    rest = strchrnul(sizes, '\n');
    if (*rest)
        *rest++ = '\0';
    out.rows = next_integer(&sizes);
    out.cols = kind.is_vector ? 1 : next_integer(&sizes);
    read_entries(rest, kind, &out);
    free(text);
    return out;
}
