/* Solves A x = b with the default method, on a GPU if there is one, and checks x against the known
   answer. It compiles as C and as C++.

   cc solve.c $(pkg-config --cflags --libs sinter) -o solve */
#include <sinter/sinter.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

/* 2 on the diagonal, and -1 beside it. The matrix keeps its own copy of the arrays. */
static sinter_csr *laplacian(sinter_context *ctx) {
    int32_t offsets[N + 1] = {0}, columns[3 * N], count = 0;
    double values[3 * N];
    for (int row = 0; row < N; ++row) {
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < N; ++column) {
            columns[count] = column;
            values[count++] = column == row ? 2 : -1;
        }
        offsets[row + 1] = count;
    }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT; /* F64 values and I32 indices */
    arrays.rows = arrays.cols = N;
    arrays.entries = count;
    arrays.row_offsets = offsets;
    arrays.columns = columns;
    arrays.values = values;
    sinter_csr *a;
    check(sinter_csr_create(ctx, &arrays, &a));
    return a;
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.matrix = laplacian(ctx);
    sinter_solver *solver;
    check(sinter_solver_create(ctx, &setup, &solver));

    const int64_t n = N;
    sinter_tensor b, x;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &b));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &x));
    check(sinter_fill(ctx, sinter_real(2), &b));

    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    check(sinter_solve(ctx, solver, NULL, &b, &x, &report)); /* SINTER_OK means that it converged */

    double solution[N];
    check(sinter_download(ctx, &x, solution));
    int right = 0; /* the answer is a parabola */
    for (int i = 0; i < N; ++i)
        right += fabs(solution[i] - (i + 1) * (N - i)) < 1e-6;

    printf("%s: %s after %d iterations; %d of %d unknowns are right\n", sinter_context_name(ctx),
           sinter_reason_name(report.reason), (int)report.iterations, right, N);
    sinter_context_destroy(ctx); /* frees the matrix, the solver, b and x too */
    return right == N ? EXIT_SUCCESS : EXIT_FAILURE;
}
