/* The default method and preconditioner, where no factorization on the host is in reach. The suite
   of factorizations has the rest. */
#include "tests/solvers/models.h"
#include "tests/solvers/system.h"

static sinter_solver_info info_for(sinter_context *ctx, host_matrix a) {
    linear_system system = system_open_with(ctx, &a, NULL, iterative_setup());
    sinter_solver_info info = SINTER_SOLVER_INFO_INIT;
    OK(sinter_solver_get_info(system.solver, &info));
    system_solve(&system, SINTER_CONVERGED);
    const sinter_attempt *first = &system.report.attempts[0];
    cr_assert(first->method == info.method && first->preconditioner == info.preconditioner);
    cr_assert_str_eq(first->why, info.why);
    system_close(&system);
    matrix_free(&a);
    return info;
}

#define TWO_BY_TWO(dtype, ...) info_for(ctx, dense_matrix(dtype, 2, (number[]){__VA_ARGS__}))

BACKEND_TEST(automatic, starts_by_the_symmetry_and_the_diagonal) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const double epsilon = epsilon_of(dtype);
        cr_assert_eq(TWO_BY_TWO(dtype, 4, 1, 1, 3).method, SINTER_CG);
        cr_assert_eq(TWO_BY_TWO(dtype, -4, 1, 1, -3).method, SINTER_CG);
        cr_assert_eq(TWO_BY_TWO(dtype, 4, 1 + 2 * epsilon, 1, 3).method, SINTER_CG);
        cr_assert_eq(TWO_BY_TWO(dtype, 4, 1, 1, -3).method, SINTER_MINRES);
        sinter_solver_info info = TWO_BY_TWO(dtype, 4, 1, 1, 0);
        cr_assert(info.method == SINTER_MINRES &&
                  info.preconditioner == SINTER_PRECONDITIONER_JACOBI && info.asymmetric_row == -1);
        info = TWO_BY_TWO(dtype, 4, 1, 2, 0);
        cr_assert(info.method == SINTER_BICGSTAB &&
                  info.preconditioner == SINTER_PRECONDITIONER_NONE);
        /* A large entry elsewhere excuses nothing. */
        info = TWO_BY_TWO(dtype, 1e20, 1.5, 1, 3);
        cr_assert(info.method == SINTER_BICGSTAB && info.asymmetric_row == 0 &&
                  info.asymmetric_column == 1);
    }
    cr_assert_eq(TWO_BY_TWO(SINTER_C64, 4, I, -I, 3).method, SINTER_CG);
    cr_assert_eq(TWO_BY_TWO(SINTER_C128, 4, I, I, 3).method, SINTER_BICGSTAB);
    cr_assert_eq(TWO_BY_TWO(SINTER_C128, 4 + I, 1, 1, 3).asymmetric_column, 0);
}

/* An arrow, whose long first row comes backwards, and with each entry in two parts. */
static host_matrix shuffled_arrow(int64_t rows, int64_t odd_column) {
    host_matrix a = matrix_begin(SINTER_F64, rows, rows, 4 * rows);
    for (int part = 0; part < 2; ++part)
        for (int64_t column = rows - 1; column >= 0; --column)
            matrix_append(&a, column,
                          column == 0 ? (double)rows
                          : part      ? 0.25
                                      : 0.75 + (column == odd_column));
    a.offsets[1] = a.entries;
    for (int64_t row = 1; row < rows; a.offsets[++row] = a.entries) {
        matrix_append(&a, row, 2);
        matrix_append(&a, 0, 1);
    }
    return a;
}

BACKEND_TEST(automatic, sees_through_unsorted_and_repeated_columns) {
    static const int64_t sizes[] = {5, 32, 33, 700};
    for (size_t s = 0; s < COUNT_OF(sizes); ++s) {
        cr_assert_eq(info_for(ctx, shuffled_arrow(sizes[s], -1)).method, SINTER_CG);
        const sinter_solver_info info = info_for(ctx, shuffled_arrow(sizes[s], sizes[s] - 2));
        cr_assert(info.asymmetric_row == 0 && info.asymmetric_column == sizes[s] - 2);
    }
}

