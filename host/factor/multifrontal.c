/* Duff and Reid's multifrontal method, on the pattern plus its transpose. A front gathers the
   entries of its pivots' rows and columns, and what earlier fronts have left for them. What remains
   of it waits for the first of its rows. A pivot that is not stable is delayed until then too.

   Fronts are formed as they come, so no symbolic factorization has to foresee the delays. */
#include "host/factor/elimination.h"
#include "host/factor/front.h"

#include <stdlib.h>

typedef struct forest {
    elimination *task;
    lines columns;
    front **waiting; /* for each place on the diagonal */
    front *current;
    /* The places that the current front touches, but for delayed ones. */
    int32_t *members, member_count;
    bool *is_member;
    int32_t *row_at, *column_at; /* each place, in the current front */
    int32_t *rows_at;            /* scratch for a child's */
    arena scratch;
} forest;

static void record_pivot(elimination *task, int32_t row, int32_t column, wide pivot) {
    lines_end(&task->lower, task->pivot_count);
    lines_end(&task->upper, task->pivot_count);
    task->pivot_rows[task->pivot_count] = row;
    task->pivot_columns[task->pivot_count] = column;
    task->pivots[task->pivot_count++] = pivot;
}

static sinter_status reserve(elimination *task, int64_t more) {
    TRY(lines_reserve(&task->lower, more));
    return lines_reserve(&task->upper, more);
}

static void append_later(lines *to, const lines *from, int32_t k, wide inverse) {
    FOR_LINE (entry, from, k)
        if (from->indices[entry] > k)
            lines_append(to, from->indices[entry],
                         wide_mul(to->is_complex, lines_value(from, entry), inverse));
}

/* It changes no other entry, so it is stable whatever its size. */
static sinter_status take_singleton(forest *self, int32_t k) {
    elimination *task = self->task;
    wide pivot = wide_of(0);
    FOR_LINE (entry, &task->rows, k)
        pivot = task->rows.indices[entry] == k ? lines_value(&task->rows, entry) : pivot;
    TRY(reserve(task, (int64_t)lines_length(&task->rows, k) + lines_length(&self->columns, k)));
    if (wide_size(pivot) != 0) {
        const wide inverse = wide_divide(task->rows.is_complex, wide_of(1), pivot);
        append_later(&task->lower, &self->columns, k, inverse);
        append_later(&task->upper, &task->rows, k, inverse);
    }
    record_pivot(task, k, k, pivot);
    return SINTER_OK;
}

static void admit(forest *self, const int32_t *places, int32_t count, int32_t least) {
    for (int32_t p = 0; p < count; ++p)
        if (places[p] >= least && !self->is_member[places[p]]) {
            self->is_member[places[p]] = true;
            self->members[self->member_count++] = places[p];
        }
}

/* Returns how many delayed pivots come with place k. */
static int32_t admit_neighbours(forest *self, int32_t k) {
    const lines *rows = &self->task->rows, *columns = &self->columns;
    int32_t delayed = 0;
    admit(self, &k, 1, k);
    for (const front *child = self->waiting[k]; child; child = child->sibling) {
        admit(self, child->rows + child->summed, child->size - child->summed, k);
        delayed += child->summed - child->pivots;
    }
    admit(self, rows->indices + rows->starts[k], lines_length(rows, k), k);
    admit(self, columns->indices + columns->starts[k], lines_length(columns, k), k);
    return delayed;
}

static void dismiss_from(forest *self, int32_t count) {
    while (self->member_count > count)
        self->is_member[self->members[--self->member_count]] = false;
}

/* The following places join in for as long as the earlier ones get few zeros by that. Returns their
   end. */
static int32_t gather_places(forest *self, int32_t first, int32_t *delayed) {
    enum { FREE_ZEROS = 32 };
    int32_t end = first + 1;
    *delayed = admit_neighbours(self, first);
    for (int64_t zeros = 0; end < self->columns.count && self->is_member[end]; ++end) {
        const int32_t before = self->member_count, more_delayed = admit_neighbours(self, end);
        const int64_t pivots = end - first + *delayed;
        zeros += pivots * (self->member_count - before + more_delayed);
        if (zeros > FREE_ZEROS + pivots * (before - (end - first)) / 8) {
            dismiss_from(self, before);
            break;
        }
        *delayed += more_delayed;
    }
    return end;
}

static void seat(forest *self, int32_t at, int32_t row, int32_t column) {
    self->current->rows[at] = row;
    self->current->columns[at] = column;
    self->row_at[row] = self->column_at[column] = at;
}

static void seat_all(forest *self, index_range places) {
    int32_t at = 0;
    for (int32_t k = places.first; k < places.end; ++k)
        seat(self, at++, k, k);
    for (int32_t k = places.first; k < places.end; ++k)
        for (const front *child = self->waiting[k]; child; child = child->sibling)
            for (int32_t p = child->pivots; p < child->summed; ++p)
                seat(self, at++, child->rows[p], child->columns[p]);
    for (int32_t m = 0; m < self->member_count; ++m)
        if (self->members[m] >= places.end)
            seat(self, at++, self->members[m], self->members[m]);
    dismiss_from(self, 0);
}

static void add_column(double *to, const int32_t *rows_at, const double *from, index_range rows) {
    for (int32_t i = rows.first; i < rows.end; ++i)
        to[rows_at[i]] += from[i];
}

