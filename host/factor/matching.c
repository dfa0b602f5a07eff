/* An assignment problem, solved by shortest augmenting paths. An entry's cost is how far it lies
   below its row's largest, on a coarse logarithmic scale. Such integers round nothing, need no
   library's logarithm, and tie often, which leaves less to search. */
#include "host/factor/matching.h"

#include "host/factor/heap.h"

enum { STEP_BITS = 3, STEPS_IN_AN_OCTAVE = 1 << STEP_BITS, NO_ENTRY = -1, FREE = -1 };
#define UNREACHED INT64_MAX

/* A column is dead once a search from it has found nothing, for no later one can. */
typedef enum column_state { OPEN, SETTLED, DEAD } column_state;

typedef struct column_facts {
    int64_t price, first_price, distance;
    int32_t row, via; /* that it is matched to, and that a search has reached it from */
    column_state state;
} column_facts;

/* No entry costs less than the prices of its row and column together, and a matched one just that.
 */
typedef struct assignment {
    const lines *a;
    int32_t *costs, *peaks, *column_of;
    int64_t *row_prices;
    column_facts *columns;
    /* Of one search. */
    heap frontier;
    int32_t *reached, reached_count, nearest_free;
    int64_t shortest, steps;
} assignment;

static int32_t height_of(wide value) {
    return (int32_t)(size_bits(wide_size(value)) >> (52 - STEP_BITS));
}

static void find_costs(assignment *self) {
    const lines *a = self->a;
    for (int32_t j = 0; j < a->count; ++j)
        self->columns[j] = (column_facts){UNREACHED, 0, UNREACHED, FREE, FREE, OPEN};
    for (int32_t i = 0; i < a->count; ++i) {
        FOR_LINE (entry, a, i) {
            self->costs[entry] = height_of(lines_value(a, entry));
            self->peaks[i] =
                self->costs[entry] > self->peaks[i] ? self->costs[entry] : self->peaks[i];
        }
        FOR_LINE (entry, a, i) {
            column_facts *column = &self->columns[a->indices[entry]];
            const int32_t cost = self->costs[entry] = wide_size(lines_value(a, entry)) == 0
                                                          ? NO_ENTRY
                                                          : self->peaks[i] - self->costs[entry];
            column->price = cost != NO_ENTRY && cost < column->price ? cost : column->price;
        }
    }
    for (column_facts *column = self->columns; column < self->columns + a->count; ++column)
        column->first_price = column->price = column->price == UNREACHED ? 0 : column->price;
}

/* With those prices, each row's largest entry costs nothing more. The diagonal has first pick. */
static void match_greedily(assignment *self, bool only_diagonal) {
    const lines *a = self->a;
    for (int32_t i = 0; i < a->count; ++i) {
        self->column_of[i] = only_diagonal ? FREE : self->column_of[i];
        FOR_LINE (entry, a, i) {
            const int32_t j = a->indices[entry];
            if (self->column_of[i] == FREE && (j == i || !only_diagonal) &&
                self->columns[j].row == FREE && self->costs[entry] == self->columns[j].price) {
                self->column_of[i] = j;
                self->columns[j].row = i;
            }
        }
    }
}

static void reach_from(assignment *self, int32_t i, int64_t distance) {
    const int64_t base = distance - self->row_prices[i];
    FOR_LINE (entry, self->a, i) {
        const int32_t j = self->a->indices[entry];
        column_facts *column = &self->columns[j];
        const int64_t length = base + self->costs[entry] - column->price;
        if (self->costs[entry] == NO_ENTRY || column->state != OPEN || length >= self->shortest ||
            length >= column->distance)
            continue;
        column->via = i;
        if (column->row == FREE) {
            self->shortest = length;
            self->nearest_free = j;
            continue;
        }
        if (column->distance == UNREACHED)
            self->reached[self->reached_count++] = j;
        column->distance = length;
        /* Ties go to the column that was reached first, which keeps the search near its root. */
        heap_push(&self->frontier, (double)length + 0x1p-32 * self->reached_count, j);
    }
    self->steps += 4 + lines_length(self->a, i);
}

static void search_from(assignment *self, int32_t root) {
    self->frontier.count = self->reached_count = 0;
    self->steps = 0;
    self->shortest = UNREACHED;
    self->nearest_free = FREE;
    reach_from(self, root, 0);
    while (self->frontier.count > 0) {
        column_facts *column = &self->columns[heap_pop(&self->frontier)];
        if (column->state == SETTLED)
            continue;
        if (column->distance >= self->shortest)
            return;
        column->state = SETTLED;
        reach_from(self, column->row, column->distance);
    }
}

