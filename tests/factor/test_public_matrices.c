/* The SuiteSparse matrices that iterations with Jacobi solve slowly or not at all. */
#include "tests/factor/applying.h"
#include "tests/multigrid/assembly.h"
#include "tests/support/files.h"

static const char *const HARD[] = {"olm1000",  "watt_2",       "adder_dcop_05",
                                   "bp_1200",  "hangGlider_2", "tumorAntiAngiogenesis_2",
                                   "west0479", "nnc1374"};

static host_matrix read_real_matrix(const char *name) {
    sinter_csr_arrays file = SINTER_CSR_ARRAYS_INIT;
    OK(sinter_mtx_read_matrix(public_matrix_path(name), SINTER_MTX_SQUARE, &file));
    const int32_t *offsets = file.row_offsets, *columns = file.columns;
    assembly parts = {.rows = file.rows};
    for (int64_t row = 0; row < file.rows; ++row)
        for (int32_t k = offsets[row]; k < offsets[row + 1]; ++k)
            assembly_add(&parts, row, columns[k], ((const double *)file.values)[k]);
    sinter_mtx_free_matrix(&file);
    return assembly_finish(&parts, SINTER_F64);
}

static void solve_all(sinter_context *ctx, sinter_preconditioner kind, int64_t most_iterations) {
    sinter_context *rival = open_backend("cpu:1");
    for (size_t h = 0; h < COUNT_OF(HARD); ++h) {
        host_matrix a = read_real_matrix(HARD[h]);
        linear_system own = system_open_with(ctx, &a, NULL, setup_of(kind)),
                      other = system_open_with(rival, &a, NULL, setup_of(kind));
        cr_expect_eq(system_try(&own), system_try(&other), "%s has other bits", HARD[h]);
        cr_expect(own.report.reason == SINTER_CONVERGED && own.report.iterations <= most_iterations,
                  "%s: %s after %d iterations", HARD[h], sinter_reason_name(own.report.reason),
                  (int)own.report.iterations);
        cr_expect_eq(own.report.singular_row, -1, "%s", HARD[h]);
        system_close(&own), system_close(&other);
        matrix_free(&a);
    }
    sinter_context_destroy(rival);
}

BACKEND_TEST(data, the_defaults_solve_the_hard_matrices) {
    solve_all(ctx, SINTER_PRECONDITIONER_AUTO, 500);
}

BACKEND_TEST(data, complete_lu_solves_the_hard_matrices) {
    solve_all(ctx, LU, 5);
}

BACKEND_TEST(data, threshold_ilu_solves_the_hard_matrices) {
    solve_all(ctx, ILUT, 500);
}
