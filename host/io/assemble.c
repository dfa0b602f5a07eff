#include "host/io/assemble.h"

#include "host/common/indices.h"
#include "host/io/row_sort.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct assembly {
    const mtx_source *source;
    const mtx_header *header;
    const mtx_entries *entries;
    int64_t *row_starts; /* rows + 1 places in `slots` */
    mtx_slot *slots;     /* every entry and mirror image, row by row */
    int64_t distinct;    /* what is left of them once repeats are summed */
    bool wide;           /* the result's indices are I64 */
    void *offsets, *columns;
    double *values;
} assembly;

double mtx_peak_bytes(const mtx_header *header) {
    const double value = mtx_parts(header) * (double)sizeof(double);
    const double stored = (double)header->entries;
    const double mirrored = header->symmetry == MTX_GENERAL ? stored : 2 * stored;
    return stored * (sizeof(mtx_position) + value) +
           mirrored * (sizeof(mtx_slot) + sizeof(int64_t) + value) +
           (double)header->rows * 2 * sizeof(int64_t);
}

static sinter_status out_of_memory(const assembly *work) {
    mtx_record_error(work->source, work->header->line,
                     "out of memory for %" PRId64 " rows and %" PRId64 " entries",
                     work->header->rows, work->header->entries);
    return SINTER_OUT_OF_MEMORY;
}

/* Never asks for 0 bytes, so that NULL always means failure. */
static void *allocate(int64_t count, size_t size) {
    return calloc(count > 0 ? (size_t)count : 1, size);
}

static bool has_mirror_image(const assembly *work, const mtx_position *position) {
    return work->header->symmetry != MTX_GENERAL && position->row != position->col;
}

/* A counting sort. It fills each row from its end, so that the row's end becomes its start. */
static sinter_status group_by_row(assembly *work) {
    const int64_t rows = work->header->rows;
    const mtx_position *positions = work->entries->positions;
    int64_t *bounds = work->row_starts = allocate(rows + 1, sizeof *bounds);
    if (!bounds)
        return out_of_memory(work);
    for (int64_t k = 0; k < work->entries->count; k++) {
        bounds[positions[k].row]++;
        if (has_mirror_image(work, &positions[k]))
            bounds[positions[k].col]++;
    }
    for (int64_t row = 0; row < rows; row++)
        bounds[row + 1] += bounds[row];
    work->slots = allocate(bounds[rows], sizeof *work->slots);
    if (!work->slots)
        return out_of_memory(work);
    for (int64_t k = work->entries->count - 1; k >= 0; k--) {
        work->slots[--bounds[positions[k].row]] = (mtx_slot){positions[k].col, k};
        if (has_mirror_image(work, &positions[k]))
            work->slots[--bounds[positions[k].col]] = (mtx_slot){positions[k].row, k};
    }
    return SINTER_OK;
}

static bool repeats_previous(const assembly *work, int64_t row, int64_t slot) {
    return slot > work->row_starts[row] && work->slots[slot].col == work->slots[slot - 1].col;
}

static sinter_status sort_rows(assembly *work) {
    for (int64_t row = 0; row < work->header->rows; row++) {
        const int64_t start = work->row_starts[row], end = work->row_starts[row + 1];
        if (!mtx_sort_row(work->slots + start, end - start))
            return out_of_memory(work);
        for (int64_t slot = start; slot < end; slot++)
            work->distinct += !repeats_previous(work, row, slot);
    }
    return SINTER_OK;
}

static sinter_status allocate_result(assembly *work) {
    const mtx_header *header = work->header;
    work->wide = header->rows > INT32_MAX || header->cols > INT32_MAX || work->distinct > INT32_MAX;
    const size_t index_bytes = work->wide ? sizeof(int64_t) : sizeof(int32_t);
    work->offsets = allocate(header->rows + 1, index_bytes);
    work->columns = allocate(work->distinct, index_bytes);
    work->values = allocate(work->distinct * mtx_parts(header), sizeof *work->values);
    return work->offsets && work->columns && work->values ? SINTER_OK : out_of_memory(work);
}

/* The real (0) or imaginary (1) part that an entry, or its mirror image, puts in `row`. */
static double part_in_row(const assembly *work, int64_t entry, int part, int64_t row) {
    const double value = work->entries->values[entry * mtx_parts(work->header) + part];
    const mtx_symmetry symmetry = work->header->symmetry;
    const bool mirror_negates = symmetry == MTX_SKEW || (symmetry == MTX_HERMITIAN && part == 1);
    return mirror_negates && work->entries->positions[entry].row != row ? -value : value;
}

static sinter_status add_repeat(const assembly *work, int64_t row, int64_t slot, double *sum) {
    const int64_t entry = work->slots[slot].entry;
    const mtx_position *repeat = &work->entries->positions[entry];
    const mtx_position *earlier = &work->entries->positions[work->slots[slot - 1].entry];
    if (repeat->row != earlier->row)
        return BAD_FILE_AT(work->source, repeat->line,
                           "both (%" PRId64 ",%" PRId64 ") and, on line %" PRId64 ", (%" PRId64
                           ",%" PRId64 ") are stored in a %s file: keep one triangle, or change "
                           "the banner to general",
                           repeat->row + 1, repeat->col + 1, earlier->line, earlier->row + 1,
                           earlier->col + 1, mtx_symmetry_name(work->header->symmetry));
    for (int part = 0; part < mtx_parts(work->header); part++) {
        sum[part] += part_in_row(work, entry, part, row);
        if (!isfinite(sum[part]))
            return BAD_FILE_AT(work->source, repeat->line,
                               "the sum of the repeated entries at (%" PRId64 ",%" PRId64
                               ") is too large for a double",
                               repeat->row + 1, repeat->col + 1);
    }
    return SINTER_OK;
}

static sinter_status fill_result(const assembly *work) {
    const int parts = mtx_parts(work->header);
    int64_t filled = 0;
    for (int64_t row = 0; row < work->header->rows; row++) {
        for (int64_t slot = work->row_starts[row]; slot < work->row_starts[row + 1]; slot++) {
            if (repeats_previous(work, row, slot)) {
                TRY(add_repeat(work, row, slot, work->values + (filled - 1) * parts));
                continue;
            }
            for (int part = 0; part < parts; part++)
                work->values[filled * parts + part] =
                    part_in_row(work, work->slots[slot].entry, part, row);
            store_index(work->columns, work->wide, filled++, work->slots[slot].col);
        }
        store_index(work->offsets, work->wide, row + 1, filled);
    }
    return SINTER_OK;
}

static sinter_status build(assembly *work) {
    TRY(group_by_row(work));
    TRY(sort_rows(work));
    TRY(allocate_result(work));
    return fill_result(work);
}

sinter_status mtx_assemble(const mtx_source *source, const mtx_header *header,
                           const mtx_entries *entries, sinter_csr_arrays *arrays) {
    assembly work = {.source = source, .header = header, .entries = entries};
    const sinter_status status = build(&work);
    free(work.row_starts);
    free(work.slots);
    if (status != SINTER_OK) {
        free(work.offsets);
        free(work.columns);
        free(work.values);
        return status;
    }
    *arrays = (sinter_csr_arrays){.size = sizeof *arrays,
                                  .dtype = header->field == MTX_COMPLEX ? SINTER_C128 : SINTER_F64,
                                  .index_dtype = work.wide ? SINTER_I64 : SINTER_I32,
                                  .rows = header->rows,
                                  .cols = header->cols,
                                  .entries = work.distinct,
                                  .row_offsets = work.offsets,
                                  .columns = work.columns,
                                  .values = work.values};
    return SINTER_OK;
}
