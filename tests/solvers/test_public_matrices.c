/* Iteration counts on SuiteSparse matrices, against SciPy 1.10's with b = A 1 and
   tolerance 1e-8. */
#include "tests/solvers/system.h"
#include "tests/support/files.h"

#include <inttypes.h>
#include <math.h>

static host_matrix read_matrix(const char *name) {
    sinter_csr_arrays read = SINTER_CSR_ARRAYS_INIT;
    OK(sinter_mtx_read_matrix(public_matrix_path(name), SINTER_MTX_SQUARE, &read));
    host_matrix a = matrix_begin(read.dtype, read.rows, read.cols, read.entries);
    for (int64_t row = 0; row <= read.rows; ++row)
        a.offsets[row] = ((const int32_t *)read.row_offsets)[row];
    for (int64_t k = 0; k < read.entries; ++k)
        matrix_append(&a, ((const int32_t *)read.columns)[k],
                      load_number(read.dtype, (const char *)read.values +
                                                  (size_t)k * sinter_dtype_size(read.dtype)));
    sinter_mtx_free_matrix(&read);
    return a;
}

/* Until the history reached 1e-8, or else until the end. The scaled test may take some more. */
static int64_t iterations_on_both(sinter_context *ctx, const host_matrix *a, sinter_method method,
                                  bool uses_jacobi, sinter_reason reason) {
    enum { MOST = 20000 };
    static double history[MOST + 1];
    sinter_context *rival = open_backend("cpu:1");
    linear_system own = system_open_with(ctx, a, NULL, setup_for(method, uses_jacobi)),
                  other = system_open_with(rival, a, NULL, setup_for(method, uses_jacobi));
    own.options.max_iterations = other.options.max_iterations = MOST;
    own.options.history = history;
    own.options.history_capacity = MOST + 1;
    cr_assert_eq(system_solve(&own, reason), system_solve(&other, reason));
    cr_assert_eq(own.report.iterations, other.report.iterations);
    sinter_context_destroy(rival);
    int64_t taken = 0;
    while (taken < own.report.iterations && history[taken] > 1e-8)
        ++taken;
    return taken;
}

BACKEND_TEST(data, cg_needs_the_reference_iterations) {
    /* Without Jacobi rounding matters, and on mhd1280b too much to hold a count. */
    static const struct {
        const char *name;
        double plain, jacobi;
    } rows[] = {{"LFAT5", 20, 7},
                {"bcsstk01", 130, 47},
                {"494_bus", 1141, 393},
                {"gr_30_30", 41, 41},
                {"mhd1280b", INFINITY, 45}};
    for (size_t i = 0; i < COUNT_OF(rows); ++i) {
        host_matrix a = read_matrix(rows[i].name);
        const int64_t plain = iterations_on_both(ctx, &a, SINTER_CG, false, SINTER_CONVERGED);
        const int64_t jacobi[] = {
            iterations_on_both(ctx, &a, SINTER_CG, true, SINTER_CONVERGED),
            iterations_on_both(ctx, &a, SINTER_PIPELINED_CG, true, SINTER_CONVERGED)};
        cr_assert((double)plain <= 1.25 * rows[i].plain, "%s took %" PRId64, rows[i].name, plain);
        for (int k = 0; k < 2; ++k)
            cr_assert(fabs((double)jacobi[k] - rows[i].jacobi) <= fmax(2, 0.02 * rows[i].jacobi),
                      "%s took %" PRId64, rows[i].name, jacobi[k]);
        matrix_free(&a);
    }
}

BACKEND_TEST(data, cg_reports_an_indefinite_matrix) {
    host_matrix a = read_matrix("bcspwr01");
    cr_assert_lt(iterations_on_both(ctx, &a, SINTER_CG, true, SINTER_INDEFINITE), a.rows);
    cr_assert_lt(iterations_on_both(ctx, &a, SINTER_CG, false, SINTER_INDEFINITE), a.rows);
    cr_assert_lt(iterations_on_both(ctx, &a, SINTER_PIPELINED_CG, true, SINTER_INDEFINITE), a.rows);
    matrix_free(&a);
}

/* Only cage5 is tame enough to hold a count. */
BACKEND_TEST(data, the_other_methods_converge_on_general_matrices) {
    static const char *const names[] = {"cage5", "orsirr_1", "young1c"};
    static const int64_t on_cage5[][2] = {[SINTER_BICGSTAB] = {14, 10}, [SINTER_GMRES] = {19, 16}};
    for (size_t i = 0; i < COUNT_OF(names); ++i) {
        host_matrix a = read_matrix(names[i]);
        for (sinter_method method = SINTER_BICGSTAB; method <= SINTER_GMRES; ++method)
            for (int jacobi = 0; jacobi < 2; ++jacobi) {
                const int64_t taken = iterations_on_both(ctx, &a, method, jacobi, SINTER_CONVERGED);
                cr_assert(i > 0 || llabs(taken - on_cage5[method][jacobi]) <= 2, "%" PRId64, taken);
            }
        matrix_free(&a);
    }
}

BACKEND_TEST(data, bicgstab_reports_its_breakdown) {
    host_matrix a = read_matrix("plskz362");
    cr_assert_leq(iterations_on_both(ctx, &a, SINTER_BICGSTAB, false, SINTER_BREAKDOWN), 5);
    matrix_free(&a);
}

BACKEND_TEST(data, a_near_miss_is_not_stagnation) {
    host_matrix a = read_matrix("orsirr_1");
    for (sinter_method method = SINTER_BICGSTAB; method <= SINTER_GMRES; ++method) {
        linear_system system = system_open_with(ctx, &a, NULL, setup_for(method, true));
        system.options.tolerance = 1e-12;
        system_solve(&system, SINTER_CONVERGED);
    }
    matrix_free(&a);
}

/* system_try holds "converged" against the oracle's two residuals. The error is what the condition
   number allows: with scaled rows it is 3e10 for adder_dcop_05 and 4e14 for nnc1374, so nothing is
   left to hold. */
BACKEND_TEST(data, the_defaults_solve_every_one) {
    static const struct {
        const char *name;
        double error;
    } cases[] = {
        {"LFAT5", 1e-6},        {"bcsstk01", 1e-6},          {"494_bus", 1e-6},
        {"gr_30_30", 1e-6},     {"mhd1280b", 1e-3},          {"cage5", 1e-6},
        {"orsirr_1", 1e-6},     {"young1c", 1e-5},           {"bcspwr01", 1e-6},
        {"plskz362", 1e-6},     {"olm1000", 1e-5},           {"watt_2", 1e-4},
        {"bp_1200", 1e-6},      {"west0479", 1e-6},          {"tumorAntiAngiogenesis_2", 1e-4},
        {"hangGlider_2", 1e-4}, {"adder_dcop_05", INFINITY}, {"nnc1374", INFINITY}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i) {
        host_matrix a = read_matrix(cases[i].name);
        linear_system system = system_open_with(ctx, &a, NULL, DEFAULT_SETUP);
        system_solve(&system, SINTER_CONVERGED);
        cr_assert_lt(system_error(&system, NULL), cases[i].error, "%s", cases[i].name);
        system_close(&system);
        matrix_free(&a);
    }
}
