/* Solves Poisson's equation on a square with the defaults, on a GPU if there is one.

   cc first.c $(pkg-config --cflags --libs sinter) -o first */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 500, N = SIDE * SIDE };

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

/* 4 on the diagonal, and -1 for each neighbour. A row's columns may come in any order. */
static sinter_csr_arrays poisson(void) {
    static int32_t offsets[N + 1], columns[5 * N];
    static double values[5 * N];
    int32_t count = 0;
    for (int32_t row = 0; row < N; offsets[++row] = count) {
        const int32_t left = row % SIDE > 0 ? row - 1 : -1, right = (row + 1) % SIDE ? row + 1 : -1;
        const int32_t stencil[] = {row, left, right, row - SIDE, row + SIDE};
        for (int k = 0; k < 5; ++k)
            if (stencil[k] >= 0 && stencil[k] < N) {
                columns[count] = stencil[k];
                values[count++] = k == 0 ? 4 : -1;
            }
    }
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT; /* F64 values and I32 indices */
    arrays.rows = arrays.cols = N;
    arrays.entries = count;
    arrays.row_offsets = offsets;
    arrays.columns = columns;
    arrays.values = values;
    return arrays;
}

int main(void) {
    const sinter_csr_arrays a = poisson();
    sinter_context *ctx;
    sinter_tensor b, x;
    check(sinter_context_create("auto", &ctx));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &b));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &a.rows, &x));
    check(sinter_fill(ctx, sinter_real(1.0 / (SIDE + 1) / (SIDE + 1)), &b));

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    check(sinter_csr_create(ctx, &a, &setup.matrix));
    check(sinter_solver_create(ctx, &setup, &solver));
    check(sinter_solve(ctx, solver, NULL, &b, &x, &report)); /* SINTER_OK means that it converged */

    double peak;
    check(sinter_max(ctx, &x, &peak));
    printf("%s: peak %.5f, by %s with %s in %d iterations\n", sinter_context_name(ctx), peak,
           sinter_method_name(report.method), sinter_preconditioner_name(report.preconditioner),
           (int)report.iterations);
    sinter_context_destroy(ctx); /* frees the matrix, the solver, b and x too */
    return EXIT_SUCCESS;
}
