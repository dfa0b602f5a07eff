/* Pivots are taken in panels. A column is tried on a copy that has the panel's updates, so one that
   fails can simply step back, and the rest of the front is updated once for the whole panel. */
#include "host/factor/front.h"

#include "host/core/error.h"
#include "host/cpu/backend.h"
#include "host/cpu/bsr/bsr.h"

#include <stdlib.h>

/* A pivot is stable if it is at least the first share of its column's largest entry. Where so many
   fail that delaying them would swell the later fronts, the second must do, and GMRES mends that.
 */
#define THRESHOLD 0.1
#define LENIENT_THRESHOLD 0x1p-13
/* A column below this counts as zero, since the inverse of its pivot could overflow. */
#define VANISHING 0x1p-500

enum { NO_PIVOT = -1 };

sinter_status front_create(int32_t size, int32_t summed, bool is_complex, front **self) {
    enum { LINE = 64 };
    /* An odd number of cache lines spreads the columns over the cache's sets. */
    const int64_t pitch = (((int64_t)size + 2 * FRONT_TILE - 2) / FRONT_TILE | 1) * FRONT_TILE;
    const size_t head = sizeof **self + 2 * (size_t)size * sizeof(int32_t),
                 plane = (size_t)(pitch * (size + FRONT_TILE));
    const size_t bytes = head + LINE + (is_complex ? 2 : 1) * plane * sizeof(double);
    char *memory = calloc(1, bytes);
    if (!memory)
        return OUT_OF_HOST_MEMORY();
    cpu_prefer_huge_pages(memory, bytes);
    int32_t *rows = (int32_t *)(memory + sizeof **self);
    double *re = (double *)(memory + head + -(uintptr_t)(memory + head) % LINE);
    *self = (front *)memory;
    **self = (front){
        NULL, size, summed, 0, rows, rows + size, pitch, re, is_complex ? re + plane : NULL};
    return SINTER_OK;
}

/* How much a round of the columns puts up with. */
typedef enum rigour { STRICT, LENIENT, FORCED } rigour;

typedef struct search {
    front *front;
    const front_rules *rules;
    int32_t panel;   /* its first pivot */
    int32_t untried; /* the end of the columns that have not failed in this round */
    int32_t round;   /* its first pivot */
    rigour rigour;
    bool is_over;
    double trials;
} search;

/* The last column of the padding. */
SINTER_INLINE int64_t trial_column(const front *self) {
    return self->size + FRONT_TILE - 1;
}

SINTER_INLINE void swap_numbers(double *a, double *b, int32_t count, int64_t stride) {
    for (int64_t k = 0; a && k < count; ++k) {
        const double kept = a[k * stride];
        a[k * stride] = b[k * stride];
        b[k * stride] = kept;
    }
}

SINTER_INLINE void swap_lines(const front *self, int32_t *labels, int32_t a, int32_t b) {
    const int64_t apart = labels == self->rows ? 1 : self->pitch,
                  along = labels == self->rows ? self->pitch : 1;
    const int32_t label = labels[a];
    labels[a] = labels[b];
    labels[b] = label;
    swap_numbers(self->re + a * apart, self->re + b * apart, self->size, along);
    if (self->im)
        swap_numbers(self->im + a * apart, self->im + b * apart, self->size, along);
}

SINTER_INLINE void copy_column(const front *self, int64_t from, int64_t to) {
    const size_t bytes = (size_t)self->size * sizeof(double);
    memcpy(self->re + to * self->pitch, self->re + from * self->pitch, bytes);
    if (self->im)
        memcpy(self->im + to * self->pitch, self->im + from * self->pitch, bytes);
}

SINTER_INLINE void subtract_multiple(double *restrict y, const double *restrict x, double factor,
                                     index_range rows) {
    for (int32_t i = rows.first; i < rows.end && factor != 0; ++i)
        y[i] = fma(-factor, x[i], y[i]);
}

SINTER_INLINE void prepare_trial(const search *state) {
    const front *self = state->front;
    const int64_t trial = trial_column(self) * self->pitch;
    copy_column(self, self->pivots, trial_column(self));
    for (int32_t k = state->panel; k < self->pivots; ++k) {
        const wide above = front_load(self, k, trial_column(self));
        const index_range below = {k + 1, self->size};
        const int64_t l = k * self->pitch;
        subtract_multiple(self->re + trial, self->re + l, above.re, below);
        if (!self->im)
            continue;
        subtract_multiple(self->re + trial, self->im + l, -above.im, below);
        subtract_multiple(self->im + trial, self->re + l, above.im, below);
        subtract_multiple(self->im + trial, self->im + l, above.re, below);
    }
}

SINTER_INLINE double largest_of(const double *column, index_range rows) {
    int64_t largest = 0;
    for (int32_t i = rows.first; i < rows.end; ++i) {
        const int64_t size = (int64_t)size_bits(column[i]);
        largest = size > largest ? size : largest;
    }
    return size_of_bits((uint64_t)largest);
}

SINTER_INLINE double trial_largest(const front *self) {
    const int64_t trial = trial_column(self) * self->pitch;
    const index_range rest = {self->pivots, self->size};
    const double re = largest_of(self->re + trial, rest);
    return self->im ? fmax(re, largest_of(self->im + trial, rest)) : re;
}

