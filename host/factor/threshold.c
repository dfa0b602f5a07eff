/* Each row is spread out, loses the earlier rows from left to right, and keeps its largest entries.
   If its diagonal is weak, it swaps that column for a later one. */
#include "host/factor/elimination.h"

#include "host/factor/heap.h"

/* A pivot may be this share of the largest entry that could take its place. */
#define THRESHOLD 0.1
/* One below this share of its row has failed. */
#define WEAK 0x1p-30

typedef struct sized_entry {
    double size;
    int32_t column;
} sized_entry;

typedef struct entry_list {
    sized_entry *at;
    int32_t count;
} entry_list;

typedef struct sweep {
    elimination *task;
    drop_rule rule;
    lines lower_rows; /* whose indices count pivots */
    int32_t *turn_of; /* each column: the inverse of pivot_columns */
    wide *inverses;
    double room; /* for more entries, which the rows so far have not used up */
    /* The current row. */
    int32_t row;
    void *values;
    bool *is_stored;
    heap earlier;
    entry_list lower, upper;
    double steps;
    arena scratch;
} sweep;

SINTER_INLINE void add_to_row(sweep *self, bool is_complex, int32_t column, wide value) {
    if (self->is_stored[column]) {
        wide_store(is_complex, self->values, column,
                   wide_add(wide_load(is_complex, self->values, column), value));
        return;
    }
    self->is_stored[column] = true;
    wide_store(is_complex, self->values, column, value);
    if (self->turn_of[column] < self->row)
        heap_push(&self->earlier, self->turn_of[column], column);
    else
        self->upper.at[self->upper.count++].column = column;
}

static wide row_value(const sweep *self, int32_t column) {
    return wide_load(self->lower_rows.is_complex, self->values, column);
}

/* Without a fused multiply-add, which not every processor has. */
SINTER_INLINE void subtract_earlier(sweep *self, bool is_complex, int32_t k, wide factor) {
    const lines *upper = &self->task->upper;
    FOR_LINE (entry, upper, k) {
        const wide u = wide_load(is_complex, upper->values, entry);
        add_to_row(self, is_complex, upper->indices[entry],
                   is_complex ? sinter_c128_make(factor.im * u.im - factor.re * u.re,
                                                 -factor.re * u.im - factor.im * u.re)
                              : wide_of(-factor.re * u.re));
    }
}

/* An entry counts as large if it is so either before or after the division by its pivot. A row that
   takes far more than it can keep grows ever more choosy, which bounds its work. */
static void eliminate_row(sweep *self, double least, int32_t most) {
    while (self->earlier.count > 0) {
        const int32_t column = heap_pop(&self->earlier), k = self->turn_of[column];
        const wide factor = row_value(self, column);
        const double size = wide_size(factor) * fmax(1, wide_size(self->inverses[k]));
        self->is_stored[column] = false;
        self->steps += 8;
        if (!(size > least) || self->lower.count / 2 > most)
            continue;
        self->lower.at[self->lower.count++] = (sized_entry){size, column};
        least *= self->lower.count % (most / 2 + 1) == 0 ? 8 : 1;
        self->steps += lines_length(&self->task->upper, k);
        if (self->lower_rows.is_complex)
            subtract_earlier(self, true, k, factor);
        else
            subtract_earlier(self, false, k, factor);
    }
}

static void swap_columns(sweep *self, int32_t column) {
    int32_t *columns = self->task->pivot_columns;
    const int32_t turn = self->turn_of[column], displaced = columns[self->row];
    columns[self->turn_of[displaced] = turn] = displaced;
    columns[self->turn_of[column] = self->row] = column;
}

/* Also drops the pivot and the small entries from `upper`. */
static wide choose_pivot(sweep *self, double largest) {
    elimination *task = self->task;
    entry_list *upper = &self->upper;
    sized_entry best = {0, 0};
    for (sized_entry *entry = upper->at; entry < upper->at + upper->count; ++entry) {
        entry->size = wide_size(row_value(self, entry->column));
        self->is_stored[entry->column] = false;
        best = entry->size > best.size ? *entry : best;
    }
    if (!task->keeps_diagonal && self->row >= task->singletons &&
        wide_size(row_value(self, task->pivot_columns[self->row])) < THRESHOLD * best.size)
        swap_columns(self, best.column);
    const int32_t column = task->pivot_columns[self->row];
    wide pivot = row_value(self, column);
    if (!(wide_size(pivot) > (self->row < task->singletons ? 0 : WEAK * largest))) {
        pivot = wide_of(largest > 0 ? largest : 1);
        note_failure(task, self->row);
    }
    const double least = self->rule.tolerance * fmin(largest, wide_size(pivot));
    int32_t kept = 0;
    for (int32_t e = 0; e < upper->count; ++e)
        if (upper->at[e].column != column && upper->at[e].size > least)
            upper->at[kept++] = upper->at[e];
    upper->count = kept;
    return pivot;
}

