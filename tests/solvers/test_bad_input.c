#include "tests/solvers/system.h"

#include <math.h>

VALIDATION_TEST(solver_input, is_refused_by_name) {
    host_matrix a = diagonal_matrix(SINTER_F64, 3, (double[]){1, 2, 3});
    linear_system system = system_open(ctx, &a, NULL, true);
    sinter_solver *solver = system.solver;
    sinter_tensor *b = &system.b.view, *x = &system.x.view, shorter = *b;
    sinter_solve_report *report = &system.report;
    sinter_solve_options options;
#define WITH(change) (options = system.options, options.change, &options)
    shorter.shape[0] = 2;
    REFUSED(sinter_solve(ctx, NULL, NULL, b, x, report), "sinter_solve: solver is NULL");
    REFUSED(sinter_solve(ctx, solver, NULL, &shorter, x, report),
            "b is [2] and the matrix is [3, 3], but b must be [3]");
    REFUSED(sinter_solve(ctx, solver, NULL, b, b, report), "x is written, but overlaps b");
    OK(sinter_solve(ctx, solver, NULL, b, x, NULL));
    REFUSED(sinter_solve(ctx, solver, WITH(size = 8), b, x, report), "SINTER_SOLVE_OPTIONS_INIT");
    REFUSED(sinter_solve(ctx, solver, WITH(tolerance = NAN), b, x, report), "tolerance is nan");
    REFUSED(sinter_solve(ctx, solver, WITH(absolute_tolerance = -1), b, x, report),
            "absolute_tolerance is -1");
    REFUSED(sinter_solve(ctx, solver, WITH(max_iterations = -1), b, x, report),
            "max_iterations is -1");
    REFUSED(sinter_solve(ctx, solver, WITH(history = (double[1]){0}), b, x, report),
            "history_capacity is 0");
    system.options.history_capacity = 1;
    REFUSED(sinter_solve(ctx, solver, WITH(history = b->data), b, x, report),
            "history overlaps b or x");
    OK(sinter_solve(ctx, solver, NULL, b, x, report));

    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "setup->matrix is NULL");
    setup.matrix = matrix_upload(ctx, &a, SINTER_I64);
    setup.method = (sinter_method)77;
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "setup->method is 77");
    a.cols = 4;
    setup.matrix = matrix_upload(ctx, &a, SINTER_I64);
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "the matrix is [3, 4], but must be square");
    cr_assert_eq(solver, system.solver);
    matrix_free(&a);
}

BACKEND_TEST(solver_input, jacobi_names_the_row_with_a_zero_and_follows_wrapped_values) {
    placed indices = place_raw(ctx, SINTER_I32, dense(4), (int32_t[]){0, 1, 2, 3});
    placed values = place_doubles(ctx, 3, (double[]){1, 0, 0});
    placed b = place_doubles(ctx, 3, (double[]){1, 1, 1}), x = place_doubles(ctx, 3, NULL);
    const sinter_csr_arrays arrays = {
        sizeof arrays,     SINTER_F64,        SINTER_I32,       3, 3, 3,
        indices.view.data, indices.view.data, values.view.data, 0};
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.preconditioner = SINTER_PRECONDITIONER_JACOBI;
    OK(sinter_csr_wrap(ctx, &arrays, &setup.matrix));
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_solver *solver;
    REFUSED(sinter_solver_create(ctx, &setup, &solver), "zero in row 1");
    cr_assert_eq(usage_of(ctx).bytes_in_use, before);

    OK(sinter_upload(ctx, (double[]){1, 1, 1}, &values.view));
    OK(sinter_solver_create(ctx, &setup, &solver));
    OK(sinter_upload(ctx, (double[]){2, 4, 8}, &values.view));
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    OK(sinter_solve(ctx, solver, NULL, &b.view, &x.view, &report));
    cr_assert_eq(report.iterations, 1);
    OK(sinter_upload(ctx, (double[]){2, 4, 0}, &values.view));
    REFUSED(sinter_solve(ctx, solver, NULL, &b.view, &x.view, &report), "zero in row 2");
    double got[3];
    fetch_raw(&x, got);
    cr_assert(got[0] == 0.5 && got[1] == 0.25 && got[2] == 0.125);
}
