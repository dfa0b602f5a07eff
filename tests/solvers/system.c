#include "tests/solvers/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static long double row_scale(const host_matrix *a, int64_t row) {
    long double scale = 0;
    for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k) {
        number entry = 0;
        for (int64_t other = a->offsets[row]; other < a->offsets[row + 1]; ++other)
            entry += a->columns[other] == a->columns[k] ? a->values[other] : 0;
        scale = fmaxl(scale, cabs(entry));
    }
    return scale > 0 ? scale : 1;
}

residuals measure_residuals(const host_matrix *a, bool is_matrix_free, const number *b,
                            const number *x) {
    residuals all = {0};
    long double scaled_b = 0;
    for (int64_t row = 0; row < a->rows; ++row) {
        double magnitude;
        (void)exact_row(a, row, x, &magnitude);
        const long double own = row_residual(a, row, b[row], x), terms = magnitude + cabs(b[row]);
        const long double scale = is_matrix_free ? 1 : row_scale(a, row);
        all.plain = hypotl(all.plain, own);
        all.beyond_rounding =
            hypotl(all.beyond_rounding, own > 4 * epsilon_of(a->dtype) * terms ? own : 0);
        all.b = hypotl(all.b, cabs(b[row]));
        all.terms = hypotl(all.terms, terms);
        all.scaled = hypotl(all.scaled, own / scale);
        all.scaled_terms = hypotl(all.scaled_terms, terms / scale);
        scaled_b = hypotl(scaled_b, cabs(b[row]) / scale);
    }
    all.scaled = scaled_b > 0 ? all.scaled / scaled_b : 0;
    all.scaled_terms = scaled_b > 0 ? all.scaled_terms / scaled_b : 0;
    return all;
}

/* With a matrix, the residual is right to its last digits however small it is. A callback's product
 * has been rounded. */
static void assert_residuals(const linear_system *system, const number *b, const number *x) {
    const double epsilon = epsilon_of(system->a->dtype);
    const residuals real = measure_residuals(system->a, system->is_matrix_free, b, x);
    const long double of_terms = system->is_matrix_free ? 2 * epsilon : 1e-28;
    const sinter_solve_report *report = &system->report;
    cr_assert(fabsl(report->residual - real.plain) <=
                  4 * epsilon * real.plain + of_terms * real.terms,
              "%g, not %Lg", report->residual, real.plain);
    cr_assert(fabsl(report->relative_residual * real.b - report->residual) <=
              1e-12 * report->residual);
    cr_assert(fabsl(report->scaled_residual - real.scaled) <=
                  8 * epsilon * real.scaled + of_terms * real.scaled_terms,
              "%g, not %Lg", report->scaled_residual, real.scaled);
    const double tolerance = report->tolerance;
    const bool meets_absolute = report->residual <= system->options.absolute_tolerance;
    if (report->reason == SINTER_CONVERGED)
        cr_assert(meets_absolute ||
                  (report->scaled_residual <= tolerance &&
                   (report->relative_residual <= tolerance ||
                    (!system->is_matrix_free && real.beyond_rounding <= tolerance * real.b))));
    else
        cr_assert(!meets_absolute &&
                  fmax(report->scaled_residual, report->relative_residual) > tolerance);
}

static sinter_status status_after(const linear_system *system) {
    const sinter_reason reason = system->report.reason;
    const bool is_fixed_count =
        system->options.tolerance == 0 && system->options.absolute_tolerance == 0;
    return reason == SINTER_CONVERGED || reason == SINTER_STOPPED ||
                   (is_fixed_count && reason != SINTER_NOT_FINITE)
               ? SINTER_OK
               : SINTER_NOT_CONVERGED;
}

static sinter_status run_solver(linear_system *system) {
    return sinter_solve(system->ctx, system->solver, &system->options, &system->b.view,
                        &system->x.view, &system->report);
}

static void assert_status(const linear_system *system, sinter_status status) {
    REQUIRE(status == SINTER_OK || status == SINTER_NOT_CONVERGED, "%s", sinter_last_error());
    cr_assert_eq(status, status_after(system));
    if (status != SINTER_OK)
        cr_assert(strstr(sinter_last_error(), sinter_reason_name(system->report.reason)));
}

uint64_t system_try(linear_system *system) {
    return system_judge(system, run_solver(system));
}

uint64_t system_judge(const linear_system *system, sinter_status status) {
    assert_status(system, status);
    number *b = fetch(&system->b), *x = fetch(&system->x);
    if (system->report.reason != SINTER_NOT_FINITE)
        assert_residuals(system, b, x);
    const uint64_t hash = hash_bytes(0, x, (size_t)system->a->rows * sizeof *x);
    free(b);
    free(x);
    return hash;
}

uint64_t system_solve(linear_system *system, sinter_reason expected) {
    const uint64_t hash = system_try(system);
    const sinter_solve_report *report = &system->report;
    cr_assert_eq(report->reason, expected, "%s in %s: %s, not %s, after %d iterations, at %g",
                 sinter_method_name(report->method), sinter_dtype_name(system->a->dtype),
                 sinter_reason_name(report->reason), sinter_reason_name(expected),
                 (int)report->iterations, report->scaled_residual);
    return hash;
}

double system_error(const linear_system *system, const number *solution) {
    number *x = fetch(&system->x);
    double error = 0, size = 0;
    for (int64_t row = 0; row < system->a->rows; ++row) {
        const number right = solution ? solution[row] : 1;
        error = isfinite(cabs(x[row])) ? fmax(error, cabs(x[row] - right)) : INFINITY;
        size = fmax(size, cabs(right));
    }
    free(x);
    return error / size;
}

tally tally_solve(linear_system *system) {
    tally events;
    tally_start(system->ctx, &events);
    assert_status(system, run_solver(system));
    OK(sinter_set_listener(system->ctx, NULL, NULL));
    return events;
}
