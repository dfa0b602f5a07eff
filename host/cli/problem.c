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

/* Points `values` at a complex copy of its real numbers. */
static bool promote(problem *task, const void **values, int64_t count) {
    task->promoted = calloc((size_t)count + 1, 2 * sizeof(double));
    if (!task->promoted)
        return REJECT("out of memory while making %" PRId64 " real values complex", count);
    const double *reals = *values;
    for (int64_t i = 0; i < count; i++)
        task->promoted[2 * i] = reals[i];
    *values = task->promoted;
    return true;
}

bool problem_make_complex(problem *task) {
    task->a.dtype = SINTER_C128;
    return promote(task, &task->a.values, task->a.entries);
}

static bool load_rhs(const char *path, problem *task) {
    if (!succeeded(sinter_mtx_read_vector(path, task->all_rows, &task->rhs_file)))
        return false;
    task->b = task->rhs_file.data;
    if (task->rhs_file.dtype == task->a.dtype)
        return true;
    return task->a.dtype == SINTER_C128 ? promote(task, &task->b, task->all_rows)
                                        : problem_make_complex(task);
}

static void choose_method(const options *chosen, problem *task) {
    const bool hermitian =
        chosen->poisson || !find_asymmetry(&task->a, task->asymmetry, sizeof task->asymmetry);
    task->method = chosen->names_method ? chosen->method : hermitian ? SINTER_CG : SINTER_BICGSTAB;
}

static bool choose_preconditioner(const options *chosen, problem *task) {
    task->zero_diagonal_row = chosen->poisson ? -1 : find_zero_diagonal(&task->a);
    const bool has_zero = task->zero_diagonal_row >= 0;
    if (has_zero && chosen->precond == PRECOND_JACOBI)
        return REJECT("--precond jacobi divides by the diagonal, which is zero in row %" PRId64
                      ": use --precond none",
                      task->zero_diagonal_row + 1);
    task->preconditioner = has_zero || chosen->precond == PRECOND_NONE
                               ? SINTER_PRECONDITIONER_NONE
                               : SINTER_PRECONDITIONER_JACOBI;
    return true;
}

bool problem_load(const options *chosen, poisson_share share, problem *task) {
    if (!load_matrix(chosen, share, task) || (chosen->rhs && !load_rhs(chosen->rhs, task)))
        return false;
    choose_method(chosen, task);
    return choose_preconditioner(chosen, task);
}

void problem_free_arrays(problem *task) {
    poisson_free(&task->generated);
    sinter_mtx_free_matrix(&task->matrix_file);
    sinter_mtx_free_vector(&task->rhs_file);
    free(task->promoted);
    free(task->received_rhs);
    task->received_rhs = task->promoted = NULL;
    task->a.row_offsets = task->a.columns = task->a.values = task->b = NULL;
}
