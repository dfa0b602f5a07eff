#include "host/cli/problem.h"

#include "host/cli/complain.h"
#include "host/cli/poisson.h"
#include "host/cli/structure.h"

#include <sinter/matrix_market.h>

#include <inttypes.h>
#include <stdlib.h>

static bool load_matrix(const options *chosen, poisson_share share, problem *task) {
    if (chosen->matrix) {
        task->matrix_file = (sinter_csr_arrays)SINTER_CSR_ARRAYS_INIT;
        if (!succeeded(
                sinter_mtx_read_matrix(chosen->matrix, SINTER_MTX_SQUARE, &task->matrix_file)))
            return false;
        task->a = task->matrix_file;
        task->all_rows = task->a.rows;
        task->all_entries = task->a.entries;
        return true;
    }
    const int64_t n = chosen->poisson;
    if (!poisson_fits(n, share.copies) ||
        !poisson_build_part(n, share.part, share.parts, &task->generated))
        return REJECT("--poisson %" PRId64 " has %.3g unknowns, which is too large for this "
                      "machine's memory",
                      n, (double)n * (double)n * (double)n);
    task->a = task->generated;
    task->all_rows = task->a.cols;
    task->all_entries = poisson_entries(n);
    return true;
}

bool promote_to_complex(const void **values, int64_t count, double **copy) {
    *copy = calloc((size_t)count + 1, 2 * sizeof(double));
    if (!*copy)
        return REJECT("out of memory while making %" PRId64 " real values complex", count);
    const double *reals = *values;
    for (int64_t i = 0; i < count; i++)
        (*copy)[2 * i] = reals[i];
    *values = *copy;
    return true;
}

bool problem_make_complex(problem *task) {
    task->a.dtype = SINTER_C128;
    return promote_to_complex(&task->a.values, task->a.entries, &task->promoted_values);
}

static bool load_rhs(const char *path, problem *task) {
    if (!succeeded(sinter_mtx_read_columns(path, task->all_rows, &task->rhs_file)))
        return false;
    task->b = task->rhs_file.data;
    task->columns = task->rhs_file.shape[1];
    task->pitch = task->all_rows;
    if (task->rhs_file.dtype == task->a.dtype)
        return true;
    return task->a.dtype == SINTER_C128
               ? promote_to_complex(&task->b, task->all_rows * task->columns, &task->promoted_rhs)
               : problem_make_complex(task);
}

/* The library would refuse it too, but it counts rows from 0. */
static bool check_diagonal(const options *chosen, problem *task) {
    task->zero_diagonal_row = chosen->poisson ? -1 : find_zero_diagonal(&task->a);
    return task->zero_diagonal_row < 0 || chosen->preconditioner != SINTER_PRECONDITIONER_JACOBI ||
           chosen->method == SINTER_MINRES ||
           REJECT("--precond jacobi divides by the diagonal, which is zero in row %" PRId64
                  ": leave it out",
                  task->zero_diagonal_row + 1);
}

bool problem_load(const options *chosen, poisson_share share, problem *task) {
    task->columns = 1;
    return load_matrix(chosen, share, task) && (!chosen->rhs || load_rhs(chosen->rhs, task)) &&
           check_diagonal(chosen, task);
}

void problem_free_matrix(problem *task) {
    poisson_free(&task->generated);
    sinter_mtx_free_matrix(&task->matrix_file);
    free(task->promoted_values);
    task->a.row_offsets = task->a.columns = task->a.values = task->promoted_values = NULL;
}

void problem_free(problem *task) {
    problem_free_matrix(task);
    sinter_mtx_free_vector(&task->rhs_file);
    free(task->promoted_rhs);
    free(task->received_rhs);
    task->b = task->received_rhs = task->promoted_rhs = NULL;
}
