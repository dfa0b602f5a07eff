#include "tests/solvers/system.h"

#include <math.h>
#include <stdlib.h>

sinter_solver_setup setup_for(sinter_method method, bool uses_jacobi) {
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    setup.method = method;
    setup.preconditioner = uses_jacobi ? SINTER_PRECONDITIONER_JACOBI : SINTER_PRECONDITIONER_NONE;
    return setup;
}

linear_system system_open(sinter_context *ctx, const host_matrix *a, const number *b,
                          bool uses_jacobi) {
    return system_open_with(ctx, a, b, setup_for(SINTER_CG, uses_jacobi));
}

linear_system system_open_with(sinter_context *ctx, const host_matrix *a, const number *b,
                               sinter_solver_setup setup) {
    linear_system system = {ctx, a, .options = SINTER_SOLVE_OPTIONS_INIT,
                            .report = SINTER_SOLVE_REPORT_INIT,
                            .is_matrix_free = setup.apply != NULL};
    number *row_sums = must_allocate(a->rows, sizeof *row_sums);
    for (int64_t row = 0; row < a->rows; ++row)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            row_sums[row] += a->values[k];
    system.b = place(ctx, a->dtype, spaced(a->rows, a->rows % 2 ? -1 : 1, a->rows % 3 == 0),
                     b ? b : row_sums);
    system.x = place(ctx, a->dtype, spaced(a->rows, 2, 1), NULL);
    free(row_sums);

    sinter_csr *copy = setup.matrix || setup.apply ? NULL : matrix_upload(ctx, a, SINTER_I32);
    setup.matrix = copy ? copy : setup.matrix;
    OK(sinter_solver_create(ctx, &setup, &system.solver));
    const int64_t held = usage_of(ctx).bytes_in_use;
    sinter_csr_destroy(copy);
    REQUIRE(usage_of(ctx).bytes_in_use == held, "the solver did not keep its matrix alive");
    return system;
}

void system_close(linear_system *system) {
    sinter_solver_destroy(system->solver);
    discard(&system->b);
    discard(&system->x);
}

static long double row_residual(const host_matrix *a, int64_t row, number b, const number *x) {
    quad re = creal(b), im = cimag(b);
    for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k) {
        const number value = a->values[k], factor = x[a->columns[k]];
        re -= (quad)creal(value) * creal(factor) - (quad)cimag(value) * cimag(factor);
        im -= (quad)creal(value) * cimag(factor) + (quad)cimag(value) * creal(factor);
    }
    return hypotl((long double)re, (long double)im);
}

/* With a matrix, the residual is right to its last digits however small it is. A callback's product
 * has been rounded. */
static void assert_residual(const linear_system *system, const number *b, const number *x) {
    const double epsilon = epsilon_of(system->a->dtype);
    long double residual = 0, b_norm = 0, terms = 0;
    for (int64_t row = 0; row < system->a->rows; ++row) {
        double magnitude;
        (void)exact_row(system->a, row, x, &magnitude);
        residual = hypotl(residual, row_residual(system->a, row, b[row], x));
        b_norm = hypotl(b_norm, cabs(b[row]));
        terms = hypotl(terms, magnitude + cabs(b[row]));
    }
    const long double noise =
        system->is_matrix_free ? 2 * epsilon * terms : 4 * epsilon * residual + 1e-28 * terms;
    const sinter_solve_report *report = &system->report;
    cr_assert(fabsl(report->residual - residual) <= noise, "%g, not %Lg", report->residual,
              residual);
    cr_assert(fabsl(report->relative_residual * b_norm - report->residual) <=
              1e-12 * report->residual);
    const long double threshold =
        fmaxl(system->options.tolerance * b_norm, system->options.absolute_tolerance);
    cr_assert_eq(report->reason == SINTER_CONVERGED, report->residual <= threshold);
}

uint64_t system_solve(linear_system *system, sinter_reason expected) {
    OK(sinter_solve(system->ctx, system->solver, &system->options, &system->b.view, &system->x.view,
                    &system->report));
    cr_assert_eq(system->report.reason, expected, "%s, not %s",
                 sinter_reason_name(system->report.reason), sinter_reason_name(expected));
    number *b = fetch(&system->b), *x = fetch(&system->x);
    if (expected != SINTER_NOT_FINITE)
        assert_residual(system, b, x);
    const uint64_t hash = hash_bytes(0, x, (size_t)system->a->rows * sizeof *x);
    free(b);
    free(x);
    return hash;
}

tally tally_solve(linear_system *system) {
    tally events;
    tally_start(system->ctx, &events);
    OK(sinter_solve(system->ctx, system->solver, &system->options, &system->b.view, &system->x.view,
                    &system->report));
    OK(sinter_set_listener(system->ctx, NULL, NULL));
    return events;
}
