/* The banner and the size line. */
#ifndef HOST_IO_HEADER_H
#define HOST_IO_HEADER_H

#include "host/io/source.h"

typedef enum mtx_object { MTX_MATRIX, MTX_VECTOR } mtx_object;
typedef enum mtx_format { MTX_COORDINATE, MTX_ARRAY } mtx_format;
typedef enum mtx_field {
    MTX_REAL,
    MTX_INTEGER,
    MTX_COMPLEX,
    MTX_PATTERN,
    MTX_DOUBLE,
    MTX_UNSIGNED
} mtx_field;
typedef enum mtx_symmetry { MTX_GENERAL, MTX_SYMMETRIC, MTX_HERMITIAN, MTX_SKEW } mtx_symmetry;

typedef struct mtx_header {
    mtx_object object; /* a vector is one column, whose index is not written */
    mtx_format format;
    mtx_field field;
    mtx_symmetry symmetry;
    int64_t rows, cols;
    int64_t entries; /* lines of data that must follow */
    int64_t line;    /* of the sizes */
} mtx_header;

/* Reads from a source that was just opened, and stops on the size line. */
sinter_status mtx_read_header(mtx_source *source, mtx_header *header);

/* As the banner spells them. */
const char *mtx_field_name(mtx_field field);
const char *mtx_symmetry_name(mtx_symmetry symmetry);

/* Doubles in one value. */
static inline int mtx_parts(const mtx_header *header) {
    return header->field == MTX_COMPLEX ? 2 : 1;
}

/* Words on a line of data that come before the value. */
static inline int mtx_index_words(const mtx_header *header) {
    if (header->format == MTX_ARRAY)
        return 0;
    return header->object == MTX_VECTOR ? 1 : 2;
}

/* Only a coordinate file can be a pattern. */
static inline int mtx_entry_words(const mtx_header *header) {
    const bool has_value = header->format == MTX_ARRAY || header->field != MTX_PATTERN;
    return mtx_index_words(header) + (has_value ? mtx_parts(header) : 0);
}

#endif
