#include "host/io/entries.h"

#include "host/io/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

static sinter_status make_room(const mtx_source *source, const mtx_header *header,
                               mtx_entries *entries) {
    if (entries->count < entries->capacity)
        return SINTER_OK;
    const int64_t doubled = entries->capacity ? 2 * entries->capacity : FIRST_CAPACITY;
    const size_t capacity = (size_t)(doubled < header->entries ? doubled : header->entries);
    mtx_position *positions = reallocarray(entries->positions, capacity, sizeof *positions);
    if (positions)
        entries->positions = positions;
    double *values =
        reallocarray(entries->values, capacity, (size_t)mtx_parts(header) * sizeof *values);
    if (values)
        entries->values = values;
    if (!positions || !values) {
        mtx_record_error(source, source->line, "out of memory after %" PRId64 " entries",
                         entries->count);
        return SINTER_OUT_OF_MEMORY;
    }
    entries->capacity = (int64_t)capacity;
    return SINTER_OK;
}

static const char *line_meaning(const mtx_header *header) {
    const bool is_complex = header->field == MTX_COMPLEX, is_vector = header->object == MTX_VECTOR;
    if (header->field == MTX_PATTERN)
        return is_vector ? "index; the banner says pattern"
                         : "row, column; the banner says pattern";
    if (header->format == MTX_ARRAY)
        return is_complex ? "real part, imaginary part" : "one value a line";
    if (is_vector)
        return is_complex ? "index, real part, imaginary part" : "index, value";
    return is_complex ? "row, column, real part, imaginary part" : "row, column, value";
}

static sinter_status parse_index(const mtx_source *source, int word, const char *what,
                                 int64_t extent, int64_t *index) {
    int64_t written = 0;
    TRY(mtx_parse_integer(source, word, what, &written));
    if (written < 1 || written > extent)
        return BAD_FILE(source, "the %s %" PRId64 " is out of range 1 to %" PRId64 "%s", what,
                        written, extent,
                        written == 0 ? ": the file looks zero-based, so add 1 to every index" : "");
    *index = written - 1;
    return SINTER_OK;
}

static sinter_status parse_value(const mtx_source *source, const mtx_header *header,
                                 double *value) {
    if (header->field == MTX_PATTERN) {
        value[0] = 1.0;
        return SINTER_OK;
    }
    const int word = mtx_index_words(header);
    TRY(mtx_parse_real(source, word, &value[0]));
    const bool is_unsigned = header->field == MTX_UNSIGNED;
    if ((header->field == MTX_INTEGER || is_unsigned) && value[0] != trunc(value[0]))
        return BAD_FILE(source, "the value %s is not whole, but the banner says %s, not real",
                        mtx_quote(source->words[word]).text, mtx_field_name(header->field));
    if (is_unsigned && value[0] < 0)
        return BAD_FILE(source, "the value %s is negative, but the banner says unsigned-integer",
                        mtx_quote(source->words[word]).text);
    return header->field == MTX_COMPLEX ? mtx_parse_real(source, word + 1, &value[1]) : SINTER_OK;
}

static sinter_status check_diagonal(const mtx_source *source, const mtx_header *header,
                                    const double *value) {
    const bool imaginary = header->field == MTX_COMPLEX && value[1] != 0.0;
    if (header->symmetry == MTX_SKEW && (value[0] != 0.0 || imaginary))
        return BAD_FILE(source, "a skew-symmetric matrix has a zero diagonal, but this entry on it "
                                "is not zero");
    if (header->symmetry == MTX_HERMITIAN && imaginary)
        return BAD_FILE(source, "a hermitian matrix has a real diagonal, but this entry on it has "
                                "an imaginary part");
    return SINTER_OK;
}

/* An array runs down each column, from the top or from the edge of the lower triangle. */
static int64_t first_array_row(const mtx_header *header, int64_t col) {
    return header->symmetry == MTX_GENERAL ? 0 : col + (header->symmetry == MTX_SKEW);
}

static mtx_position next_array_position(const mtx_header *header, const mtx_entries *entries) {
    if (entries->count == 0)
        return (mtx_position){.row = first_array_row(header, 0)};
    mtx_position next = entries->positions[entries->count - 1];
    if (++next.row == header->rows)
        next.row = first_array_row(header, ++next.col);
    return next;
}

static sinter_status append_line(const mtx_source *source, const mtx_header *header,
                                 mtx_entries *entries) {
    TRY(mtx_expect_words(source, mtx_entry_words(header), line_meaning(header)));
    TRY(make_room(source, header, entries));
    mtx_position position = {0};
    if (header->format == MTX_ARRAY) {
        position = next_array_position(header, entries);
    } else if (header->object == MTX_VECTOR) {
        TRY(parse_index(source, 0, "index", header->rows, &position.row));
    } else {
        TRY(parse_index(source, 0, "row index", header->rows, &position.row));
        TRY(parse_index(source, 1, "column index", header->cols, &position.col));
    }
    position.line = source->line;
    double *value = entries->values + entries->count * mtx_parts(header);
    TRY(parse_value(source, header, value));
    if (position.row == position.col)
        TRY(check_diagonal(source, header, value));
    entries->positions[entries->count++] = position;
    return SINTER_OK;
}

static sinter_status take_line(const mtx_source *source, const mtx_header *header,
                               mtx_entries *entries) {
    if (entries->count < header->entries)
        return append_line(source, header, entries);
    return BAD_FILE(source,
                    "too many entries: line %" PRId64 " calls for %" PRId64
                    ", but the file goes on with %s",
                    header->line, header->entries, mtx_quote(source->words[0]).text);
}

sinter_status mtx_read_entries(mtx_source *source, const mtx_header *header, mtx_entries *entries) {
    TRY(mtx_next_line(source));
    while (source->word_count > 0) {
        const sinter_status status = take_line(source, header, entries);
        if (status == SINTER_BAD_FILE)
            TRY(mtx_check_intact(source));
        TRY(status);
        TRY(mtx_next_line(source));
    }
    if (entries->count < header->entries)
        return BAD_FILE(source,
                        "too few entries: line %" PRId64 " calls for %" PRId64
                        ", but the file ends after %" PRId64,
                        header->line, header->entries, entries->count);
    return SINTER_OK;
}

void mtx_free_entries(mtx_entries *entries) {
    free(entries->positions);
    free(entries->values);
}
