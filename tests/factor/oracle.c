#include "tests/factor/oracle.h"

#include <math.h>
#include <stdlib.h>

typedef long double complex wide;

/* Both triangles in one pattern, with rising columns. L's unit diagonal is left out. */
typedef struct incomplete {
    int64_t *offsets, *diagonals, *columns;
    wide *values;
} incomplete;

/* `dense` and `is_stored` come and go zeroed. */
static void factor_row(const host_matrix *a, double shift, int64_t i, wide *dense, bool *is_stored,
                       incomplete *lu) {
    is_stored[i] = true;
    for (int64_t k = a->offsets[i]; k < a->offsets[i + 1]; ++k) {
        is_stored[a->columns[k]] = true;
        dense[a->columns[k]] += a->values[k];
    }
    dense[i] *= 1 + shift;
    int64_t count = lu->offsets[i];
    for (int64_t j = 0; j < a->rows; ++j) {
        if (!is_stored[j])
            continue;
        if (j < i) {
            dense[j] /= lu->values[lu->diagonals[j]];
            for (int64_t k = lu->diagonals[j] + 1; k < lu->offsets[j + 1]; ++k)
                if (is_stored[lu->columns[k]])
                    dense[lu->columns[k]] -= dense[j] * lu->values[k];
        }
        if (j == i)
            lu->diagonals[i] = count;
        lu->columns[count] = j;
        lu->values[count++] = dense[j];
        dense[j] = 0, is_stored[j] = false;
    }
    lu->offsets[i + 1] = count;
}

number *oracle_ilu(const host_matrix *a, double shift, const number *x) {
    const int64_t n = a->rows;
    incomplete lu = {must_allocate(n + 1, sizeof(int64_t)), must_allocate(n, sizeof(int64_t)),
                     must_allocate(a->entries + n, sizeof(int64_t)),
                     must_allocate(a->entries + n, sizeof(wide))};
    wide *work = must_allocate(n, sizeof *work);
    bool *is_stored = must_allocate(n, sizeof *is_stored);
    number *y = must_allocate(n, sizeof *y);
    for (int64_t i = 0; i < n; ++i)
        factor_row(a, shift, i, work, is_stored, &lu);
    for (int64_t i = 0; i < n; ++i) {
        work[i] = x[i];
        for (int64_t k = lu.offsets[i]; k < lu.diagonals[i]; ++k)
            work[i] -= lu.values[k] * work[lu.columns[k]];
    }
    for (int64_t i = n - 1; i >= 0; --i) {
        for (int64_t k = lu.diagonals[i] + 1; k < lu.offsets[i + 1]; ++k)
            work[i] -= lu.values[k] * work[lu.columns[k]];
        work[i] /= lu.values[lu.diagonals[i]];
        y[i] = (number)work[i];
    }
    free(lu.offsets), free(lu.diagonals), free(lu.columns), free(lu.values);
    free(work), free(is_stored);
    return y;
}

/* A diagonal block of A, with zeroed columns for right-hand sides after it. */
typedef struct tableau {
    int64_t rows, width;
    wide *at;
} tableau;

static tableau tableau_of(const host_matrix *a, int64_t first, int64_t rows, int64_t sides) {
    const tableau t = {rows, rows + sides, must_allocate(rows * (rows + sides), sizeof(wide))};
    for (int64_t i = 0; i < rows; ++i)
        for (int64_t k = a->offsets[first + i]; k < a->offsets[first + i + 1]; ++k)
            if (a->columns[k] >= first && a->columns[k] < first + rows)
                t.at[i * t.width + a->columns[k] - first] += a->values[k];
    return t;
}

/* Gauss and Jordan's elimination with partial pivoting, which leaves the solutions in their place.
 */
static void reduce(tableau t) {
    for (int64_t k = 0; k < t.rows; ++k) {
        wide *own = t.at + k * t.width, *best = own;
        for (wide *row = own; row < t.at + t.rows * t.width; row += t.width)
            best = cabsl(row[k]) > cabsl(best[k]) ? row : best;
        const wide inverse = 1 / best[k];
        for (int64_t j = k; j < t.width; ++j) {
            const wide moved = best[j] * inverse;
            best[j] = own[j];
            own[j] = moved;
        }
        for (wide *row = t.at; row < t.at + t.rows * t.width; row += t.width)
            for (int64_t j = t.width - 1; j >= k && row != own && row[k] != 0; --j)
                row[j] -= row[k] * own[j];
    }
}

number *oracle_blocks(const host_matrix *a, int64_t block, const number *x) {
    number *y = must_allocate(a->rows, sizeof *y);
    for (int64_t first = 0; first < a->rows; first += block) {
        const tableau t = tableau_of(a, first, block, 1);
        for (int64_t i = 0; i < block; ++i)
            t.at[i * t.width + block] = x[first + i];
        reduce(t);
        for (int64_t i = 0; i < block; ++i)
            y[first + i] = (number)t.at[i * t.width + block];
        free(t.at);
    }
    return y;
}

static long double norm_from(tableau t, int64_t first_column) {
    long double norm = 0;
    for (int64_t i = 0; i < t.rows; ++i) {
        long double sum = 0;
        for (int64_t j = 0; j < t.rows; ++j)
            sum += cabsl(t.at[i * t.width + first_column + j]);
        norm = isfinite(sum) ? fmaxl(norm, sum) : INFINITY;
    }
    return norm;
}

double oracle_condition(const host_matrix *a) {
    const tableau t = tableau_of(a, 0, a->rows, a->rows);
    for (int64_t i = 0; i < t.rows; ++i)
        t.at[i * t.width + t.rows + i] = 1;
    const long double norm = norm_from(t, 0);
    reduce(t);
    const double condition = (double)(norm * norm_from(t, t.rows));
    free(t.at);
    return condition;
}

bool oracle_is_positive_definite(int64_t rows, const number *matrix) {
    wide *lower = must_allocate(rows * rows, sizeof *lower);
    bool is_definite = true;
    for (int64_t i = 0; i < rows && is_definite; ++i)
        for (int64_t j = 0; j <= i; ++j) {
            wide rest = matrix[i * rows + j];
            for (int64_t k = 0; k < j; ++k)
                rest -= lower[i * rows + k] * conjl(lower[j * rows + k]);
            is_definite = j < i || creall(rest) > 0;
            lower[i * rows + j] = j < i ? rest / lower[j * rows + j] : sqrtl(creall(rest));
        }
    free(lower);
    return is_definite;
}