static void add_child(const forest *self, const front *child) {
    const front *parent = self->current;
    const index_range rest = {child->pivots, child->size};
    for (int32_t i = rest.first; i < rest.end; ++i)
        self->rows_at[i] = self->row_at[child->rows[i]];
    for (int32_t j = rest.first; j < rest.end; ++j) {
        const int64_t to = self->column_at[child->columns[j]] * parent->pitch,
                      from = j * child->pitch;
        add_column(parent->re + to, self->rows_at, child->re + from, rest);
        if (child->im)
            add_column(parent->im + to, self->rows_at, child->im + from, rest);
    }
}

static void assemble(forest *self, int32_t k) {
    const lines *rows = &self->task->rows, *columns = &self->columns;
    FOR_LINE (entry, rows, k)
        if (rows->indices[entry] >= k)
            front_add(self->current, self->row_at[k], self->column_at[rows->indices[entry]],
                      lines_value(rows, entry));
    FOR_LINE (entry, columns, k)
        if (columns->indices[entry] > k)
            front_add(self->current, self->row_at[columns->indices[entry]], self->column_at[k],
                      lines_value(columns, entry));
    for (front *child; (child = self->waiting[k]);) {
        add_child(self, child);
        self->waiting[k] = child->sibling;
        free(child);
    }
}

/* Zeros stay behind, so an unsymmetric pattern keeps its sparsity. */
static sinter_status harvest(elimination *task, const front *done) {
    const bool is_complex = done->im != NULL;
    for (int32_t k = 0; k < done->pivots; ++k) {
        const wide pivot = front_load(done, k, k),
                   inverse = wide_divide(is_complex, wide_of(1), pivot);
        TRY(reserve(task, done->size - k));
        for (int32_t later = k + 1; later < done->size && wide_size(pivot) != 0; ++later) {
            const wide l = front_load(done, later, k), u = front_load(done, k, later);
            if (l.re != 0 || l.im != 0)
                lines_append(&task->lower, done->rows[later], l);
            if (u.re != 0 || u.im != 0)
                lines_append(&task->upper, done->columns[later], wide_mul(is_complex, u, inverse));
        }
        record_pivot(task, done->rows[k], done->columns[k], pivot);
    }
    const double entries = (double)task->lower.entries + task->upper.entries + task->pivot_count;
    return entries <= task->meter->most_entries ? SINTER_OK
                                                : meter_halt(task->meter, HALT_OVER_BUDGET);
}

static void hand_on(forest *self) {
    front *done = self->current;
    int32_t first = INT32_MAX;
    self->current = NULL;
    for (int32_t at = done->summed; at < done->size; ++at)
        first = done->rows[at] < first ? done->rows[at] : first;
    if (first == INT32_MAX) {
        free(done);
        return;
    }
    done->sibling = self->waiting[first];
    self->waiting[first] = done;
}

static sinter_status take_front(forest *self, front_rules *rules, int32_t *next) {
    int32_t delayed;
    const index_range places = {*next, gather_places(self, *next, &delayed)};
    const int32_t size = self->member_count + delayed;
    *next = places.end;
    rules->reached = (double)places.end / self->columns.count;
    if ((double)delayed * size > rules->meter->most_entries)
        return meter_halt(rules->meter, HALT_OVER_BUDGET);
    rules->meter->spent += (double)SPARSE_STEP * delayed * size; /* to carry the delayed ones */
    TRY(front_create(size, range_length(places) + delayed, self->columns.is_complex,
                     &self->current));
    seat_all(self, places);
    for (int32_t k = places.first; k < places.end; ++k)
        assemble(self, k);
    TRY(front_eliminate(self->current, rules));
    TRY(harvest(self->task, self->current));
    hand_on(self);
    return SINTER_OK;
}

static sinter_status eliminate(forest *self, const cpu_team *team) {
    elimination *task = self->task;
    const int32_t count = task->rows.count;
    front_rules rules = {task->keeps_diagonal, task->faint, task->foreseen_work, 0,
                         task->meter,          team};
    TRY(lines_transpose(&task->rows, NULL, NULL, &self->columns));
    TRY(arena_take(&self->scratch, count, sizeof(front *), &self->waiting));
    TRY(ARENA_TAKE(&self->scratch, count + 1, self->is_member));
    int32_t **const lists[] = {&self->members, &self->row_at, &self->column_at, &self->rows_at};
    for (size_t l = 0; l < sizeof lists / sizeof *lists; ++l)
        TRY(ARENA_TAKE(&self->scratch, count, *lists[l]));
    for (int32_t k = 0; k < task->singletons; ++k)
        TRY(take_singleton(self, k));
    for (int32_t next = task->singletons; next < count;)
        TRY(take_front(self, &rules, &next));
    return SINTER_OK;
}

sinter_status eliminate_completely(elimination *task, const cpu_team *team) {
    forest self = {task, .scratch = {0}};
    const sinter_status status = eliminate(&self, team);
    free(self.current);
    for (int32_t k = 0; k < task->rows.count && self.waiting; ++k)
        for (front *child; (child = self.waiting[k]); free(child))
            self.waiting[k] = child->sibling;
    lines_close(&self.columns);
    return arena_clear(&self.scratch, status);
}
