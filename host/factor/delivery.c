/* Brings an elimination into the context's memory. The pivots are numbered anew by their levels, so
   that rows which can be solved at once lie side by side, and L is turned into rows. */
#include "host/factor/pivoted.h"

#include "host/transfer/transfer.h"

static void raise_later(const lines *triangle, int32_t k, int32_t *levels) {
    FOR_LINE (entry, triangle, k) {
        int32_t *later = &levels[triangle->indices[entry]];
        *later = *later > levels[k] ? *later : levels[k] + 1;
    }
}

/* `order` takes the pivots, and `places` is its inverse. U is solved in the same order backward. */
static sinter_status sort_by_level(elimination *task, int32_t *order, int32_t *places) {
    int32_t *levels = places, *firsts;
    TRY(ARENA_TAKE(&task->memory, task->pivot_count + 1, firsts));
    for (int32_t k = 0; k < task->pivot_count; ++k) {
        raise_later(&task->lower, k, levels);
        raise_later(&task->upper, k, levels);
        ++firsts[levels[k] + 1];
    }
    for (int32_t level = 1; level < task->pivot_count; ++level)
        firsts[level] += firsts[level - 1];
    for (int32_t k = 0; k < task->pivot_count; ++k)
        order[places[k] = firsts[levels[k]]++] = k;
    return SINTER_OK;
}

static sinter_status transpose_in_place(lines *triangle, const int32_t *order,
                                        const int32_t *places, lines *spare) {
    TRY(lines_transpose(triangle, order, places, spare));
    const lines old = *triangle;
    *triangle = *spare;
    *spare = old;
    return SINTER_OK;
}

/* Two transposes sort U. Fresh memory is slow, so each fills what the one before has left. */
static sinter_status turn_into_rows(elimination *task, const int32_t *order, const int32_t *places,
                                    lines *spare) {
    TRY(transpose_in_place(&task->lower, order, places, spare));
    TRY(transpose_in_place(&task->upper, order, places, spare));
    return transpose_in_place(&task->upper, NULL, NULL, spare);
}

/* Rounds wide numbers to the factors' type, in place, and uploads them. */
static sinter_status upload_numbers(const factors *to, bool is_complex, void *numbers,
                                    int32_t count, void *array) {
    if (!type_is_single(to->type) && is_complex == type_is_complex(to->type))
        return upload_bytes(to->memory.ctx, numbers, array,
                            (size_t)count * (size_t)type_bytes(to->type));
    for (int32_t at = 0; at < count; ++at) {
        wide rounded; /* through which the bytes pass, since the two types overlap */
        typed_store(to->type, &rounded, 0, wide_load(is_complex, numbers, at));
        memcpy((char *)numbers + (int64_t)at * type_bytes(to->type), &rounded,
               (size_t)type_bytes(to->type));
    }
    return upload_bytes(to->memory.ctx, numbers, array,
                        (size_t)count * (size_t)type_bytes(to->type));
}

static sinter_status upload_indices(const factors *to, const int32_t *indices, int32_t count,
                                    int32_t *array) {
    return upload_bytes(to->memory.ctx, indices, array, (size_t)count * sizeof *indices);
}

static sinter_status take_room(pivoted *self, const elimination *task, shelf *fresh,
                               triangle_entries *entries) {
    factors *to = &self->result;
    for (int which = LOWER; which < TRIANGLES; ++which) {
        const int32_t count = which == LOWER ? task->lower.entries : task->upper.entries;
        triangle *shape = &to->shapes[which];
        TRY(SHELF_TAKE(fresh, count, entries[which].columns));
        TRY(shelf_take(fresh, count, (size_t)type_bytes(to->type), &entries[which].values));
        if (!shape->firsts)
            TRY(SHELF_TAKE(&to->memory, to->rows + 1, shape->firsts));
        shape->ends = shape->firsts + 1;
    }
    if (to->column_scales)
        return SINTER_OK;
    TRY(factors_take_solutions(to));
    TRY(SHELF_TAKE(&to->memory, to->rows, to->row_of));
    TRY(SHELF_TAKE(&to->memory, to->rows, to->column_of));
    return factors_take_vector(to, &to->column_scales);
}

