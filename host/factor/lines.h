/* The rows or the columns of a square sparse matrix in host memory, in double precision. */
#ifndef HOST_FACTOR_LINES_H
#define HOST_FACTOR_LINES_H

#include "device/factor/formulas/numbers.h"
#include "host/core/context.h"

typedef struct lines {
    int32_t count;
    bool is_complex;
    int32_t *starts, *indices;
    void *values;
    int32_t entries, capacity;
} lines;

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is declared
#define FOR_LINE(entry, all, line)                                                     \
    for (int32_t entry = (all)->starts[line], entry##_end = (all)->starts[(line) + 1]; \
         entry < entry##_end; ++entry)
// NOLINTEND(bugprone-macro-parentheses)

/* Whatever opens lines leaves them to be closed, even if it fails. Closed ones are all zero. */
sinter_status lines_open(lines *self, int32_t count, bool is_complex, int64_t capacity);
void lines_close(lines *self);

/* Makes room for so many more entries. */
sinter_status lines_reserve(lines *self, int64_t more);

static inline void lines_append(lines *self, int32_t index, wide value) {
    self->indices[self->entries] = index;
    wide_store(self->is_complex, self->values, self->entries++, value);
}

/* The entries since the last line's end make up this one. */
static inline void lines_end(lines *self, int32_t line) {
    self->starts[line + 1] = self->entries;
}

static inline wide lines_value(const lines *self, int32_t entry) {
    return wide_load(self->is_complex, self->values, entry);
}

static inline int32_t lines_length(const lines *self, int32_t line) {
    return self->starts[line + 1] - self->starts[line];
}

/* Fills `to` with the transpose, in which indices rise, and opens it if it is closed. Line order[k]
   becomes index k, and index i becomes line place[i]. Either may be NULL for the identity. */
sinter_status lines_transpose(const lines *from, const int32_t *order, const int32_t *place,
                              lines *to);

void lines_drop_zeros(lines *self);

/* Opens the rows of the caller's matrix, with its repeats added up. Waits. */
sinter_status lines_download(sinter_context *ctx, const csr_view *matrix, lines *rows);

#endif