/* A zero on its diagonal keeps ILU away. */
static host_matrix random_dense(sinter_dtype dtype, int64_t rows) {
    number *values = random_numbers(&(random_source){43}, dtype, 0, rows * rows);
    values[0] = 0;
    const host_matrix a = dense_matrix(dtype, rows, values);
    free(values);
    return a;
}

/* Two solves, and their like on another back end. Returns the first one's report. */
static sinter_solve_report assert_goes_on(sinter_context *ctx, host_matrix a, sinter_method first,
                                          sinter_method last) {
    sinter_context *rival = open_backend("cpu:3");
    linear_system own = system_open_with(ctx, &a, NULL, iterative_setup()),
                  other = system_open_with(rival, &a, NULL, iterative_setup());
    cr_assert_eq(system_solve(&own, SINTER_CONVERGED), system_solve(&other, SINTER_CONVERGED));
    const sinter_solve_report report = own.report;
    cr_assert(
        report.attempt_count == 2 && report.attempts[0].method == first && report.method == last &&
            report.attempts[0].iterations + report.attempts[1].iterations == report.iterations,
        "%s after %d attempts in %s", sinter_method_name(report.method), report.attempt_count,
        sinter_dtype_name(a.dtype));
    cr_assert_lt(system_error(&own, NULL), 1000 * report.tolerance);

    const int64_t allocations = usage_of(ctx).allocations;
    const tally events = tally_solve(&own);
    cr_assert(usage_of(ctx).allocations == allocations &&
              events.heard[SINTER_EVENT_WAIT_BEGUN] == is_gpu(ctx));
    cr_assert(own.report.attempt_count == 1 && own.report.method == last);
    cr_assert_str_eq(own.report.attempts[0].why, "it worked in an earlier solve");
    cr_assert_eq(system_solve(&own, SINTER_CONVERGED), system_solve(&other, SINTER_CONVERGED));
    system_close(&own);
    sinter_context_destroy(rival);
    matrix_free(&a);
    return report;
}

BACKEND_TEST(automatic, goes_on_after_a_failure_and_remembers_what_worked) {
    FOR_EACH_FLOAT_TYPE(dtype) {
        const host_matrix shifted = grid_matrix(dtype, (grid){12, .shift = -0.7});
        cr_assert_eq(assert_goes_on(ctx, shifted, SINTER_CG, SINTER_MINRES).attempts[0].reason,
                     SINTER_INDEFINITE);
        const host_matrix skew = tridiagonal_matrix(dtype, 40, (stencil){-1, 0, 1, 0});
        cr_assert_eq(assert_goes_on(ctx, skew, SINTER_BICGSTAB, SINTER_GMRES).attempts[0].reason,
                     SINTER_BREAKDOWN);
        cr_assert_lt(
            assert_goes_on(ctx, random_dense(dtype, 90), SINTER_BICGSTAB, SINTER_GMRES).iterations,
            500);
    }
    cr_assert_eq(usage_of(ctx).bytes_in_use, 0);
}

BACKEND_TEST(automatic, the_history_and_the_limit_span_all_attempts) {
    enum { ROOM = 300 };
    host_matrix a = grid_matrix(SINTER_F64, (grid){12, .shift = -0.2});
    linear_system system = system_open_with(ctx, &a, NULL, iterative_setup());
    double history[ROOM] = {0};
    system.options.history = history;
    system.options.history_capacity = ROOM;
    system.options.max_iterations = 12;
    system_solve(&system, SINTER_ITERATION_LIMIT);
    cr_assert(system.report.iterations == 12 && system.report.attempt_count == 2);
    for (int i = 0; i < ROOM; ++i)
        cr_assert_eq(history[i] > 0, i <= 12);
    cr_assert_float_eq(history[12], system.report.relative_residual, 1e-9);
    matrix_free(&a);
}