/* The old entries go only once the new ones have room. */
static sinter_status upload_triangles(pivoted *self, elimination *task) {
    factors *to = &self->result;
    shelf fresh = {.ctx = to->memory.ctx};
    triangle_entries entries[TRIANGLES];
    const sinter_status status = take_room(self, task, &fresh, entries);
    if (status != SINTER_OK)
        return shelf_clear(&fresh, status);
    (void)shelf_clear(&self->entries, SINTER_OK);
    self->entries = fresh;
    to->summary.entries = (int64_t)task->lower.entries + task->upper.entries + to->rows;
    TRY(factors_set_entries(to, entries));
    for (int which = LOWER; which < TRIANGLES; ++which) {
        lines *rows = which == LOWER ? &task->lower : &task->upper;
        TRY(upload_indices(to, rows->starts, to->rows + 1, to->shapes[which].firsts));
        TRY(upload_indices(to, rows->indices, rows->entries, entries[which].columns));
        TRY(upload_numbers(to, rows->is_complex, rows->values, rows->entries,
                           entries[which].values));
        lines_close(rows);
    }
    return SINTER_OK;
}

/* A Hermitian M takes the pivots' magnitudes, and so is positive definite, if it must be. */
static wide inverse_of(wide pivot, const factor_aim *aim, bool is_complex) {
    if (aim->is_hermitian)
        return wide_of(pivot.re == 0 ? 1 : 1 / (aim->is_definite ? fabs(pivot.re) : pivot.re));
    return wide_size(pivot) == 0 ? pivot : wide_divide(is_complex, wide_of(1), pivot);
}

static sinter_status upload_scales(const factors *to, const int32_t *exponents, int gain,
                                   wide *scratch, void *array) {
    for (int32_t k = 0; k < to->rows; ++k)
        scratch[k] = wide_of(power_of_two(exponents[k] + gain));
    return upload_numbers(to, true, scratch, to->rows, array);
}

/* `indices` and `numbers` are scratch. */
static sinter_status upload_pivots(factors *to, const delivery *parcel, const int32_t *order,
                                   int32_t *indices, wide *numbers) {
    const elimination *task = parcel->task;
    for (int32_t k = 0; k < to->rows; ++k)
        indices[k] = parcel->order->row_of[task->pivot_rows[order[k]]];
    TRY(upload_indices(to, indices, to->rows, to->row_of));
    for (int32_t k = 0; k < to->rows; ++k) {
        indices[k] = parcel->order->column_of[task->pivot_columns[order[k]]];
        numbers[k] = inverse_of(task->pivots[order[k]], parcel->aim, type_is_complex(to->type));
    }
    TRY(upload_indices(to, indices, to->rows, to->column_of));
    TRY(upload_numbers(to, true, numbers, to->rows, to->inverse_pivots));
    TRY(upload_scales(to, parcel->row_exponents, binary_exponent(parcel->aim->gain), numbers,
                      to->row_scales));
    to->summary.failed_pivots = task->failed_pivots;
    to->summary.failed_row =
        task->failed_pivots > 0 ? parcel->order->row_of[task->pivot_rows[task->first_failed]] : -1;
    return upload_scales(to, parcel->column_exponents, 0, numbers, to->column_scales);
}

/* L becomes the adjoint of U. Both have a line for each pivot. */
static sinter_status mirror_upper(elimination *task) {
    const lines *upper = &task->upper;
    lines_close(&task->lower);
    TRY(lines_open(&task->lower, upper->count, upper->is_complex, upper->entries));
    for (int32_t k = 0; k < upper->count; ++k) {
        FOR_LINE (entry, upper, k)
            lines_append(&task->lower, upper->indices[entry],
                         wide_conjugate(lines_value(upper, entry)));
        lines_end(&task->lower, k);
    }
    return SINTER_OK;
}

sinter_status pivoted_deliver(pivoted *self, const delivery *parcel) {
    elimination *task = parcel->task;
    int32_t *order, *places;
    wide *numbers;
    TRY(ARENA_TAKE(&task->memory, task->pivot_count, order));
    TRY(ARENA_TAKE(&task->memory, task->pivot_count, places));
    TRY(ARENA_TAKE(&task->memory, task->pivot_count, numbers));
    if (parcel->aim->is_hermitian)
        TRY(mirror_upper(task));
    TRY(sort_by_level(task, order, places));
    lines spare = {0};
    const sinter_status status = turn_into_rows(task, order, places, &spare);
    lines_close(&spare);
    TRY(status);
    TRY(upload_triangles(self, task));
    return upload_pivots(&self->result, parcel, order, places, numbers);
}
