#include "host/io/header.h"

#include "host/io/numbers.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define EXAMPLE_BANNER "\"%%%%MatrixMarket matrix coordinate real general\""

/* One word of the banner. The choices are in their enum's order, and end with NULL. */
typedef struct banner_word {
    const char *what;
    const char *choices[7];
    const char *listed;
} banner_word;

static const banner_word OBJECT = {"object", {"matrix", "vector"}, "matrix or vector"};
static const banner_word FORMAT = {"format", {"coordinate", "array"}, "coordinate or array"};
static const banner_word FIELD = {
    "field",
    {"real", "integer", "complex", "pattern", "double", "unsigned-integer"},
    "real, double, integer, unsigned-integer, complex or pattern"};
static const banner_word SYMMETRY = {"symmetry",
                                     {"general", "symmetric", "hermitian", "skew-symmetric"},
                                     "general, symmetric, hermitian or skew-symmetric"};

const char *mtx_field_name(mtx_field field) {
    return FIELD.choices[field];
}

const char *mtx_symmetry_name(mtx_symmetry symmetry) {
    return SYMMETRY.choices[symmetry];
}

static sinter_status choose(const mtx_source *source, int word, const banner_word *kind,
                            int *choice) {
    if (word >= source->word_count)
        return BAD_FILE(source, "the banner ends before its %s: expected %s", kind->what,
                        kind->listed);
    for (*choice = 0; kind->choices[*choice]; ++*choice)
        if (strcasecmp_l(source->words[word], kind->choices[*choice], source->c_locale) == 0)
            return SINTER_OK;
    return BAD_FILE(source, "the banner's %s is %s: expected %s%s", kind->what,
                    mtx_quote(source->words[word]).text, kind->listed,
                    mtx_non_ascii_hint(source->words[word]));
}

static sinter_status parse_banner(const mtx_source *source, mtx_header *header) {
    /* One percent sign is enough: printf makes that of two, and the meaning is clear. */
    const char *first = source->words[0];
    const size_t signs = strspn(first, "%");
    if (signs == 0 || strcasecmp_l(first + signs, "MatrixMarket", source->c_locale) != 0)
        return BAD_FILE(source,
                        "not a Matrix Market file: it begins with %s instead of a banner such "
                        "as " EXAMPLE_BANNER "%s",
                        mtx_quote(first).text, mtx_non_ascii_hint(first));
    int object = 0, format = 0, field = 0, symmetry = 0;
    TRY(choose(source, 1, &OBJECT, &object));
    TRY(choose(source, 2, &FORMAT, &format));
    TRY(choose(source, 3, &FIELD, &field));
    TRY(choose(source, 4, &SYMMETRY, &symmetry));
    if (source->word_count > 5 && source->words[5][0] != '%')
        return BAD_FILE(source,
                        "the banner goes on after its symmetry with %s: comments begin with %%",
                        mtx_quote(source->words[5]).text);
    if (format == MTX_ARRAY && field == MTX_PATTERN)
        return BAD_FILE(source, "a pattern file must have the coordinate format, not array");
    if (field == MTX_UNSIGNED && symmetry == MTX_SKEW)
        return BAD_FILE(source, "a skew-symmetric matrix has negative entries, so its field cannot "
                                "be unsigned-integer");
    header->object = (mtx_object)object;
    header->format = (mtx_format)format;
    header->field = (mtx_field)field;
    header->symmetry = (mtx_symmetry)symmetry;
    return SINTER_OK;
}

static sinter_status parse_count(const mtx_source *source, int word, const char *what,
                                 int64_t *count) {
    TRY(mtx_parse_integer(source, word, what, count));
    return *count < 0 ? BAD_FILE(source, "the %s %" PRId64 " is negative", what, *count)
                      : SINTER_OK;
}

/* An array with a symmetry stores its lower triangle, less the diagonal if that must be zero. */
static sinter_status count_array_entries(const mtx_source *source, mtx_header *header) {
    if (__builtin_mul_overflow(header->rows, header->cols, &header->entries))
        return BAD_FILE(source,
                        "the size line claims a %" PRId64 " x %" PRId64
                        " array, which is more than any file can hold",
                        header->rows, header->cols);
    const int64_t below_diagonal = (header->entries - header->rows) / 2;
    if (header->symmetry != MTX_GENERAL)
        header->entries = below_diagonal + (header->symmetry == MTX_SKEW ? 0 : header->rows);
    return SINTER_OK;
}

static sinter_status parse_matrix_sizes(const mtx_source *source, mtx_header *header) {
    const bool array = header->format == MTX_ARRAY;
    TRY(array ? mtx_expect_words(source, 2, "an array's size line: rows, columns")
              : mtx_expect_words(source, 3, "the size line: rows, columns, entries"));
    TRY(parse_count(source, 0, "row count", &header->rows));
    TRY(parse_count(source, 1, "column count", &header->cols));
    return array ? SINTER_OK : parse_count(source, 2, "entry count", &header->entries);
}

/* Lis lists every element of a coordinate vector, and writes no entry count. */
static sinter_status parse_vector_sizes(const mtx_source *source, mtx_header *header) {
    const bool counts_entries = header->format == MTX_COORDINATE && source->word_count > 1;
    TRY(counts_entries ? mtx_expect_words(source, 2, "a vector's size line: length, entries")
                       : mtx_expect_words(source, 1, "a vector's size line: length"));
    TRY(parse_count(source, 0, "length", &header->rows));
    header->cols = 1;
    header->entries = header->rows;
    return counts_entries ? parse_count(source, 1, "entry count", &header->entries) : SINTER_OK;
}

static sinter_status parse_sizes(const mtx_source *source, mtx_header *header) {
    if (source->word_count == 0)
        return BAD_FILE(source, "the file ends before its size line");
    header->line = source->line;
    TRY(header->object == MTX_VECTOR ? parse_vector_sizes(source, header)
                                     : parse_matrix_sizes(source, header));
    if (header->symmetry != MTX_GENERAL && header->rows != header->cols)
        return BAD_FILE(source,
                        "the banner says %s, but a %" PRId64 " x %" PRId64 " matrix is not square",
                        mtx_symmetry_name(header->symmetry), header->rows, header->cols);
    return header->format == MTX_ARRAY ? count_array_entries(source, header) : SINTER_OK;
}

sinter_status mtx_read_header(mtx_source *source, mtx_header *header) {
    TRY(parse_banner(source, header));
    TRY(mtx_next_line(source));
    return parse_sizes(source, header);
}