SINTER_INLINE double trial_size(const front *self, int32_t i) {
    return wide_size(front_load(self, i, trial_column(self)));
}

/* The diagonal has first claim, since the ordering counted on it. */
SINTER_INLINE int32_t choose_row(const search *state, double largest) {
    const front *self = state->front;
    const double least = (state->rigour == STRICT ? THRESHOLD : LENIENT_THRESHOLD) * largest;
    int32_t best = self->pivots;
    if (largest < VANISHING)
        return best;
    if (trial_size(self, best) < THRESHOLD * largest && !state->rules->keeps_diagonal)
        for (int32_t i = best + 1; i < self->summed; ++i)
            best = trial_size(self, i) > trial_size(self, best) ? i : best;
    return trial_size(self, best) >= least ? best : NO_PIVOT;
}

/* The panel is empty, so the row is up to date. */
SINTER_INLINE bool row_is_faint(const search *state, int32_t i) {
    const front *self = state->front;
    for (int32_t j = self->pivots; j < self->size; ++j)
        if (wide_size(front_load(self, i, j)) >= 16 * state->rules->faint)
            return false;
    return true;
}

SINTER_INLINE void divide_column(const front *self, int32_t k, wide pivot) {
    double *re = self->re + k * self->pitch, *im = self->im ? self->im + k * self->pitch : NULL;
    const wide inverse = wide_size(pivot) > 0 ? wide_divide(im != NULL, wide_of(1), pivot) : pivot;
    re[k] = pivot.re;
    if (!im) {
        for (int32_t i = k + 1; i < self->size; ++i)
            re[i] *= inverse.re;
        return;
    }
    im[k] = pivot.im;
    for (int32_t i = k + 1; i < self->size; ++i) {
        const wide quotient = wide_mul(true, sinter_c128_make(re[i], im[i]), inverse);
        re[i] = quotient.re;
        im[i] = quotient.im;
    }
}

/* A faint column may be only rounding, and then its pivot will be dropped with its row. So it waits
   for a row that is faint too, lest a good equation be lost. To tell that takes an empty panel, and
   without one the result is false.

   A column of zeros has the pivot 0. Where a diagonal entry that is too small must serve, the
   column's largest stands in for it. */
SINTER_INLINE bool try_column(search *state) {
    front *self = state->front;
    const int32_t k = self->pivots;
    prepare_trial(state);
    const double largest = trial_largest(self);
    const bool is_zero = largest < VANISHING,
               needs_faint_row = state->rigour == STRICT ? largest < state->rules->faint
                                                         : state->rigour == LENIENT && is_zero;
    const int32_t row = choose_row(state, largest);
    state->trials += (double)self->size * (k - state->panel + 4);
    if (row != NO_PIVOT && needs_faint_row && k > state->panel)
        return false;
    if (row == NO_PIVOT ? state->rigour != FORCED : needs_faint_row && !row_is_faint(state, row)) {
        --state->untried;
        swap_lines(self, self->rows, k, state->untried);
        swap_lines(self, self->columns, k, state->untried);
        return true;
    }
    copy_column(self, trial_column(self), k);
    if (row > k)
        swap_lines(self, self->rows, k, row);
    divide_column(self, k,
                  is_zero           ? wide_of(0)
                  : row == NO_PIVOT ? wide_of(largest)
                                    : front_load(self, k, k));
    ++self->pivots;
    return true;
}

/* Columns that have failed get another round if there have been pivots since, or else with less
   rigour if no later front can take them, or if they are too many. */
SINTER_INLINE void end_round(search *state) {
    enum { FEW = 32 };
    const front *self = state->front;
    const int32_t failed = self->summed - self->pivots, others = self->size - self->summed;
    const bool is_stuck = self->pivots == state->round, is_crowd = failed > FEW + others / 2;
    const rigour least = others == 0 || (is_crowd && state->rules->keeps_diagonal) ? FORCED
                         : is_crowd                                                ? LENIENT
                                                                                   : STRICT;
    state->is_over = failed == 0 || (is_stuck && state->rigour >= least);
    state->rigour = is_stuck ? state->rigour + 1 : STRICT;
    state->untried = self->summed;
    state->round = self->pivots;
}

SINTER_INLINE void fill_panel(const void *job, int64_t share, int64_t shares) {
    search *state = *(search *const *)job;
    const front *self = state->front;
    const int width = self->size < 1024 ? FRONT_MAX_PANEL / 2 : FRONT_MAX_PANEL;
    (void)share, (void)shares;
    while (self->pivots - state->panel < width && self->pivots < state->untried &&
           try_column(state))
        ;
    if (self->pivots == state->untried)
        end_round(state);
}
SPARSE_WORK(fill_panel)

sinter_status front_eliminate(front *self, const front_rules *rules) {
    search state = {self, rules, .untried = self->summed};
    while (!state.is_over) {
        state.panel = self->pivots;
        state.trials = 0;
        fill_panel_for(rules->team)(&(search *){&state}, 0, 1);
        const int depth = self->pivots - state.panel;
        const double rest = self->size - self->pivots;
        front_apply_panel(self, depth, rules->team);
        TRY(meter_spend(rules->meter, state.trials + depth * rest * rest,
                        fmin(rules->meter->spent / (rules->foreseen_work + 1), rules->reached)));
    }
    return SINTER_OK;
}