/* Hoare's selection. */
static void keep_largest(entry_list *list, int32_t most) {
    sized_entry *at = list->at;
    for (int32_t low = 0, high = list->count - 1; low < high && most <= high;) {
        const double middle = at[low + (high - low) / 2].size;
        int32_t i = low, j = high;
        while (i <= j) {
            while (at[i].size > middle)
                ++i;
            while (at[j].size < middle)
                --j;
            if (i > j)
                break;
            const sized_entry kept = at[i];
            at[i++] = at[j];
            at[j--] = kept;
        }
        low = most > j ? i : low;
        high = most < i ? j : high;
    }
    list->count = list->count < most ? list->count : most;
}

/* The last rows of a good ordering need the most room, and the first leave theirs to them. But none
   may take over four times its share, lest it starve the next. */
static int32_t allot_room(sweep *self) {
    const lines *rows = &self->task->rows;
    const double own = lines_length(rows, self->row), usual = (double)rows->entries / rows->count;
    self->room += self->rule.fill_ratio * own - 1;
    return (int32_t)fmax(
        0, fmin(fmin(self->room, 4 * self->rule.fill_ratio * fmax(own, usual)), rows->count));
}

/* A Hermitian M gets the adjoint of U for its L, so there each entry of U counts twice. */
static void limit_fill(sweep *self, int32_t most) {
    const bool is_mirrored = self->task->keeps_diagonal;
    keep_largest(&self->lower, self->upper.count < most / 2 ? most - self->upper.count : most / 2);
    keep_largest(&self->upper, is_mirrored ? most / 2 : most - self->lower.count);
    self->room -= self->upper.count + (is_mirrored ? self->upper.count : self->lower.count);
}

static sinter_status store_row(sweep *self, wide pivot) {
    elimination *task = self->task;
    const bool is_complex = task->rows.is_complex;
    const wide inverse = self->inverses[self->row] = wide_divide(is_complex, wide_of(1), pivot);
    TRY(lines_reserve(&self->lower_rows, self->lower.count));
    TRY(lines_reserve(&task->upper, self->upper.count));
    for (const sized_entry *entry = self->lower.at; entry < self->lower.at + self->lower.count;
         ++entry) {
        const int32_t k = self->turn_of[entry->column];
        lines_append(&self->lower_rows, k,
                     wide_mul(is_complex, row_value(self, entry->column), self->inverses[k]));
    }
    for (const sized_entry *entry = self->upper.at; entry < self->upper.at + self->upper.count;
         ++entry)
        lines_append(&task->upper, entry->column,
                     wide_mul(is_complex, row_value(self, entry->column), inverse));
    lines_end(&self->lower_rows, self->row);
    lines_end(&task->upper, self->row);
    task->pivots[task->pivot_count++] = pivot;
    return SINTER_OK;
}

static sinter_status take_row(sweep *self) {
    const lines *rows = &self->task->rows;
    double largest = 0;
    self->lower.count = self->upper.count = 0;
    self->steps = 0;
    add_to_row(self, rows->is_complex, self->task->pivot_columns[self->row], wide_of(0));
    FOR_LINE (entry, rows, self->row) {
        largest = fmax(largest, wide_size(lines_value(rows, entry)));
        add_to_row(self, rows->is_complex, rows->indices[entry], lines_value(rows, entry));
    }
    const int32_t most = allot_room(self);
    eliminate_row(self, self->rule.tolerance * largest, most);
    const wide pivot = choose_pivot(self, largest);
    limit_fill(self, most);
    TRY(store_row(self, pivot));
    return meter_spend(self->task->meter, SPARSE_STEP * self->steps,
                       (double)self->row / rows->count);
}

static sinter_status eliminate(sweep *self) {
    elimination *task = self->task;
    const int32_t count = task->rows.count;
    TRY(lines_open(&self->lower_rows, count, task->rows.is_complex, task->rows.entries));
    TRY(ARENA_TAKE(&self->scratch, count, self->turn_of));
    TRY(ARENA_TAKE(&self->scratch, count, self->inverses));
    TRY(arena_take(&self->scratch, count, sizeof(wide), &self->values));
    TRY(ARENA_TAKE(&self->scratch, count, self->is_stored));
    TRY(ARENA_TAKE(&self->scratch, count, self->earlier.nodes));
    TRY(ARENA_TAKE(&self->scratch, count, self->lower.at));
    TRY(ARENA_TAKE(&self->scratch, count, self->upper.at));
    for (int32_t k = 0; k < count; ++k)
        self->turn_of[k] = task->pivot_rows[k] = task->pivot_columns[k] = k;
    for (; self->row < count; ++self->row)
        TRY(take_row(self));
    return lines_transpose(&self->lower_rows, NULL, NULL, &task->lower);
}

sinter_status eliminate_with_drops(elimination *task, drop_rule rule) {
    sweep self = {task, rule, .scratch = {0}};
    const sinter_status status = eliminate(&self);
    lines_close(&self.lower_rows);
    return arena_clear(&self.scratch, status);
}
