#include "tests/mpi/library/system.h"

#include "tests/mpi/library/traffic.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

int apply_callback(void *user, const sinter_tensor *x, sinter_tensor *y, void *stream) {
    callback *self = user;
    (void)stream;
    traffic_note('P');
    const bool fails = ++self->calls == self->failing_call;
    if (fails && !self->fails_late)
        return 1;
    double ignored;
    if (self->takes_block_dot) /* without a look at the status, as careless code would */
        (void)sinter_block_dot(self->ctx, 1, 1, x, x, &ignored);
    const sinter_status status = self->matrix ? sinter_csr_multiply(self->ctx, self->matrix, x, y)
                                              : sinter_multiply(self->ctx, self->diagonal, x, y);
    return fails || status != SINTER_OK;
}

host_matrix example_for(sinter_method method, sinter_dtype dtype, int64_t rows) {
    host_matrix a = definite_matrix(&(random_source){31}, dtype, rows, 1);
    const bool is_general =
        method == SINTER_BICGSTAB || method == SINTER_GMRES || method == SINTER_FGMRES;
    for (int64_t row = 0; row < rows && is_general; ++row)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
            a.values[k] = round_to(dtype, a.values[k] * (a.columns[k] > row ? -0.6 : 1));
    return a;
}

host_matrix graded_diagonal(int64_t rows) {
    host_matrix a = matrix_begin(SINTER_F64, rows, rows, rows);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries)
        matrix_append(&a, row, (double)(1 + row));
    return a;
}

sinter_csr *spread_matrix(sinter_context *ctx, const host_matrix *a, part rows,
                          sinter_dtype index_dtype) {
    sinter_csr *matrix = NULL;
    OK(create_rows(ctx, a, rows, index_dtype, &matrix));
    return matrix;
}

static placed place_diagonal(const spread_system *system, bool is_inverted) {
    const host_matrix *a = &system->a;
    number *diagonal = must_allocate(a->rows, sizeof *diagonal);
    for (int64_t row = 0; row < a->rows; ++row)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; ++k)
            if (a->columns[k] == row)
                diagonal[row] = is_inverted ? 1 / a->values[k] : a->values[k];
    const placed own =
        place(system->ctx, a->dtype, dense(system->rows.count), diagonal + system->rows.first);
    free(diagonal);
    return own;
}

static void place_b(spread_system *system) {
    system->b =
        place(system->ctx, system->a.dtype, spaced(system->rows.count, launch.rank % 2 ? -1 : 1, 0),
              system->whole_b + system->rows.first);
}

spread_system system_open(sinter_context *ctx, host_matrix a, split kind, sinter_method method) {
    describe("method %d, %s, %" PRId64 " rows, split %d", method, sinter_dtype_name(a.dtype),
             a.rows, kind);
    spread_system system = {ctx,
                            a,
                            random_numbers(&(random_source){32}, a.dtype, 0, a.rows),
                            own_part(kind, a.rows),
                            .setup = SINTER_SOLVER_SETUP_INIT,
                            .options = SINTER_SOLVE_OPTIONS_INIT,
                            .report = SINTER_SOLVE_REPORT_INIT};
    system.setup.matrix = system.matrix = spread_matrix(ctx, &a, system.rows, SINTER_I32);
    system.setup.method = method;
    system.setup.preconditioner =
        method == SINTER_METHOD_AUTO ? SINTER_PRECONDITIONER_AUTO : SINTER_PRECONDITIONER_NONE;
    system.setup.restart = 8;
    system.options.tolerance = epsilon_of(a.dtype) > DBL_EPSILON ? 1e-4 : 1e-8;
    place_b(&system);
    system.x = place(ctx, a.dtype, spaced(system.rows.count, 2, 1), NULL);
    return system;
}

void system_close(spread_system *system) {
    sinter_solver_destroy(system->solver);
    sinter_csr_destroy(system->matrix);
    discard(&system->b);
    discard(&system->x);
    if (system->diagonal.ctx)
        discard(&system->diagonal);
    if (system->inverse_diagonal.ctx)
        discard(&system->inverse_diagonal);
    matrix_free(&system->a);
    free(system->whole_b);
}

void use_product_callback(spread_system *system, bool is_local) {
    if (is_local)
        system->diagonal = place_diagonal(system, false);
    system->product = (callback){system->ctx, is_local ? NULL : system->matrix,
                                 .diagonal = &system->diagonal.view};
    system->setup.matrix = NULL;
    system->setup.dtype = system->a.dtype;
    system->setup.rows = system->rows.count;
    system->setup.apply = apply_callback;
    system->setup.apply_user = &system->product;
}

