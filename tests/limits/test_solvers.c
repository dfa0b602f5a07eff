/* CSR matrices and solvers. */
#include "tests/limits/contexts.h"

static sinter_status wrap(sinter_context *ctx, sinter_dtype index_dtype, int64_t rows, int64_t cols,
                          int64_t entries) {
    const sinter_csr_arrays arrays = {sizeof arrays, SINTER_C128, index_dtype, rows, cols,
                                      entries,       NULL,        NULL,        NULL, 0};
    sinter_csr *matrix = NULL;
    const sinter_status status = sinter_csr_wrap(ctx, &arrays, &matrix);
    sinter_csr_destroy(matrix);
    return status;
}

CHECK_TEST(matrices, may_reach_the_limits_of_their_indices) {
    OK(wrap(ctx, SINTER_I32, INT32_MAX, INT32_MAX, INT32_MAX));
    OK(wrap(ctx, SINTER_I64, TWO_TO(56), TWO_TO(56), TWO_TO(56)));
}

CHECK_AND_CPU_TEST(matrices, wide_indices_stop_at_2_to_the_56) {
    const char *limit = "with I64 indices each must be 0 to 72057594037927936";
    REFUSED(wrap(ctx, SINTER_I64, TWO_TO(56) + 1, 1, 1), limit);
    REFUSED(wrap(ctx, SINTER_I64, 1, TWO_TO(56) + 1, 1), limit);
    REFUSED(wrap(ctx, SINTER_I64, 1, 1, TWO_TO(56) + 1), limit);
}

static int copy_vector(void *ctx, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)stream;
    return sinter_copy(ctx, x, y) != SINTER_OK;
}

static sinter_status make_identity_solver(sinter_context *ctx, sinter_method method, int64_t rows,
                                          sinter_solver **solver) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = method;
    setup.restart = SINTER_MAX_BLOCK;
    setup.rows = rows;
    setup.apply = copy_vector;
    setup.apply_user = ctx;
    return sinter_solver_create(ctx, &setup, solver);
}

CHECK_AND_CPU_TEST(solvers, the_longest_vectors_run_out_of_memory_and_leave_nothing) {
    sinter_solver *solver = NULL;
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        assert_refusal(make_identity_solver(ctx, method, TWO_TO(59), &solver), SINTER_OUT_OF_MEMORY,
                       "out of memory", "a solver of 2^59 rows");
        REFUSED(make_identity_solver(ctx, method, TWO_TO(59) + 1, &solver), "passes 2^62 bytes");
        cr_assert(!solver && usage_of(ctx).bytes_in_use == 0);
    }
}

static int stop_at_once(void *user, int64_t iterations, double relative_residual) {
    (void)user, (void)iterations, (void)relative_residual;
    return 1;
}

CPU_TEST(solvers, counts_of_iterations_may_fill_64_bits) {
    for (sinter_method method = SINTER_CG; method <= SINTER_METHOD_AUTO; ++method) {
        double wanted[2] = {0, 4}, found[2] = {0}, history[2] = {0};
        const sinter_tensor b = sinter_vector(wanted, SINTER_F64, 2);
        sinter_tensor x = sinter_vector(found, SINTER_F64, 2);
        sinter_solve_options options = SINTER_SOLVE_OPTIONS_INIT;
        options.max_iterations = options.monitor_every = INT64_MAX;
        options.monitor = stop_at_once;
        options.history = history;
        options.history_capacity = 2;
        sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
        sinter_solver *solver = NULL;
        OK(make_identity_solver(ctx, method, 2, &solver));
        OK(sinter_solve(ctx, solver, &options, &b, &x, &report));
        cr_assert(report.reason == SINTER_CONVERGED && report.iterations == 1);
        cr_assert(found[0] == 0 && found[1] == 4 && history[0] == 1);
        options.history_capacity = TWO_TO(59);
        REFUSED(sinter_solve(ctx, solver, &options, &b, &x, &report),
                "history_capacity is 576460752303423488");
        sinter_solver_destroy(solver);
    }
}
