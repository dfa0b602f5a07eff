/* The program that docs/tutorial.md builds step by step, from a dot product to a sparse solve.

   cc -O2 tutorial.c $(pkg-config --cflags --libs sinter) -o tutorial */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

// clang-format off
SINTER_FUNCTOR(clip, types(F64), scalars(top), updates(v), sums(cut),
    op(if (v > top) { add_value(cut, v - top); v = top; }))
// clang-format on

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    /* 1. Open a device */
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    printf("running on %s\n", sinter_context_name(ctx));

    /* 2. Take a dot product */
    const int64_t n = 4;
    sinter_tensor x, y;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &x));
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, &n, &y));
    check(sinter_upload(ctx, (double[]){1, 2, 2, 4}, &x));
    check(sinter_fill(ctx, sinter_real(1), &y));

    double dot;
    check(sinter_dot(ctx, &x, &y, &dot));
    printf("x . y = %g\n", dot);

    /* 3. Read an error */
    sinter_tensor three = sinter_vector(y.data, SINTER_F64, 3);
    if (sinter_dot(ctx, &x, &three, &dot) != SINTER_OK)
        puts(sinter_last_error());

    /* 4. Update and sum in one pass */
    double yy;
    check(sinter_axpy_sqnorm(ctx, sinter_real(2), &x, &y, &yy));
    printf("|y|^2 = %g\n", yy);

    /* 5. Keep results on the device */
    sinter_tensor sums;
    check(sinter_tensor_alloc(ctx, SINTER_F64, 1, (int64_t[]){2}, &sums));
    double *xy = sums.data, *xx = xy + 1;
    check(sinter_dot(ctx, &x, &y, xy));
    check(sinter_sqnorm(ctx, &x, xx));
    sinter_scalar ratio = sinter_div(sinter_real_at(xy), sinter_real_at(xx));
    check(sinter_axpy(ctx, sinter_neg(ratio), &x, &y));

    double values[4];
    check(sinter_download(ctx, &y, values));
    printf("y = %g %g %g %g\n", values[0], values[1], values[2], values[3]);

    /* 6. Write your own fused operation */
    double removed;
    check(clip(ctx, sinter_real(1.5), &x, &removed));
    printf("clipping removed %g\n", removed);

    /* 7. Solve a sparse system */
    sinter_csr_arrays arrays = SINTER_CSR_ARRAYS_INIT;
    arrays.rows = arrays.cols = 4;
    arrays.entries = 10;
    arrays.row_offsets = (int32_t[]){0, 2, 5, 8, 10};
    arrays.columns = (int32_t[]){0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
    arrays.values = (double[]){2, -1, -1, 2, -1, -1, 2, -1, -1, 2};

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solver *solver;
    check(sinter_csr_create(ctx, &arrays, &setup.matrix));
    check(sinter_solver_create(ctx, &setup, &solver));

    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    check(sinter_fill(ctx, sinter_real(1), &y));
    check(sinter_solve(ctx, solver, NULL, &y, &x, &report));
    check(sinter_download(ctx, &x, values));
    printf("%s took %d iterations: x = %g %g %g %g\n", sinter_method_name(report.method),
           (int)report.iterations, values[0], values[1], values[2], values[3]);
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}
