#include "host/factor/lines.h"

#include "host/bsr/bsr.h"
#include "host/core/arena.h"
#include "host/cpu/backend.h"
#include "host/sparse/csr.h"
#include "host/transfer/transfer.h"
#include "reductions/counts.h"

#include <stdlib.h>

sinter_status lines_open(lines *self, int32_t count, bool is_complex, int64_t capacity) {
    *self = (lines){count, is_complex, .starts = calloc((size_t)count + 2, sizeof *self->starts)};
    if (!self->starts)
        return OUT_OF_HOST_MEMORY();
    return lines_reserve(self, least_of(capacity + 1, BSR_MAX_ENTRIES));
}

void lines_close(lines *self) {
    free(self->starts);
    free(self->indices);
    free(self->values);
    *self = (lines){0};
}

sinter_status lines_reserve(lines *self, int64_t more) {
    const int64_t needed = self->entries + more;
    if (needed <= self->capacity)
        return SINTER_OK;
    if (needed > BSR_MAX_ENTRIES)
        return FAIL(SINTER_OUT_OF_MEMORY,
                    "out of memory: a triangular factor holds at most %d entries", BSR_MAX_ENTRIES);
    const size_t capacity = (size_t)least_of(needed + self->capacity / 2, BSR_MAX_ENTRIES);
    int32_t *indices = reallocarray(self->indices, capacity, sizeof *indices);
    self->indices = indices ? indices : self->indices;
    void *values = indices
                       ? reallocarray(self->values, capacity, number_bytes(self->is_complex, false))
                       : NULL;
    if (!values)
        return OUT_OF_HOST_MEMORY();
    cpu_prefer_huge_pages(indices, capacity * sizeof *indices);
    cpu_prefer_huge_pages(values, capacity * number_bytes(self->is_complex, false));
    self->values = values;
    self->capacity = (int32_t)capacity;
    return SINTER_OK;
}

sinter_status lines_transpose(const lines *from, const int32_t *order, const int32_t *place,
                              lines *to) {
    if (!to->starts)
        TRY(lines_open(to, from->count, from->is_complex, from->entries));
    to->entries = 0;
    TRY(lines_reserve(to, from->entries));
    memset(to->starts, 0, ((size_t)to->count + 2) * sizeof *to->starts);
    to->entries = from->entries;
    /* Each cursor ends as the next line's start. */
    int32_t *cursors = to->starts + 1;
    for (int32_t entry = 0; entry < from->entries; ++entry)
        ++cursors[1 + (place ? place[from->indices[entry]] : from->indices[entry])];
    for (int32_t line = 1; line < from->count; ++line)
        cursors[line] += cursors[line - 1];
    for (int32_t k = 0; k < from->count; ++k)
        FOR_LINE (entry, from, order ? order[k] : k) {
            const int32_t at =
                cursors[place ? place[from->indices[entry]] : from->indices[entry]]++;
            to->indices[at] = k;
            wide_store(from->is_complex, to->values, at, lines_value(from, entry));
        }
    return SINTER_OK;
}

void lines_drop_zeros(lines *self) {
    self->entries = 0;
    for (int32_t line = 0, entry = 0; line < self->count; ++line) {
        for (; entry < self->starts[line + 1]; ++entry)
            if (wide_size(lines_value(self, entry)) != 0)
                lines_append(self, self->indices[entry], lines_value(self, entry));
        lines_end(self, line);
    }
}

static sinter_status bring(sinter_context *ctx, arena *memory, int64_t count, size_t bytes,
                           const void **array) {
    void *copy;
    if (!context_is_gpu(ctx))
        return SINTER_OK;
    TRY(arena_take(memory, count, bytes, &copy));
    TRY(download_bytes(ctx, *array, copy, (size_t)count * bytes));
    *array = copy;
    return SINTER_OK;
}

static sinter_status merge_rows(sinter_context *ctx, arena *memory, csr_view a, lines *rows) {
    int32_t *ends; /* of each column: one past its latest entry */
    TRY(lines_open(rows, (int32_t)a.rows, csr_is_complex(&a), a.entries));
    TRY(ARENA_TAKE(memory, a.rows, ends));
    TRY(bring(ctx, memory, a.rows + 1, csr_index_bytes(&a), &a.offsets));
    TRY(bring(ctx, memory, a.entries, csr_index_bytes(&a), &a.columns));
    TRY(bring(ctx, memory, a.entries, (size_t)type_bytes(a.type), &a.values));
    for (int32_t row = 0; row < rows->count; ++row) {
        const int64_t end = csr_index(&a, a.offsets, row + 1);
        for (int64_t entry = csr_index(&a, a.offsets, row); entry < end; ++entry) {
            const int32_t column = (int32_t)csr_index(&a, a.columns, entry),
                          earlier = ends[column] - 1;
            const wide value = typed_load(a.type, a.values, entry);
            if (earlier >= rows->starts[row]) {
                wide_store(rows->is_complex, rows->values, earlier,
                           wide_add(lines_value(rows, earlier), value));
                continue;
            }
            lines_append(rows, column, value);
            ends[column] = rows->entries;
        }
        lines_end(rows, row);
    }
    return SINTER_OK;
}

sinter_status lines_download(sinter_context *ctx, const csr_view *matrix, lines *rows) {
    arena memory = {0};
    return arena_clear(&memory, merge_rows(ctx, &memory, *matrix, rows));
}