BACKEND_TEST(automatic, obeys_what_is_named) {
    host_matrix a = grid_matrix(SINTER_F64, (grid){12, .shift = -0.7});
    sinter_solver_setup setup = iterative_setup();
    setup.method = SINTER_CG;
    linear_system system = system_open_with(ctx, &a, NULL, setup);
    system_solve(&system, SINTER_INDEFINITE);
    cr_assert(system.report.attempt_count == 1 &&
              system.report.preconditioner == SINTER_PRECONDITIONER_JACOBI);
    system = system_open_with(ctx, &a, NULL, setup_for(SINTER_METHOD_AUTO, false));
    system_solve(&system, SINTER_CONVERGED);
    for (int i = 0; i < system.report.attempt_count; ++i)
        cr_assert_eq(system.report.attempts[i].preconditioner, SINTER_PRECONDITIONER_NONE);

    system = system_open_with(ctx, &a, NULL, iterative_setup());
    system.options.tolerance = 0;
    system_solve(&system, SINTER_INDEFINITE);
    cr_assert_eq(system.report.attempt_count, 1, "a fixed count changed its method");
    matrix_free(&a);
}

static sinter_method method_for_operator(sinter_context *ctx, int64_t rows, stencil weights,
                                         bool is_recordable) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, rows, weights);
    sinter_solver_setup setup = iterative_setup();
    setup.rows = rows;
    setup.apply = stencil_apply;
    setup.apply_user = &weights;
    setup.callbacks_are_recordable = is_recordable;
    number *b = random_numbers(&(random_source){44}, SINTER_F64, 0, rows);
    linear_system system = system_open_with(ctx, &a, b, setup);
    system_solve(&system, SINTER_CONVERGED);
    cr_assert_eq(system.report.attempts[0].method, SINTER_CG);
    system_close(&system);
    matrix_free(&a);
    free(b);
    return system.report.method;
}

BACKEND_TEST(automatic, starts_an_operator_with_cg) {
    for (int recordable = 0; recordable < 2; ++recordable) {
        cr_assert_eq(method_for_operator(ctx, 100, (stencil){-1, 3, -1, 0}, recordable), SINTER_CG);
        cr_assert_eq(method_for_operator(ctx, 1500, (stencil){-1, 2, -1, 0}, recordable),
                     SINTER_CG);
        cr_assert_eq(method_for_operator(ctx, 100, (stencil){-1, 1.5, -1, 0}, recordable),
                     SINTER_MINRES);
        cr_assert_eq(method_for_operator(ctx, 100, (stencil){-1.9, 2.5, -0.1, 0}, recordable),
                     SINTER_BICGSTAB);
    }
}

static int fail_in_the_end(void *calls_left, const sinter_tensor *x, sinter_tensor *y,
                           void *stream) {
    return --*(int *)calls_left < 0 ? -1 : stencil_apply(&(stencil){-1, 1.5, -1, 0}, x, y, stream);
}

BACKEND_TEST(automatic, a_callback_that_fails_in_a_later_attempt_leaves_x_alone) {
    host_matrix a = tridiagonal_matrix(SINTER_F64, 100, (stencil){-1, 1.5, -1, 0});
    int calls_left = 25;
    sinter_solver_setup setup = iterative_setup();
    setup.rows = a.rows;
    setup.apply = fail_in_the_end;
    setup.apply_user = &calls_left;
    linear_system system = system_open_with(ctx, &a, NULL, setup);
    OK(sinter_fill(ctx, sinter_real(1), &system.x.view));
    assert_refusal(
        sinter_solve(ctx, system.solver, NULL, &system.b.view, &system.x.view, &system.report),
        SINTER_CALLBACK_ERROR, "the operator returned -1", "solve");
    cr_assert_eq(system_error(&system, NULL), 0);
    calls_left = 1000;
    system_solve(&system, SINTER_CONVERGED);
    matrix_free(&a);
}
