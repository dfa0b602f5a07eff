/* Setups that are refused, and the device that only checks. */
#include "tests/factor/applying.h"
#include "tests/factor/shapes.h"

#include <math.h>

static sinter_solver_setup setup_on_a_grid(sinter_context *ctx, sinter_preconditioner kind) {
    host_matrix a = model_matrix(SINTER_F64, PLANE, 8);
    sinter_solver_setup setup = setup_of(kind);
    setup.matrix = matrix_upload(ctx, &a, SINTER_I32);
    matrix_free(&a);
    return setup;
}

static void expect_refused(sinter_context *ctx, const sinter_solver_setup *setup,
                           const char *words) {
    const int64_t before = usage_of(ctx).bytes_in_use;
    sinter_solver *solver = NULL;
    sinter_precond *m = NULL;
    REFUSED(sinter_solver_create(ctx, setup, &solver), words);
    REFUSED(sinter_precond_create(ctx, setup, &m), words);
    cr_expect(!solver && !m && usage_of(ctx).bytes_in_use == before);
}

VALIDATION_TEST(bad_input, settings_out_of_range_are_named) {
    sinter_solver_setup setup = setup_on_a_grid(ctx, ILUT);
    const struct {
        double *field, too_small;
        const char *name;
    } cases[] = {{&setup.drop_tolerance, -1e-9, "drop_tolerance is"},
                 {&setup.fill_ratio, 0.99, "fill_ratio is"},
                 {&setup.max_factor_entries, -1, "max_factor_entries is"},
                 {&setup.max_factor_work, -1, "max_factor_work is"}};
    for (size_t c = 0; c < COUNT_OF(cases); ++c) {
        const double usual = *cases[c].field;
        *cases[c].field = cases[c].too_small;
        expect_refused(ctx, &setup, cases[c].name);
        *cases[c].field = NAN;
        expect_refused(ctx, &setup, cases[c].name);
        *cases[c].field = usual;
    }
    setup.drop_tolerance = 1.5;
    expect_refused(ctx, &setup, "drop_tolerance is 1.5");
}

VALIDATION_TEST(bad_input, block_jacobi_needs_a_size_that_fits) {
    sinter_solver_setup setup = setup_on_a_grid(ctx, BLOCK_JACOBI);
    static const int sizes[] = {-1, 0, 64};
    for (size_t s = 0; s < COUNT_OF(sizes); ++s) {
        setup.block_size = sizes[s];
        expect_refused(ctx, &setup, "block Jacobi needs 1 to 32");
    }
    setup.block_size = 24;
    expect_refused(ctx, &setup, "does not divide the 64 rows");
}

static int never_called(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    (void)user, (void)x, (void)y, (void)stream;
    return 1;
}

VALIDATION_TEST(bad_input, an_operator_cannot_be_factored) {
    FOR_EACH_KIND(kind) {
        sinter_solver_setup setup = setup_of(kind);
        setup.apply = never_called;
        setup.rows = 4;
        expect_refused(ctx, &setup, "needs a matrix");
    }
}

VALIDATION_TEST(bad_input, every_call_checks_its_vectors_and_takes_good_ones) {
    sinter_tensor b, x;
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){64}, &b));
    OK(sinter_tensor_alloc(ctx, SINTER_F64, 1, &(int64_t){64}, &x));
    OK(sinter_fill(ctx, sinter_real(1), &b));
    sinter_tensor shorter = sinter_vector(x.data, SINTER_F64, 63),
                  single = sinter_vector(x.data, SINTER_F32, 64);
    FOR_EACH_KIND(kind) {
        sinter_solver_setup setup = setup_on_a_grid(ctx, kind);
        sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
        sinter_solver *solver = NULL;
        sinter_precond *m = NULL;
        setup.fill_ratio = setup.max_factor_entries = setup.max_factor_work = INFINITY;
        OK(sinter_precond_create(ctx, &setup, &m));
        REFUSED(sinter_precond_apply(ctx, m, &b, &shorter), "63");
        REFUSED(sinter_precond_apply(ctx, m, &b, &single), sinter_dtype_name(SINTER_F32));
        REFUSED(sinter_precond_apply(ctx, m, &x, &x), "overlap");
        OK(sinter_precond_apply(ctx, m, &b, &x));
        OK(sinter_precond_refresh(ctx, m));
        OK(sinter_solver_create(ctx, &setup, &solver));
        OK(sinter_solver_refresh(ctx, solver));
        OK(sinter_solve(ctx, solver, NULL, &b, &x, &report));
    }
}

BACKEND_TEST(bad_input, a_factorization_over_the_budget_is_refused_with_its_estimate) {
    FOR_EACH_PIVOTED_KIND(kind) {
        sinter_solver_setup setup = setup_on_a_grid(ctx, kind);
        setup.max_factor_entries = 300;
        expect_refused(ctx, &setup, "would take about ");
        setup.max_factor_entries = INFINITY, setup.max_factor_work = 100;
        expect_refused(ctx, &setup, "would take about ");
        setup.max_factor_entries = setup.max_factor_work = 0;
        expect_refused(ctx, &setup, "max_factor_work");
    }
}
