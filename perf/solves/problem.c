#include "perf/solves/problem.h"

#include "perf/solves/threads.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct generation {
    problem *p;
    int64_t entries[PARTS]; /* of each part, and then before each part */
} generation;

/* An unknown's place, which is stepped through the rows without dividing. */
typedef struct position {
    int unknown, at[AXES];
} position;

static position position_of(const problem *p, int64_t own_row) {
    const int64_t row = p->rows_before + own_row;
    position here = {.unknown = (int)(row % p->kind->unknowns)};
    int64_t node = row / p->kind->unknowns;
    for (int axis = 0; axis < AXES; node /= p->grid.extents[axis++])
        here.at[axis] = (int)(node % p->grid.extents[axis]);
    return here;
}

static void advance(const problem *p, position *here) {
    if (++here->unknown < p->kind->unknowns)
        return;
    here->unknown = 0;
    for (int axis = 0; axis < AXES && ++here->at[axis] == p->grid.extents[axis]; ++axis)
        here->at[axis] = 0;
}

static void make_row(const problem *p, const position *here, matrix_row *row) {
    row->length = 0;
    p->kind->fill_row(&p->grid, here->at, here->unknown, row);
}

static void count_part(void *argument, row_range part) {
    generation *g = argument;
    position here = position_of(g->p, part.begin);
    matrix_row row;
    int64_t entries = 0;
    for (int64_t i = part.begin; i < part.end; ++i, advance(g->p, &here)) {
        make_row(g->p, &here, &row);
        entries += row.length;
    }
    g->entries[part.index] = entries;
}

static void fill_part(void *argument, row_range part) {
    const generation *g = argument;
    problem *p = g->p;
    position here = position_of(p, part.begin);
    matrix_row row;
    int64_t entry = g->entries[part.index];
    for (int64_t i = part.begin; i < part.end; ++i, advance(p, &here)) {
        make_row(p, &here, &row);
        p->row_offsets[i] = (int32_t)entry;
        for (int k = 0; k < row.length; ++k, ++entry) {
            p->columns[entry] = row.columns[k];
            p->values[entry] = row.values[k];
        }
        p->b[i] = model_right_side(p->kind, here.unknown);
        p->x[i] = NAN;
        if (p->coordinates && here.unknown == 0)
            model_coordinates(here.at, &p->coordinates[i]);
    }
}

/* With small pages, the faults would take longer than the filling. */
static void *allocate_in_huge_pages(int64_t count, size_t element_bytes) {
    const size_t page = 2 << 20, bytes = ((size_t)count * element_bytes / page + 1) * page;
    void *memory = aligned_alloc(page, bytes);
    if (memory)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

/* Linux grants more memory than it has, so an allocation that succeeds proves nothing. */
static bool fits_the_host(const problem *p) {
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return p->entries <= INT32_MAX && 2 * problem_matrix_bytes(p) < physical;
}

static bool allocate(problem *p) {
    p->row_offsets = allocate_in_huge_pages(p->rows + 1, sizeof *p->row_offsets);
    p->columns = allocate_in_huge_pages(p->entries, sizeof *p->columns);
    p->values = allocate_in_huge_pages(p->entries, sizeof *p->values);
    p->b = allocate_in_huge_pages(p->rows, sizeof *p->b);
    double *whole_x = allocate_in_huge_pages(problem_all_rows(p), sizeof *p->x);
    p->x = whole_x ? whole_x + p->rows_before : NULL;
    const bool is_solid = p->kind->unknowns == AXES;
    if (is_solid)
        p->coordinates = allocate_in_huge_pages(p->rows, sizeof *p->coordinates);
    if (p->row_offsets && p->columns && p->values && p->b && p->x && (p->coordinates || !is_solid))
        return true;
    problem_free(p);
    return false;
}

static void choose_own_rows(problem *p) {
    const int64_t rank = p->ranks ? p->ranks->rank : 0, count = p->ranks ? p->ranks->count : 1;
    int64_t nodes = 1;
    for (int axis = 0; axis < AXES; ++axis)
        nodes *= p->grid.extents[axis];
    const int64_t first = nodes * rank / count, end = nodes * (rank + 1) / count;
    p->rows_before = first * p->kind->unknowns;
    p->rows = (end - first) * p->kind->unknowns;
    p->rows_after = (nodes - end) * p->kind->unknowns;
}

bool problem_generate(const model *kind, int side, problem *p) {
    return problem_generate_part(kind, side, NULL, p);
}

bool problem_generate_part(const model *kind, int side, const problem_ranks *ranks, problem *p) {
    *p = (problem){.kind = kind, .grid = model_grid(kind, side), .ranks = ranks};
    choose_own_rows(p);
    generation g = {.p = p};
    for_each_part(p->rows, count_part, &g);
    for (int part = 0; part < PARTS; ++part) {
        const int64_t count = g.entries[part];
        g.entries[part] = p->entries;
        p->entries += count;
    }
    if (!fits_the_host(p) || !allocate(p))
        return false;
    for_each_part(p->rows, fill_part, &g);
    p->row_offsets[p->rows] = (int32_t)p->entries;
    return true;
}

void problem_free(problem *p) {
    free(p->row_offsets);
    free(p->columns);
    free(p->values);
    free(p->b);
    free(p->x ? p->x - p->rows_before : NULL);
    free(p->coordinates);
}

double problem_matrix_bytes(const problem *p) {
    return (double)p->entries * (sizeof *p->columns + sizeof *p->values) +
           (double)(p->rows + 1) * sizeof *p->row_offsets;
}

static void scale_part(void *argument, row_range part) {
    problem *p = argument;
    const double slope = 0.25 / (double)p->rows;
    for (int64_t i = part.begin; i < part.end; ++i)
        for (int64_t k = p->row_offsets[i]; k < p->row_offsets[i + 1]; ++k)
            p->values[k] *= (1 + slope * (double)(i + 1)) * (1 + slope * (p->columns[k] + 1));
}

void problem_change_values(problem *p) {
    for_each_part(p->rows, scale_part, p);
}

typedef struct squares {
    const problem *p;
    double of_residual[PARTS], of_b[PARTS];
} squares;

static void sum_squares(void *argument, row_range part) {
    squares *sums = argument;
    const problem *p = sums->p;
    double of_residual = 0, of_b = 0;
    for (int64_t i = part.begin; i < part.end; ++i) {
        long double residual = p->b[i];
        for (int64_t k = p->row_offsets[i]; k < p->row_offsets[i + 1]; ++k)
            residual -= (long double)p->values[k] * p->x[p->columns[k] - p->rows_before];
        of_residual += (double)(residual * residual);
        of_b += p->b[i] * p->b[i];
    }
    sums->of_residual[part.index] = of_residual;
    sums->of_b[part.index] = of_b;
}

bool problem_accepts_x(problem *p) {
    const double slack = 1.05; /* for the rounding in the residual that a solver stops by */
    squares sums = {.p = p};
    if (p->ranks)
        p->ranks->complete_x(p);
    for_each_part(p->rows, sum_squares, &sums);
    double of_residual = 0, of_b = 0;
    for (int part = 0; part < PARTS; ++part) {
        of_residual += sums.of_residual[part];
        of_b += sums.of_b[part];
    }
    of_residual = problem_total(p, of_residual);
    of_b = problem_total(p, of_b);
    p->x[0] = NAN;
    return sqrt(of_residual / of_b) <= slack * SOLVE_TOLERANCE;
}