/* Raises the prices until the shortest path costs nothing more, and then swaps along it. */
static void augment(assignment *self, int32_t root) {
    const bool has_path = self->nearest_free != FREE;
    for (int32_t r = 0; r < self->reached_count; ++r) {
        column_facts *column = &self->columns[self->reached[r]];
        if (has_path && column->state == SETTLED) {
            column->price -= self->shortest - column->distance;
            self->row_prices[column->row] += self->shortest - column->distance;
        }
        column->state = has_path ? OPEN : DEAD;
        column->distance = UNREACHED;
    }
    self->row_prices[root] += has_path ? self->shortest : 0;
    for (int32_t j = self->nearest_free; j != FREE;) {
        const int32_t i = self->columns[j].row = self->columns[j].via, freed = self->column_of[i];
        self->column_of[i] = j;
        j = freed;
    }
}

static int32_t pair_the_rest(assignment *self) {
    int32_t first = -1;
    for (int32_t i = 0, j = 0; i < self->a->count; ++i) {
        if (self->column_of[i] != FREE)
            continue;
        while (self->columns[j].row != FREE)
            ++j;
        self->column_of[i] = j++;
        first = first < 0 ? i : first;
    }
    return first;
}

/* Along a chain the prices can drift without bound, and vectors would overflow. The first prices
   then serve, which only equilibrate the rows and the columns. */
static void choose_scaling(const assignment *self, int type, matching *result) {
    const int64_t widest = (type_is_single(type) ? 160 : 960) * STEPS_IN_AN_OCTAVE;
    int64_t lowest = 0, highest = 0;
    for (const column_facts *column = self->columns; column < self->columns + self->a->count;
         ++column) {
        lowest = column->price < lowest ? column->price : lowest;
        highest = column->price > highest ? column->price : highest;
    }
    result->has_drifted = highest - lowest > widest;
    const bool is_plain = result->has_drifted || result->singular_row >= 0;
    const int64_t middle = is_plain ? 0 : (highest + lowest) / 2;
    for (int32_t k = 0; k < self->a->count; ++k) {
        const int64_t row_price = is_plain ? 0 : self->row_prices[k] + middle,
                      column_price =
                          is_plain ? self->columns[k].first_price : self->columns[k].price - middle;
        result->row_exponents[k] =
            self->peaks[k] == 0 ? 0 : 1023 - (int32_t)((self->peaks[k] - row_price) >> STEP_BITS);
        result->column_exponents[k] = (int32_t)(column_price >> STEP_BITS);
    }
}

static sinter_status solve(arena *scratch, const lines *a, int type, work_meter *meter,
                           matching *result) {
    assignment self = {a, .column_of = result->column_of};
    TRY(ARENA_TAKE(scratch, a->entries, self.costs));
    TRY(ARENA_TAKE(scratch, a->count, self.peaks));
    TRY(ARENA_TAKE(scratch, a->count, self.row_prices));
    TRY(ARENA_TAKE(scratch, a->count, self.columns));
    find_costs(&self);
    match_greedily(&self, true);
    match_greedily(&self, false);
    meter_begin(meter, "matching");
    for (int32_t i = 0; i < a->count; ++i) {
        if (self.column_of[i] != FREE)
            continue;
        if (!self.reached) {
            TRY(ARENA_TAKE(scratch, a->entries, self.frontier.nodes));
            TRY(ARENA_TAKE(scratch, a->count, self.reached));
        }
        search_from(&self, i);
        augment(&self, i);
        TRY(meter_spend(meter, 4.0 * SPARSE_STEP * (double)self.steps, (double)i / a->count));
    }
    result->singular_row = pair_the_rest(&self);
    choose_scaling(&self, type, result);
    return SINTER_OK;
}

sinter_status matching_find(arena *memory, const lines *a, int type, work_meter *meter,
                            matching *result) {
    arena scratch = {0};
    TRY(ARENA_TAKE(memory, a->count, result->column_of));
    TRY(ARENA_TAKE(memory, a->count, result->row_exponents));
    TRY(ARENA_TAKE(memory, a->count, result->column_exponents));
    return arena_clear(&scratch, solve(&scratch, a, type, meter, result));
}
