/* An error on one rank ends the call on all, and the context works afterwards. */
#include "tests/mpi/library/errors.h"
#include "tests/mpi/library/system.h"

#include <string.h>

enum { ROWS = 12 };

/* The rank `culprit` passes `bad` and the others `good`. */
#define EITHER(bad, good) (launch.rank == culprit ? (bad) : (good))

#define REFUSED_BY_ALL(cause, call, ...)                                          \
    do {                                                                          \
        describe("%s(%s), rank %d at fault", #call, #__VA_ARGS__, culprit);       \
        require_same_error(ctx, call(ctx, __VA_ARGS__), SINTER_INVALID_ARGUMENT); \
        require_blame(#call, culprit, cause);                                     \
    } while (0)

/* From the first rank straight to the last. */
static int next_culprit(int culprit) {
    return culprit + 2 < launch.ranks ? launch.ranks - 1 : culprit + 1;
}

RANK_CASE(a_bad_argument_fails_a_reduction_on_all) {
    placed data = place_doubles(ctx, 4, (double[]){1, 2, 3, 4});
    const sinter_tensor *x = &data.view, shorter = sinter_vector(x->data, SINTER_F64, 3);
    const sinter_tensor block[9] = {*x, *x, *x, *x, *x, *x, *x, *x, *x};
    double result[81];
    for (int culprit = 0; culprit < launch.ranks; culprit = next_culprit(culprit)) {
        REFUSED_BY_ALL("", sinter_dot, x, EITHER(&shorter, x), result);
        REFUSED_BY_ALL("NULL", sinter_norm2, EITHER(NULL, x), result);
        REFUSED_BY_ALL("NULL", sinter_sqnorm, x, EITHER(NULL, result));
        REFUSED_BY_ALL("site", sinter_heavy_quark_residual, EITHER(3, 2), x, x, result);
        REFUSED_BY_ALL("NULL", sinter_sum, EITHER(NULL, x), result);
        REFUSED_BY_ALL("NULL", sinter_max_loc, EITHER(NULL, x), result, NULL);
        REFUSED_BY_ALL("", sinter_block_dot, 1, 1, x, EITHER(&shorter, x), result);
        REFUSED_BY_ALL("", sinter_block_cdot, EITHER(-1, 2), 2, block, block, result);
        REFUSED_BY_ALL("NULL", sinter_block_dot, 9, 9, block, EITHER(NULL, block), result);
    }
    discard(&data);
}

RANK_CASE(a_bad_argument_fails_a_product_or_solve_on_all) {
    spread_system s = system_open(ctx, example_for(SINTER_CG, SINTER_F64, ROWS), EVEN, SINTER_CG);
    system_solve(&s, SINTER_CONVERGED);
    sinter_tensor *b = &s.b.view, *x = &s.x.view, shorter = *x;
    --shorter.shape[0];
    sinter_solve_options negative = s.options;
    negative.tolerance = -1;
    sinter_solver *solver = NULL;
    sinter_csr *matrix = NULL;
    host_matrix rows = rows_of(&s.a, s.rows);
    sinter_csr_arrays arrays = matrix_arrays(&rows, SINTER_I64);
    double dot[2];
    for (int culprit = 0; culprit < launch.ranks; culprit = next_culprit(culprit)) {
        REFUSED_BY_ALL("NULL", sinter_csr_create_partitioned, EITHER(NULL, &arrays), &matrix);
        REFUSED_BY_ALL("NULL", sinter_csr_create_partitioned, &arrays, EITHER(NULL, &matrix));
        REFUSED_BY_ALL("NULL", sinter_csr_multiply, EITHER(NULL, s.matrix), b, x);
        REFUSED_BY_ALL("", sinter_csr_multiply, s.matrix, b, EITHER(&shorter, x));
        REFUSED_BY_ALL("NULL", sinter_csr_multiply_dot, EITHER(NULL, s.matrix), b, x, dot);
        REFUSED_BY_ALL("NULL", sinter_csr_multiply_dot, s.matrix, b, x, EITHER(NULL, dot));
        REFUSED_BY_ALL("NULL", sinter_solver_create, EITHER(NULL, &s.setup), &solver);
        REFUSED_BY_ALL("NULL", sinter_solver_create, &s.setup, EITHER(NULL, &solver));
        REFUSED_BY_ALL("NULL", sinter_solve, EITHER(NULL, s.solver), NULL, b, x, &s.report);
        REFUSED_BY_ALL("", sinter_solve, s.solver, NULL, b, EITHER(&shorter, x), &s.report);
        REFUSED_BY_ALL("tolerance", sinter_solve, s.solver, EITHER(&negative, &s.options), b, x,
                       &s.report);
    }
    REQUIRE(!matrix && !solver, "a failed call made something");
    system_solve(&s, SINTER_CONVERGED);
    arrays_free(&arrays);
    matrix_free(&rows);
    system_close(&s);
}

RANK_CASE(a_bad_matrix_fails_on_all) {
    for (int culprit = 0; culprit < launch.ranks; culprit = next_culprit(culprit)) {
        const int64_t row = part_for(EVEN, ROWS, culprit, launch.ranks).first + 1;
        host_matrix a = graded_diagonal(ROWS);
        sinter_csr *matrix = NULL;
        a.columns[row] = ROWS;
        require_same_error(ctx, create_rows(ctx, &a, own_part(EVEN, ROWS), SINTER_I32, &matrix),
                           SINTER_INVALID_ARGUMENT);
        require_blame("sinter_csr_create_partitioned", culprit, "row 1");
        a.columns[row] = row;

        ++a.cols; /* so that it is not square */
        require_same_error(ctx, create_rows(ctx, &a, own_part(EVEN, ROWS), SINTER_I32, &matrix),
                           SINTER_INVALID_ARGUMENT);
        --a.cols;

        a.values[row] = 0;
        spread_system system = system_open(ctx, a, EVEN, SINTER_CG);
        system.setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
        REFUSED_BY_ALL("diagonal", sinter_solver_create, &system.setup, &system.solver);
        system_close(&system);
    }
}

RANK_CASE(the_first_failing_rank_gives_the_status_and_message) {
    const int culprit = launch.ranks / 2;
    OK(sinter_agree(ctx, SINTER_OK));
    const sinter_status own = launch.rank < culprit    ? SINTER_OK
                              : launch.rank == culprit ? sinter_fail(SINTER_IO_ERROR, "disk full")
                                                       : sinter_fail(SINTER_BAD_FILE, "later");
    require_same_error(ctx, sinter_agree(ctx, own), SINTER_IO_ERROR);
    REQUIRE(strstr(sinter_last_error(), "disk full"), "%s", sinter_last_error());
}