void use_preconditioner_callback(spread_system *system) {
    system->inverse_diagonal = place_diagonal(system, true);
    system->preconditioner = (callback){system->ctx, .diagonal = &system->inverse_diagonal.view};
    system->setup.preconditioner = SINTER_PRECONDITIONER_CALLBACK;
    system->setup.precondition = apply_callback;
    system->setup.precondition_user = &system->preconditioner;
}

void set_b(spread_system *system, int64_t row, number value) {
    system->whole_b[row] = value;
    discard(&system->b);
    place_b(system);
}

sinter_status try_solve(spread_system *system) {
    if (!system->solver)
        OK(sinter_solver_create(system->ctx, &system->setup, &system->solver));
    return sinter_solve(system->ctx, system->solver, &system->options, &system->b.view,
                        &system->x.view, &system->report);
}

/* With a matrix, the residual is as exact as this oracle. A callback's product has been rounded. */
static void require_true_residual(const spread_system *system, const number *x) {
    long double residual = 0, b_norm = 0, terms = 0, scaled = 0, scaled_b = 0;
    for (int64_t row = 0; row < system->a.rows; ++row) {
        double magnitude;
        const number b = system->whole_b[row];
        const long double own = cabsl(b - exact_row(&system->a, row, x, &magnitude));
        double scale = system->setup.apply ? 1 : 0;
        for (int64_t k = system->a.offsets[row];
             k < system->a.offsets[row + 1] && !system->setup.apply; ++k)
            scale = fmax(scale, cabs(system->a.values[k]));
        residual = hypotl(residual, own);
        scaled = hypotl(scaled, own / scale);
        scaled_b = hypotl(scaled_b, cabs(b) / scale);
        b_norm = hypotl(b_norm, cabs(b));
        terms = hypotl(terms, magnitude + cabs(b));
    }
    const double epsilon = epsilon_of(system->a.dtype);
    const long double noise = system->setup.apply
                                  ? 2 * epsilon * terms
                                  : 4 * epsilon * residual + 8 * LDBL_EPSILON * terms;
    const sinter_solve_report *report = &system->report;
    REQUIRE(fabsl(report->residual - residual) <= noise, "the residual is %.17Lg, not %.17g",
            residual, report->residual);
    REQUIRE(fabsl(report->relative_residual * b_norm - report->residual) <=
                1e-12 * report->residual,
            "%g is not %g over %Lg", report->relative_residual, report->residual, b_norm);
    REQUIRE(fabsl(report->scaled_residual * scaled_b - scaled) <=
                1e-3 * scaled + 100 * epsilon * scaled_b * (system->setup.apply ? 1 : 1e-3),
            "the scaled residual is %Lg, not %g", scaled / scaled_b, report->scaled_residual);
    REQUIRE(
        (report->reason == SINTER_CONVERGED) ==
            (fmax(report->relative_residual, report->scaled_residual) <= system->options.tolerance),
        "%s with a relative residual of %g", sinter_reason_name(report->reason),
        report->relative_residual);
}

uint64_t system_solve(spread_system *system, sinter_reason expected) {
    const sinter_status status = try_solve(system);
    const sinter_solve_report *report = &system->report;
    REQUIRE(status == (expected == SINTER_CONVERGED || expected == SINTER_STOPPED
                           ? SINTER_OK
                           : SINTER_NOT_CONVERGED),
            "%s: %s", sinter_status_name(status), sinter_last_error());
    REQUIRE(report->reason == expected, "%s after %" PRId64 " iterations, not %s",
            sinter_reason_name(report->reason), report->iterations, sinter_reason_name(expected));
    const double figures[] = {
        (double)report->iterations, report->residual, report->relative_residual,
        report->scaled_residual,    report->method,   report->attempt_count};
    require_same_on_all(figures, sizeof figures, "the report");
    number *own = fetch(&system->x), *x = gather_numbers(own, system->rows.count);
    const uint64_t hash = hash_bytes(0, x, (size_t)system->a.rows * sizeof *x);
    if (expected != SINTER_NOT_FINITE) {
        require_true_residual(system, x);
        record_bits(figures, sizeof figures);
        record_bits(&hash, sizeof hash);
    }
    free(own);
    free(x);
    return hash;
}
